"""Taking hypotheses apart."""

from collections.abc import Iterator
from typing import NamedTuple

from ..kernel.signature import ORDERS as ORDERS
from ..kernel.terms import INT, REAL, Sort, Term, node, variable

RELATIONS = (*ORDERS, "eq", "ne")
INDEX = node("bound", data=(0, INT))  # of a fact under one ∀ over the integers


class Fact(NamedTuple):
    """A conjunct of a hypothesis, inside some ∀s and antecedents."""

    formula: Term
    binders: int = 0
    guards: tuple[Term, ...] = ()


def facts(formula: Term, binders: int = 0, guards: tuple[Term, ...] = ()) -> Iterator[Fact]:
    if formula.op in ("named", "almost_surely", "and"):
        for part in formula.args if formula.op == "and" else formula.args[:1]:
            yield from facts(part, binders, guards)
    elif formula.op == "forall":
        yield from facts(formula.args[0].args[0], binders + 1, guards)
    elif formula.op == "implies" and binders:
        yield from facts(formula.args[1], binders, (*guards, formula.args[0]))
    else:
        yield Fact(formula, binders, guards)


def head(term: Term) -> Term:
    """f, of f(x)(y)."""
    return head(term.args[0]) if term.op in ("apply", "named") else term


def ascending(relation: Term) -> tuple[Term, ...]:
    """The sides of an inequality, the smaller first."""
    return relation.args[::-1] if relation.op in ("gt", "ge") else relation.args


def helper(name: Term, letter: str, sort: Sort = REAL) -> Term:
    """A new variable for use in this one's definition."""
    return variable(f"{letter}({name.data[0]})", sort)


def is_helper(name: Term) -> bool:
    return bool(name.data[0].endswith(")"))


def shift_of(index: Term) -> int | None:
    """k, if the index is the bound integer plus k."""
    parts = index.args if index.op == "add" else (index,)
    moving = [part for part in parts if part.op != "num"]
    if len(moving) != 1 or moving[0].op != "bound" or index.sort != INT:
        return None
    return int(sum(part.data for part in parts if part.op == "num"))
