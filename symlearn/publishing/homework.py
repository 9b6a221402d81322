"""A theorem as a problem for `symlearn mark`, with a model solution."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..kernel.statement import Statement
from ..kernel.terms import Term
from ..records import Branch, Chain, Entry, Step
from ..render import fragments, markdown
from ..render.blocks import Block, Display, Paragraph, Unchecked
from ..render.exposition.outline import lemmas, letters
from ..render.exposition.theorems import Author
from ..render.exposition.wording import separate, setting
from ..render.layout import printer
from ..render.options import Format
from ..render.prose import Strong
from ..render.signatures import SIGNATURE
from ..status import Status
from .comments import NotWritable, comments_for, spelled_out

_OPENING = "\\documentclass{article}\n\\usepackage{amsmath,amssymb}\n\\begin{document}"


def assignments(entry: Entry) -> Iterator[tuple[str, list[Chain]]]:
    """The goals of a problem share their hypotheses, so a theorem whose parts do not makes several."""
    groups: dict[frozenset[Term], list[Chain]] = {}
    for part in entry.parts:
        groups.setdefault(frozenset(separate(part.statement.given)), []).append(part)
    name = re.sub(r"[^\w-]+", "-", entry.name)
    for count, parts in enumerate(groups.values()):
        yield name + f"-{letters(count)}" * (len(groups) > 1), parts


def problem_and_solution(entry: Entry, parts: Sequence[Chain], form: Format) -> tuple[bytes, bytes]:
    if entry.status is not Status.PROVED:
        raise NotWritable(f"it is {entry.status}, and problems are made only from what is proved")
    statements = [_plain_statement(part.statement) for part in parts]
    facts, goals = comments_for(statements)
    comments = [f"symlearn: {said}" for said in (*facts, *(f"goal {goal}" for goal in goals))]
    return _file(comments, [Unchecked(_question(statements))], form), _file([], list(_solution(parts)), form)


def _file(comments: Sequence[str], blocks: Sequence[Block], form: Format) -> bytes:
    if form is Format.MD:
        lines = [*(f"<!-- {said} -->" for said in (SIGNATURE, *comments)), "", markdown.fragment(blocks)]
    else:
        said = [f"% {comment}" for comment in comments]
        lines = [f"% {SIGNATURE}", _OPENING, *said, fragments.fragment(blocks), "\\end{document}"]
    return "\n".join([*lines, ""]).encode()


def _question(statements: Sequence[Statement]) -> list[Block]:
    """It has no title, which would tell where to look the proof up."""
    p = printer([statement.claim for statement in statements], statements[0].given)
    words = setting(p, {name for statement in statements for name in statement.variables}, statements[0].given)
    return [
        Display([*words * (not count), f"Show {'also ' * bool(count)}that"], p(statement.claim))
        for count, statement in enumerate(statements)
    ]


def _solution(parts: Sequence[Chain]) -> Iterator[Block]:
    """Each derivation after those that it cites."""
    chains = list(dict.fromkeys([*lemmas(parts), *parts]))
    plain = {chain: _plain(_opened(chain)) for chain in chains}
    author = Author()
    for count, (chain, shown) in enumerate(plain.items(), 1):
        if shown.steps:
            yield from [Paragraph([Strong(f"Step {count}.")])] * (len(chains) > 1)
            yield from _argued(author, shown, frozenset(separate(map(spelled_out, parts[0].statement.given))))
        author.references[chain] = [f"step\u00a0{count}"]


def _argued(author: Author, chain: Chain, assumed: frozenset[Term]) -> Iterator[Block]:
    """It says only what the problem does not: a lemma's further hypotheses."""
    p = author.printer([chain])
    own = [formula for formula in separate(chain.statement.given) if formula not in assumed]
    yield author.calculation(p, [chain], [*setting(p, (), own), "Then" if own else "We have"])
    yield from author._arguments(p, [chain])


def _opened(chain: Chain) -> Chain:
    """A single step would only restate the goal."""
    explanation = chain.steps[0].explanation if len(chain.steps) == 1 and not chain.steps[0].branches else None
    return (explanation.opened if explanation else None) or chain


def _plain_statement(statement: Statement) -> Statement:
    return Statement(spelled_out(statement.claim), tuple(map(spelled_out, statement.given)))


def _plain(chain: Chain) -> Chain:
    def branch(each: Branch) -> Branch:
        values, conditions = (tuple(map(spelled_out, terms)) for terms in (each.values, each.conditions))
        return replace(each, values=values, conditions=conditions, chains=tuple(map(_plain, each.chains)))

    def step(each: Step) -> Step:
        chosen = tuple((name, spelled_out(value)) for name, value in each.chosen)
        side, statement = spelled_out(each.side), _plain_statement(each.statement)
        return replace(each, side=side, statement=statement, chosen=chosen, branches=tuple(map(branch, each.branches)))

    statement, steps = _plain_statement(chain.statement), tuple(map(step, chain.steps))
    return replace(chain, statement=statement, start=spelled_out(chain.start), steps=steps)
