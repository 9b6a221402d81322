"""Sort variables. A space is any nonempty set, so what is proved of one holds of every sort."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from .errors import require
from .statement import Statement
from .terms import REAL, Sort, Term, make
from .theorem import Sequent, Theorem, rule

Choice = Callable[[Sort], Sort]  # what to put for each space


def spaces_in(sort: Sort) -> Iterator[Sort]:
    if sort.kind == "space":
        yield sort
    for part in sort.parts:
        yield from spaces_in(part)


def with_sorts(term: Term, choice: Choice) -> Term:
    """The term with a sort put for each space, in the sorts of its variables too."""

    def changed(data: Any) -> Any:
        if type(data) is not Sort:
            return tuple(map(changed, data)) if type(data) is tuple else data
        if data.kind == "space":
            return choice(data)
        return Sort(data.kind, tuple(map(rebuilt, data.shape)), changed(data.parts))

    @cache
    def rebuilt(part: Term) -> Term:
        return make(part.op, tuple(map(rebuilt, part.args)), changed(part.data), part.hint)

    return rebuilt(term)


def statement_with_sorts(statement: Statement, choice: Choice) -> Statement:
    claim, *given = (with_sorts(formula, choice) for formula in (statement.claim, *statement.given))
    return statement if (claim, *given) == (statement.claim, *statement.given) else Statement(claim, tuple(given))


def on_the_reals(statement: Statement) -> Statement:
    """The case in which each space is the real line. Where that fails, so does the statement."""
    return statement_with_sorts(statement, lambda _: REAL)


@rule
def instantiate_space(theorem: Theorem, point: Term, example: Term) -> Sequent:
    """Put any sort, that of the example, for the space of the point, in the hypotheses too.
    Warrant: a space is any nonempty set, and no sort is empty."""
    require(point.sort.kind == "space", "only a space stands for other sorts, and {} is a {}", point, point.sort)

    def choice(space: Sort) -> Sort:
        return example.sort if space == point.sort else space

    hypotheses = frozenset(with_sorts(hypothesis, choice) for hypothesis in theorem.hypotheses)
    return hypotheses, with_sorts(theorem.conclusion, choice)
