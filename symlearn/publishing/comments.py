"""A statement as the text of `symlearn:` comments, which is read back to see that it says the same."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..checking.allowance import giving_up_within
from ..checking.inquiry import start
from ..kernel.binding import apply, fresh, open_with, resize, substitute, transform
from ..kernel.build import TRUE, eq, in_order
from ..kernel.definedness import defined
from ..kernel.errors import SymlearnError
from ..kernel.statement import Statement
from ..kernel.terms import BOOL, INT, REAL, Term, variable
from ..language.roles import STANDARD, role_of
from ..parsing.strings import terms_of
from ..render.exposition.wording import separate
from ..render.latex import latex, write
from ..render.layout import printer
from ..render.layout.context import Printer
from ..render.layout.logic import ascending, conjuncts, space
from ..render.text import text

_WORK = 3_000


class NotWritable(SymlearnError):
    """The comments cannot say what the statement does."""


class Comments(NamedTuple):
    facts: list[str]
    goals: list[str]


def spelled_out(term: Term) -> Term:
    """Without the abbreviations that a comment does not know, such as a risk."""

    def visit(part: Term, *_: object) -> Term | None:
        if part.op == "apply" and part.args[0].op == "named" and role_of(part.args[0]) != STANDARD:
            return spelled_out(apply(part.args[0].args[0], part.args[1]))
        return spelled_out(part.args[0]) if part.op == "named" and role_of(part) != STANDARD else None

    return transform(term, visit)


def comments_for(statements: Sequence[Statement]) -> Comments:
    """They have the same hypotheses, and are spelled out."""
    claims, given = [statement.claim for statement in statements], separate(statements[0].given)
    p = printer(claims, given)
    names = in_order({name for statement in statements for name in statement.variables})
    declared = [said for name in sorted(names, key=lambda name: name.sort != INT) for said in _declared(p, name)]
    comments = Comments([*declared, *map(write, conjuncts(p, given))], [write(p(claim)) for claim in claims])
    comments = Comments(*([*map(_as_typed, part)] for part in comments))
    try:
        _read_back(comments, {write(p(name)).strip(): name for name in names}, claims, given)
    except NotWritable:
        raise
    except SymlearnError as error:
        raise NotWritable(f"it does not read back: {error}") from error
    return comments


def _as_typed(printed: str) -> str:
    """On one line, with no sizes of brackets, and with a property in plain words."""
    printed = re.sub(r"\\(?:[Bb]igg?[lr]?|left|right)(?![A-Za-z.])", "", printed)
    return " ".join(re.sub(r"\\text\{((?: is | are |-)[\w .-]*)\}", r"\1", printed).split())


def _declared(p: Printer, name: Term) -> Iterator[str]:
    sort, subject = name.sort, write(p(name))
    if sort.kind == "function" and sort.parts[0] == INT:
        sort, subject = sort.parts[1], write(p(apply(name, variable("i", INT))))
    if sort.kind == "space" or sort.kind == "function" and sort.parts[1] == BOOL:
        raise NotWritable(f"a comment cannot say what {text(name)} is")
    if sort == BOOL:
        yield f"{subject} event"
    elif sort.kind == "function":
        yield f"{subject} : {write(space(p, sort))}"
    else:
        yield from [f"{subject} random"] * name.random
        yield from [f"{subject} \\in {write(space(p, sort))}"] * (sort != REAL or not name.random)


def _read_back(comments: Comments, letters: dict[str, Term], claims: list[Term], given: list[Term]) -> None:
    goals, hypotheses = terms_of(comments.goals, comments.facts)
    free = in_order(frozenset[Term]().union(*(term.free for term in (*goals, *hypotheses))))
    own = {name: letters.get(latex(name).strip(), name) for name in free}
    for name, meant in own.items():
        if meant not in letters.values() or (resize(name.sort, own), name.random) != (meant.sort, meant.random):
            raise NotWritable(f"a comment cannot say what {text(meant)} is")
    goals, read = ([substitute(term, own) for term in terms] for terms in (goals, hypotheses))
    for goal, claim in zip(goals, claims, strict=True):
        if not _is_same(goal, claim):
            raise NotWritable(f"its claim reads back as {text(goal)}")
    for known, wanted, complaint in ((read, given, "is lost"), (given, read, "is added")):
        for formula in separate(wanted):
            is_there = any(_is_same(formula, other) for other in separate(known))
            if not is_there and not _holds(formula, Statement(TRUE, tuple(known)).assumptions):
                raise NotWritable(f"the hypothesis {text(formula)} {complaint} when it is read back")


def _holds(formula: Term, assumptions: Sequence[Term]) -> bool:
    with giving_up_within(_WORK):
        context = start(assumptions)
        return any(context.holds(formula, depth) for depth in (0, 1))
    return False


def _is_same(first: Term, second: Term) -> bool:
    """Whether they differ only as the printer may change them. That both are true does not make two claims the same."""
    first, second = (term.args[0] if term.op == "named" else ascending(term) for term in (first, second))
    if first == second:
        return True
    if "named" in (first.op, second.op):
        return _is_same(first, second)
    if first.op == second.op == "lambda" and first.data == second.data:
        name = fresh(first.data)
        return _is_same(open_with(first, name), open_with(second, name))
    is_alike = (first.op, first.data, len(first.args)) == (second.op, second.data, len(second.args))
    if is_alike and all(map(_is_same, first.args, second.args)):
        return True
    is_value = first.sort.scalar and second.sort.scalar or first.sort == second.sort and first.sort.kind == "matrix"
    return is_value and _holds(defined(first) & eq(first, second), [defined(second)])
