"""What the expectations of an expression run over when it is evaluated: rows of data, or a named distribution."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...kernel.binding import lam, unnamed
from ...kernel.build import ZERO
from ...kernel.terms import Sort, Term
from ...language.translator import Translator
from ...theories.laws import Stated
from ..arrays.arithmetic import Floats, Value
from ..arrays.functions import Written
from ..arrays.laws import Law, Place, Space, Table
from ..arrays.scope import Scope, World
from ..errors import BadValue
from ..formulas import listed_functions, means_in
from .described import description
from .named import drawn_from, named_in
from .values import read_array, require_shapes

_NODES = 60_000  # of the quadrature, whose error at a jump is about 1 in so many


class Population:
    def __init__(self, term: Term, translator: Translator) -> None:
        term = unnamed(term)
        averaged = {name for part in means_in(term) for name in part.free}
        self._averaged = sorted((name for name in averaged if name.random and not name.sort.parts), key=str)
        facts = tuple(map(unnamed, translator.implicit(*self._averaged)))
        names = {name for fact in facts for name in fact.free if name.random}
        whole = tuple(sorted(names.union(self._averaged), key=str))
        self._described = description(facts, whole)
        self.family = whole if self._described else tuple(self._averaged)
        described = self._described.facts if self._described else ()
        self._named = _only_law(averaged, translator, sequences=not term.random)
        if self._named:
            self.family, described = (self._named.variable,), frozenset([self._named.hypothesis])
        self.parameters = frozenset(name for fact in described for name in fact.free if not name.random)
        self.pools = _pools(list(term.subterms()))

    def space(self, law: Law | None) -> Space:
        if law is None:
            return Space()
        return Space({name: Place(0, self.family, k) for k, name in enumerate(self.family)}, {self.family: [law]})

    def rows(self, given: dict[str, Any], values: dict[Term, Value], numbers: Floats) -> Table | None:
        """The law that makes each row of the data as likely as any other. Their shapes add sizes to the values."""
        names = self.family
        absent = [str(name) for name in names if str(name) not in given]
        if not names or ((self._described or self._named) and len(absent) == len(names)):
            return None
        if absent:
            raise BadValue(f"an expectation needs a law for {absent[0]}: give it rows of data, or simulate the claim")
        columns = tuple(read_array(name, name.sort, given[str(name)], numbers, leading=1) for name in names)
        shapes = {name: np.shape(column) for name, column in zip(names, columns, strict=True)}
        counts = {shape[: len(shape) - len(name.sort.shape)] for name, shape in shapes.items()}
        if len(counts) > 1 or len(count := counts.pop()) != 1 or not count[0]:
            listed = ", ".join(f"{name} has the shape {np.shape(given[str(name)])}" for name in names)
            raise BadValue(f"an expectation is the mean over rows of data, as many for each variable, but {listed}")
        require_shapes([(name, name.sort, shape[1:]) for name, shape in shapes.items() if name.sort.shape], values)
        return Table(columns, numbers.convert(np.ones(count)) / count[0])

    def named_laws(self, values: dict[Term, Value], numbers: Floats) -> Sequence[Law]:
        """The law, and if its noise is left open, another with other noise."""
        if numbers.precise or any(np.ndim(values[name]) for name in self.parameters):
            raise BadValue(
                "under a named distribution, give one value for each parameter and no digits=, or use closed_form"
            )
        scope = Scope(World(values, numbers))
        if self._named:
            if (found := drawn_from(self._named, scope)) is None:
                raise BadValue(f"these values do not meet the conditions of the law of {self._named.variable}")
            return [found.table(_NODES) if self._named.position is None else found]
        assert self._described
        skews = (0.5, 0.2) if self._described.noise else (0.5,)
        with np.errstate(all="ignore"):
            laws = [law for skew in skews if (law := self._described.law(self.family, scope, skew)) is not None]
        if not laws:
            raise BadValue("at these values, the distribution's probabilities are negative or do not add up to 1")
        return laws


def _only_law(averaged: set[Term], translator: Translator, *, sequences: bool) -> Stated | None:
    """That which comes with the variable, if only one is averaged: the laws of several do not fix their joint law."""
    random = [name for name in averaged if name.random]
    return (
        named_in(translator.implicit(*random)).get(random[0])
        if len(random) == 1 and (sequences or not random[0].sort.parts)
        else None
    )


def _pools(parts: list[Term]) -> dict[Sort, list[Value]]:
    """For an infimum over predictors: those that the expression lists, and 0 to start a search from."""
    if any(part.op in ("forall", "exists") and part.args[0].data.kind == "function" for part in parts):
        return {}
    sorts = {part.args[0].data for part in parts if part.op in ("inf", "sup")}
    listed = listed_functions(parts)
    return {
        sort: [Written(f) for f in (lam(sort.parts[0], lambda _: ZERO), *listed) if f.sort.fits(sort)]
        for sort in sorts
        if sort.kind == "function"
    }
