"""A student's ways of writing what the problem writes otherwise: ε for ϵ, a bold letter, LHS, a sum with no limits."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from ..parsing.declarations import saying
from ..parsing.meaning.facts import Fact, index_letters
from ..parsing.source.passages import Passage
from ..parsing.source.tokens import NOWHERE, Token, tokenise
from ..parsing.syntax.tree import NOTHING, Node, chain, free_keys, symbol
from ..reader.context.document import Document
from ..reader.context.steps import Relation
from .problem import Problem

_SIDES = ("LHS", "RHS")
_BOLD = re.compile(r"\\(?:mathbf|vec)\{(\\?\w+)\}")


class Notation:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        pairs = [(f"\\{name}", f"\\var{name}") for name in ("epsilon", "phi", "theta", "rho")]
        used = {name.rstrip("_^") for name in problem.letters}
        self._variants = {a: b for pair in pairs for a, b in (pair, pair[::-1]) if b in used and a not in used}

    def respelled(self, passage: Passage) -> Passage:
        tokens: list[Token] = []
        for token in passage.tokens:
            if token.text in _SIDES and not (tokens and tokens[-1].text == "{"):
                tokens += tokenise(f"\\mathrm{{{token.text}}}", token.place)
            else:
                tokens.append(token._replace(text=self._variants.get(token.text, token.text)))
        return replace(passage, tokens=tuple(tokens))

    def aliases(self, document: Document) -> list[Fact]:
        """Definitions, for the names in it that stand for something of the problem's."""
        said = saying("as in the problem", NOWHERE, "comment")
        return [replace(said, kind="definition", subject=name, tree=meant) for name, meant in self._aliases(document)]

    def _aliases(self, document: Document) -> Iterator[tuple[Node, Node]]:
        relations = (link for step in document.steps if step.question for link in step.question.chain)
        names = {name for link in relations for tree in link.trees for name in free_keys(tree)}
        if len(self.problem.questions) == 1 and (goal := self.problem.questions[0].relation).sign.kind == "relation":
            sides = zip((f"\\mathrm{{{name}}}" for name in _SIDES), goal.trees, strict=True)
            yield from ((symbol(name), side) for name, side in sides if name in names)
        defined = {fact.name for fact in document.facts if fact.kind == "definition" and not fact.steps}
        plain = {_BOLD.sub(r"\1", name): name for name in sorted(self.problem.letters)}
        for name in sorted(names - defined - self.problem.letters):
            if meant := plain.get(_BOLD.sub(r"\1", name)):
                yield _member(name), _member(meant)

    def ranged(self, tree: Node) -> Node:
        """A sum with no limits has those of the problem's sums."""
        args = tuple(map(self.ranged, tree.args))
        if tree.op == "binder" and tree.text == "sum" and args[2] == NOTHING and len(self._ranges) == 1:
            ((below, above),) = self._ranges
            named = [args[1]] if args[1] != NOTHING else [*map(symbol, index_letters(args[0]))] or [below.args[0]]
            # Where there are vectors, another letter may count their entries.
            has_shapes = any(fact.kind == "type" and fact.tree.op == "power" for fact in self.problem.facts)
            if len(named) == 1 and named[0].op == "symbol" and (named[0] == below.args[0] or not has_shapes):
                args = args[0], chain(named[0], "=", below.args[1]), above
        return tree._replace(args=args)

    def in_relation(self, relation: Relation) -> Relation:
        left, right = (side._replace(tree=self.ranged(side.tree)) for side in (relation.left, relation.right))
        return relation._replace(left=left, right=right)

    @cached_property
    def _ranges(self) -> set[tuple[Node, ...]]:
        trees = [*(fact.tree for fact in self.problem.facts), *(goal.relation.tree for goal in self.problem.questions)]
        sums = (part for tree in trees for part in tree.walk() if part.op == "binder" and part.text == "sum")
        return {part.args[1:] for part in sums if part.args[1].text == "=" and part.args[2] != NOTHING}


def _member(name: str) -> Node:
    """The letter, or x_i for the key x_."""
    return Node("lower", "", (symbol(name[:-1]), symbol("i"))) if name.endswith("_") else symbol(name)
