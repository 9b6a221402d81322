"""Proposing candidates for a statement, and mending one at which a hypothesis fails."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from random import Random

from flint import fmpq

from ..exact.signals import Bindings
from ..kernel.build import in_order
from ..kernel.terms import INT, Term
from .classes import is_class
from .constructions import Definition, extended, optional, required
from .curvature import convex_sequences
from .draws import Style
from .equations import Equations
from .forms import regular_forms
from .laws import StatedLaws
from .problems import Problems
from .recurrences import unrolled
from .sets import sets_in
from .sketch import MAX_ATOMS, Budget, Candidate
from .survey import Survey


class Generator:
    """Its candidates are likely, but not certain, to meet the hypotheses.

    For an evaluator that is not `exact`, they avoid the ties that rounding would spoil, and come in no special order.
    """

    def __init__(self, survey: Survey, rng: Random, *, exact: bool = True) -> None:
        self.survey, self.rng, self.budget, self._exact = survey, rng, Budget(), exact
        self.required = required(survey)
        self.equations = Equations(survey, self.budget, rng)
        self.problems = Problems.of(survey, self.required, in_order=exact)
        self._laws = StatedLaws(survey)
        free = (name for name in survey.shaped if name not in self.required or is_class(name))
        free = (name for name in free if name not in sets_in(survey))
        self._shapes = {name: forms for name in free if survey.is_free(name) and (forms := regular_forms(survey, name))}
        self._shapes |= {name: forms for name, forms in convex_sequences(survey).items() if forms}
        self._unrolled = [found for fact in survey.facts if exact and (found := unrolled(fact, survey.facts))]
        self._count = 0

    @cached_property
    def _optional(self) -> list[Definition]:
        return optional(self.survey, exact=self._exact)

    def propose(self, style: Style, *, plain: bool = False, problems: int = 2) -> tuple[Candidate, Style]:
        """With the style in which to draw its other cells.

        A plain one has no values that are merely special. Of three others, so many are small learning `problems`.
        """
        self._count += 1
        survey, count = self.survey, self._count
        style = replace(style, tight=count % 5 in (0, 2, 4))
        if (survey.bounds_every_moment or survey.spreads) and count % 4:
            vectors = any(x.sort.shape for x in survey.spreads)
            style = replace(style, centred=True, atoms=(4 if self._exact else MAX_ATOMS) if vectors else 2)
        if any(name.sort.free for name in self._shapes):  # along a line the evaluator would sweep, and not ask
            style = replace(style, sizes=tuple(max(size, 2) for size in style.sizes))
        if survey.recurrent and self._exact and count % 7 > 1:  # one step shows little, and many cost much
            style = replace(style, sizes=(2, 2, 2, 3))
        start = Candidate(self._definitions(plain))
        if not plain and survey.triangles and count % 4 == 0:
            # The product of two fair signs is independent of each.
            first, second, third = self.rng.sample(self.rng.choice(survey.triangles), 3)
            start = Candidate(extended(start.definitions, third, first * second))
            style = replace(style, centred=True, atoms=2)
        if not plain and self.problems and (self.problems.opening or -count % 3 in range(1, problems + 1)):
            start, style = self.problems.draw(start.definitions, style)
        return start.changed(self._laws.cells(self.rng)), style

    def _definitions(self, plain: bool) -> Mapping[Term, Term]:
        definitions, rng = self.required, self.rng
        if not plain and definitions and rng.random() < 0.1:
            dropped = rng.choice(list(definitions))
            definitions = {name: term for name, term in definitions.items() if name != dropped}
        for name, forms in self._shapes.items() if self._count % 5 else ():
            definitions = extended(definitions, name, rng.choice(forms))
        for name, term in self._unrolled:
            if name not in self.survey.repeated and (name.random or self._count % 4 == 0):
                definitions = extended(definitions, name, term)
        while not plain and self._optional and rng.random() < 0.4:
            definitions = extended(definitions, *rng.choice(self._optional))
        return definitions

    def redrawn(self, candidate: Candidate, failed: Term | None, bindings: Bindings = ()) -> Candidate:
        """Without the cells of one variable in the hypothesis that failed, or optional definitions of its numbers.

        If it failed at an index, a sequence loses only its term there.
        """
        suspects = frozenset[Term]() if failed is None else failed.free
        definitions = dict(candidate.definitions)
        for name in in_order(suspects):
            edges = (limit.terms[0].free for limit in self.survey.limits.get(name, ()) if limit.kind == "edge")
            suspects = suspects.union(*edges)
            if name.sort.scalar and name not in self.required:
                definitions.pop(name, None)
            elif name in self._shapes and name in definitions:
                definitions[name] = self.rng.choice(self._shapes[name])
                suspects |= definitions[name].free - name.sort.free
        names = list(dict.fromkeys(cell[0] for cell in candidate.cells))
        involved = [name for name in names if name in suspects] or names
        chosen = self.rng.choice(involved) if involved else None
        stale = [cell for cell in candidate.cells if cell[0] == chosen]
        if chosen is not None and chosen.sort.parts[:1] == (INT,) and list(map(type, bindings)) == [fmpq]:
            stale = [cell for cell in stale if cell[1:3] == (0, bindings[0]) and not chosen.random] or stale
        dropped = set(stale)
        return Candidate(definitions, {cell: x for cell, x in candidate.cells.items() if cell not in dropped})
