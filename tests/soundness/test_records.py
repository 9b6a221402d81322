"""The kernel takes a function's record on trust, so each part of one is put to the reference, a new record's too."""

from dataclasses import replace
from fractions import Fraction

import pytest

from symlearn.kernel.binding import lam
from symlearn.kernel.build import TRUE, between, eq, log
from symlearn.kernel.definedness import defined
from symlearn.kernel.terms import REAL, node, num
from symlearn.theories.enclosures import enclosure
from symlearn.theories.functions import _FUNCTIONS, FUNCTIONS

from .grammar import UNARY
from .reference import Model, Unknown

POINTS = [num(Fraction(k, 4)) for k in (-13, -4, -1, 0, 3, 4, 9)]


def has_value(term):
    try:
        return Model(0, junk=-3).value(term) == Model(0, junk=5).value(term)
    except Unknown:
        return False


def assertions(name, x):
    """What the record says at a point, part by part."""
    record, term = FUNCTIONS[name], node(name, x)
    yield "domain", record.domain(x) if has_value(term) else ~record.domain(x)
    if record.slope:
        slope = node("derivative", lam(REAL, term.with_args), x)
        yield "slope", record.smooth(x) >> (record.domain(x) & eq(slope, record.slope(x)))
    if not Model(0).value(record.domain(x)):
        return
    yield from (("facts", defined(fact) & fact) for fact in record.facts(x))
    yield from (("identities", fact) for fact in record.identities(x))
    if record.definition:
        yield "definition", defined(record.definition(x)) & eq(term, record.definition(x))
    if (value := record.exact(x.data)) is not None:
        yield "exact", eq(term, value)
    if record.enclose:
        low, high = enclosure(term, 20)
        yield "enclose", between(low, term, high)


def faults(name):
    return {part for x in POINTS for part, claim in assertions(name, x) if not Model(0).satisfies([], claim)}


@pytest.mark.parametrize("name", UNARY)
def test_a_record_is_true(name):
    assert not faults(name)


@pytest.mark.parametrize(
    ("name", "part", "slip"),
    [
        ("tanh", "domain", lambda x: x > 0),
        ("sin", "slope", lambda x: -node("cos", x)),
        ("exp", "facts", lambda x: [TRUE, node("exp", x) > 1 + x]),
        ("abs", "definition", lambda x: node("exp", log(x**2) / 2)),
        ("cos", "exact", lambda x: 0 if x == 0 else None),
        ("cos", "enclose", lambda x: x.sin()),
    ],
)
def test_a_slip_in_a_record_is_found(monkeypatch, name, part, slip):
    monkeypatch.setitem(_FUNCTIONS, name, replace(FUNCTIONS[name], **{part: slip}))
    assert faults(name) == {part}
