"""The small learning problems on which claims about samples fail, as starting points for the search.

Values that are drawn one by one seldom make a class overfit.
"""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from random import Random
from typing import NamedTuple

from flint import fmpq

from ..exact.reals import fraction, rational
from ..exact.signals import Value
from ..kernel.binding import apply, lam
from ..kernel.build import eq, ite
from ..kernel.terms import INT, REAL, Term, function_sort, num
from ..language import roles
from .classes import MAX_MEMBERS, choices, class_of, is_class, stock
from .draws import Style
from .sketch import ELSEWHERE, Candidate, Cell
from .survey import Survey


class Problem(NamedTuple):
    """With 0 and 1 for the labels."""

    examples: tuple[tuple[int, int], ...]  # equally likely pairs (x, y)
    members: tuple[tuple[int, ...], ...]  # the predictions of each at x = 0, 1, ...


MAX_EXAMPLES = 100
_THREE_INPUTS = ((0, 0), (1, 0), (2, 0))
CLASSICS = (
    Problem(((0, 0), (0, 1)), ((0,), (1,))),  # the label is a coin toss
    Problem(_THREE_INPUTS, ((0, 1, 1), (1, 0, 1), (1, 1, 0))),  # whatever is drawn, some bad member gets it right
    Problem(((0, 0), (1, 0)), ((0, 1), (0, 0))),  # a perfect member can lose a tie
    Problem(((0, 0), (0, 1), (0, 1)), ((0,), (1,))),  # a sample can favour the worse member
    Problem(_THREE_INPUTS, ((0, 1, 1), (1, 0, 1), (0, 0, 0))),
    Problem(tuple((x, 0) for x in range(5)), ((0, 1, 1, 1, 1),)),  # a lone bad member can be lucky
)


def _mirrored(problem: Problem) -> Problem:
    """With the labels swapped."""
    members = tuple(tuple(1 - y for y in member) for member in problem.members)
    return Problem(tuple((x, 1 - y) for x, y in problem.examples), members)


_OPENING = (*CLASSICS, *map(_mirrored, (*CLASSICS[1:3], CLASSICS[-1])))
_NOISELESS = Problem(((0, 0),), ((0,), (1,)))  # a sample of any size has one outcome, and is cheap to evaluate


def _random_problem(rng: Random) -> Problem:
    inputs = rng.randint(1, 3)
    examples = tuple((x % inputs, rng.randrange(2)) for x in range(rng.randint(max(inputs, 2), inputs + 1)))
    members = tuple(tuple(rng.choices((0, 1), k=inputs)) for _ in range(rng.randint(1, MAX_MEMBERS)))
    return Problem(examples, members)


class Problems:
    """Puts problems in the variables of a statement that has a distribution of labelled examples."""

    def __init__(self, survey: Survey, required: Mapping[Term, Term], x: Term, y: Term, in_order: bool) -> None:
        self.survey, self.required, self.x, self.y = survey, required, x, y
        self.predictors = function_sort(x.sort, REAL)
        among = [limit.terms for limit in survey.limits.get(y, ()) if limit.kind == "among"]
        listed = [rational(term.data) for terms in among for term in terms if term.op == "num"]
        self.labels = (listed[0], listed[-1]) if listed else (fmpq(0), fmpq(1))
        self._drawn = 0 if in_order else len(_OPENING)

    @classmethod
    def of(cls, survey: Survey, required: Mapping[Term, Term], *, in_order: bool) -> Problems | None:
        """With `in_order`, the classic problems come first."""
        for law in survey.with_role(roles.DISTRIBUTION):
            if law.args[0].op == "tuple" and all(
                part.op == "var" and survey.is_free(part) for part in law.args[0].args
            ):
                return cls(survey, required, law.args[0].args[0], law.args[0].args[1], in_order)
        return None

    @property
    def opening(self) -> bool:
        """Whether some classic problem has yet to be tried."""
        return self._drawn < len(_OPENING)

    def draw(self, definitions: Mapping[Term, Term], style: Style) -> tuple[Candidate, Style]:
        """First each classic problem and its mirror image, with one example; then any problem, size and loss."""
        rng, opening = style.rng, self.opening
        problem = _OPENING[self._drawn] if opening else rng.choice([*_OPENING, *[_random_problem(rng)] * 6])
        if not opening and self._shifted and rng.random() < 0.5:
            problem = _NOISELESS
        self._drawn += 1
        definitions, cells = dict(self.required if opening else definitions), self._law(problem)
        definitions |= {name: rng.choice(rules) for name, rules in self._learners.items()}
        definitions |= {name: listed[: len(problem.members)][-1] for name, listed in self._singled_out.items()}
        for name in filter(is_class, self.survey.statement.variables):
            if name.sort.parts[0] == self.predictors:
                definitions[name] = class_of(stock(self.survey, self.predictors)[: len(problem.members)])
        cells |= self._members(problem) | self._best_guesses(problem, rng)
        costs = (0, 1) if opening else rng.choice(self._costs)
        if opening or rng.random() < 0.7:
            cells |= self._losses(*map(fmpq, costs))
        for sample in self.survey.with_role(roles.SAMPLE):
            # Independent examples have too many outcomes, and dependent ones fail to concentrate only if they are many.
            few = sample.args[3] in self.survey.repeated and len(problem.examples) > 1
            sizes = (1, 1, 1, 2, 2, 3, max(style.sizes)) if few else (6, 2, 12, 40)
            cells[sample.args[1], 0] = fmpq(sizes[0] if opening else rng.choice(sizes))
        for sample in self._shifted if problem is _NOISELESS else ():
            cells |= self._mislabelled(*sample.args[3:])
        palette = "positive" if costs != (0, 1) else "shares" if opening or rng.random() < 0.6 else style.palette
        return Candidate(definitions, cells), replace(style, palette=palette)

    @cached_property
    def _shifted(self) -> list[Term]:
        """The samples that need not have the law of the distribution, and so may have the other label."""
        samples = self.survey.with_role(roles.SAMPLE)
        return [sample for sample in samples if len(sample.args) == 5 and sample.args[4] not in self.survey.copies]

    @cached_property
    def _costs(self) -> list[tuple[int, int]]:
        """Of being right and of a mistake. They are far apart on a side where an arbitrary loss has no bound."""
        bounds = [{limit.kind for limit in self.survey.limits.get(loss, ())} for loss in self._arbitrary_losses]
        extremes = {"high": (0, 20), "low": (-20, 0)}
        return [(0, 1), *[costs for side, costs in extremes.items() if any(side not in own for own in bounds)] * 3]

    @cached_property
    def _arbitrary_losses(self) -> list[Term]:
        return [loss.args[0] for loss in self.survey.with_role(roles.LOSS) if loss.args[0].op == "var"]

    @cached_property
    def _learners(self) -> dict[Term, list[Term]]:
        """For each random hypothesis that need not minimise anything: ways to choose it by looking at the sample."""
        found: dict[Term, list[Term]] = {}
        for learned in (*self.survey.with_role(roles.ERM), *self.survey.with_role(roles.LEARNED)):
            name, sample = learned.args[0], next(part for part in learned.args if roles.role_of(part) == roles.SAMPLE)
            rules = [term for other, term in choices(self.survey) if other == name]
            if rules and not any(fact.binders and name in fact.formula.free for fact in self.survey.facts):
                found[name] = rules[:2]
            elif not rules and name.sort == self.predictors and len(sample.args) == 5:
                found[name] = [self._memoriser(*(apply(column, num(1)) for column in sample.args[3:]))]
        return found

    @cached_property
    def _singled_out(self) -> dict[Term, list[Term]]:
        """The members, for each fixed one of which an equation speaks. In a classic problem the perfect one is last."""
        equations = [fact.formula for fact in self.survey.facts if fact.formula.op == "eq"]
        found: dict[Term, list[Term]] = {}
        for name, member in choices(self.survey):
            if name.sort == self.predictors and not name.random and any(name in part.free for part in equations):
                found.setdefault(name, []).append(member)
        return found

    def _memoriser(self, x: Term, y: Term) -> Term:
        """It is right on one example, and gives the other label everywhere else."""
        return lam(x.sort, lambda at: ite(eq(at, x), y, num(fraction(sum(self.labels))) - y), "x")

    def _law(self, problem: Problem) -> dict[Cell, Value]:
        owner = self.survey.weight_owner(self.x)
        cells: dict[Cell, Value] = {(size, 0): fmpq(1) for size in self.x.sort.shape}
        cells[owner, "atoms"] = fmpq(len(problem.examples))
        for face, (x, y) in enumerate(problem.examples):
            cells[owner, "weight", face] = fmpq(1)
            cells[self.survey.original(self.x), face, *[0] * len(self.x.sort.shape)] = fmpq(x)
            cells[self.survey.original(self.y), face] = self.labels[y]
        return cells

    def _mislabelled(self, inputs: Term, labels: Term) -> dict[Cell, Value]:
        """Each example of the sample is that of the noiseless problem, with the other label."""
        cells: dict[Cell, Value] = {(self.survey.weight_owner(labels), "atoms"): fmpq(1)}
        for i in (ELSEWHERE, *range(1, MAX_EXAMPLES + 1)):
            cells[inputs, 0, i, *[0] * len(self.x.sort.shape)] = fmpq(0)
            cells[labels, 0, i] = self.labels[1]
        return cells

    def _members(self, problem: Problem) -> dict[Cell, Value]:
        cells: dict[Cell, Value] = {}
        places: list[list[Cell]] = [[(member, 0)] for member in stock(self.survey, self.predictors)]
        for finite in (found for found in self.survey.with_role(roles.CLASS) if found.data[2] == "finite"):
            cells[finite.args[1], 0] = fmpq(len(problem.members))
            for k, own in enumerate(places, 1):
                own.append((finite.args[2], 0, k))
        for own, predictions in zip(places, problem.members, strict=False):
            for place, (x, y) in itertools.product(own, enumerate(predictions)):
                cells[*place, self._input(x)] = self.labels[y]
        return cells

    def _best_guesses(self, problem: Problem, rng: Random) -> dict[Cell, Value]:
        """At each input, the Bayes predictor gives the mean label or the commonest."""
        cells: dict[Cell, Value] = {}
        for bayes, (x, _) in itertools.product(self.survey.with_role(roles.BAYES_PREDICTOR), problem.examples):
            seen = [self.labels[y] for at, y in problem.examples if at == x]
            cells[bayes.args[0], 0, self._input(x)] = rng.choice(
                (sum(seen) / fmpq(len(seen)), max(seen, key=seen.count))
            )
        return cells

    def _input(self, x: int) -> object:
        return (x,) if self.x.sort.shape else x

    def _losses(self, right: Value, mistake: Value) -> dict[Cell, Value]:
        """What each arbitrary loss of predictions charges."""
        scalar = [loss for loss in self._arbitrary_losses if loss.sort.parts[0] in (REAL, INT)]
        scalar = [loss for loss in scalar if loss.sort.parts[1].parts[1].scalar]  # and not ℓ(h, x, y)
        pairs = list(itertools.product([int(label) for label in self.labels if label.q == 1], repeat=2))
        return {(loss, 0, a, b): right if a == b else mistake for loss in scalar for a, b in pairs}
