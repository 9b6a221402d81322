"""Checks of a theorem against exact evaluation in small seeded models."""

import random
from collections import Counter
from fractions import Fraction

import pytest

from symlearn.exact import Instance, Law, Ruling, judge
from symlearn.kernel.binding import lam, substitute
from symlearn.kernel.build import FALSE, TRUE, all_of, provided, zero
from symlearn.kernel.errors import RuleError
from symlearn.kernel.statement import Statement
from symlearn.kernel.terms import BOOL, INT, node, num

WEIGHTS = (Fraction(1, 2), Fraction(1, 3), Fraction(1, 6))


def draw(rng, sort):
    if sort == BOOL:
        return rng.choice([TRUE, FALSE])
    if sort.scalar:
        return num(Fraction(rng.randint(-2, 3), 1 if sort == INT else rng.choice([1, 1, 2])))
    if sort.kind == "matrix":
        rows, columns = (max(int(size.data), 0) for size in sort.shape)
        entries = [rng.randint(-1, 2) for _ in range(rows * columns)]
        return node("table", *entries, data=sort) if entries else zero(sort)
    domain, result = sort.parts
    a, b = draw(rng, result), draw(rng, result)
    return lam(domain, lambda x: a + x * b)


def ruling_in_a_model(formula, rng):
    sizes = sorted({size for part in formula.subterms() for size in part.sort.free}, key=lambda name: name.order)
    statement = Statement(substitute(formula, {size: num(rng.randint(1, 3)) for size in sizes}))
    values = {name: draw(rng, name.sort) for name in statement.variables if not name.random}
    sequences = [(name,) for name in statement.variables if name.random and name.sort.kind == "function"]
    others = tuple(name for name in statement.variables if name.random and name.sort.kind != "function")
    groups = [others] if others and rng.random() < 0.5 else [(name,) for name in others]
    laws = [
        Law(names, WEIGHTS, tuple(tuple(draw(rng, name.sort) for name in names) for _ in WEIGHTS), names in sequences)
        for names in groups + sequences
    ]
    return judge(statement, Instance(values, tuple(laws)), steps=20_000).ruling


@pytest.fixture
def rulings():
    """How often a formula holds, fails and so on."""

    def count(formula, models=12):
        return Counter(ruling_in_a_model(formula, random.Random(seed)) for seed in range(models))

    return count


@pytest.fixture
def concludes(rulings):
    """That a theorem is exactly this sequent, and that no model refutes it."""

    def check(theorem, conclusion, *hypotheses):
        assert (theorem.conclusion, theorem.hypotheses) == (conclusion, frozenset(hypotheses))
        assert not rulings(provided(all_of(hypotheses), conclusion))[Ruling.FAILS]

    return check


@pytest.fixture
def refuses():
    def check(rule, *arguments):
        with pytest.raises(RuleError):
            rule(*arguments)

    return check
