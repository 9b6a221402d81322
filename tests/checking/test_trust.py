"""Theorems that are taken on trust, and what follows from them."""

import json

import pytest
import sympy as sp

import symlearn as sl
from symlearn import Derivation, E
from symlearn.cli import main

i = sp.Symbol("i", integer=True)
n = sp.Symbol("n", integer=True, positive=True)
x, y = sp.symbols("x y", real=True)
X, Z = sl.RandomVariable("X"), sl.RandomSequence("Z")


def slow(u):
    return sp.log(1 + u**2)


@sl.theorem(on_trust=True)
def _moments():
    return Derivation(E(X**2) ** 2 <= E(X**4))


@sl.theorem(name="slow", on_trust=True)
def _slow():
    return Derivation(slow(x), x >= 0).le(x)


@sl.theorem(name="doubled")
def _doubled():
    return Derivation(2 * slow(y), y >= 0).le(2 * y, using=_slow)


@sl.theorem(name="half-true", on_trust=True)
def _half_true():
    return [Derivation(x**2 + 1 >= x), Derivation(x**2 >= x)]


def test_what_is_trusted_is_not_proved():
    assert _slow.status == "tested" and not _slow
    assert "taken on trust" in str(_slow) and "roof" not in str(_slow)


def test_what_cites_it_follows_and_names_it():
    verdict = sl.check(slow(x**2) <= x**2, using=_slow)
    assert (verdict.status, bool(verdict), verdict.rests_on) == ("follows", False, ("slow",))
    assert "rests on slow" in verdict.reason and "rests on slow" in str(_doubled) and "trust" in _doubled.latex()


def test_it_passes_on_through_other_theorems_and_under_binders():
    a = sp.IndexedBase("a", nonnegative=True)
    total = Derivation(sp.Sum(2 * slow(a[i]), (i, 1, n))).le(sp.Sum(2 * a[i], (i, 1, n)), using=_doubled)
    assert (total.status, total.verdict.rests_on) == ("follows", ("slow",))
    each = Derivation(sp.Sum(E(Z[i] ** 2) ** 2, (i, 1, n))).le(sp.Sum(E(Z[i] ** 4), (i, 1, n)), using=_moments)
    assert each.status == "follows"


def test_a_chain_has_the_status_of_its_weakest_step():
    start = Derivation(slow(x), x >= 0).le(x, using=_slow)
    assert [step.status for step in start.le(x + 1).steps] == ["follows", "proved"]
    assert (start.le(x + 1).status, start.le(x - 1).status) == ("follows", "refuted")


def test_it_passes_out_of_an_argument():
    body = Derivation(slow(y**2)).le(y**2, using=_slow)
    assert Derivation(sl.ForAll(slow(x**2) <= x**2, x)).holds(by=sl.Let(y, body)).status == "follows"


def test_a_part_that_rests_on_it_counts_even_if_the_step_does_not_need_that_part():
    idle = sl.Let(y, Derivation(slow(y**2)).le(y**2, using=_slow))
    for derivation in (Derivation((x + 1) ** 2).eq(x**2 + 2 * x + 1, by=idle), Derivation(x, x < 1).lt(1, by=idle)):
        assert (derivation.status, derivation.steps[0].status) == ("follows", "follows")
        assert derivation.verdict.rests_on == ("slow",)


def test_it_is_used_only_where_it_is_cited():
    assert sl.check(E(X**2) ** 2 <= E(X**4)).status == "proved"


def test_nothing_follows_from_a_theorem_that_is_refuted():
    assert _half_true.status == "refuted" and _half_true.parts[1].verdict.counterexample
    assert sl.check(y**2 >= y, using=_half_true).status == "refuted"
    assert sl.check(y**2 + 1 >= y, using=_half_true).status == "proved"


def test_what_follows_has_no_certificate_and_fails_an_assertion(tmp_path):
    with pytest.raises(sl.CertificateError, match="follows"):
        sl.save_certificate(_doubled, tmp_path / "proof.json")
    with pytest.raises(AssertionError, match="only follows"):
        sl.assert_proved(_doubled)


COURSE = """
import sympy as sp, symlearn as sl
x = sp.Symbol("x", real=True)

@sl.theorem(on_trust=True)
def slow_growth():
    return sl.Derivation(sp.log(1 + x**2), x >= 0).le(x)

@sl.theorem
def corollary():
    return sl.Derivation(sp.log(1 + x**4)).le(x**2, using=slow_growth)
"""


def test_the_commands_name_it_and_certify_nothing(tmp_path, capsys):
    def run(command, *options):
        with pytest.raises(SystemExit) as stop:
            main([command, str(course), *options])
        return stop.value.code, capsys.readouterr().out

    (course := tmp_path / "on_trust.py").write_text(COURSE)
    code, listing = run("list", "--json")
    rows = [(row["status"], row["rests_on"]) for row in json.loads(listing)]
    assert (code, rows) == (0, [("tested", []), ("follows", ["slow-growth"])])
    code, shown = run("show")
    assert code == 0 and "This is taken on trust" in shown and "This rests on slow-growth" in shown
    assert run("certify", "--out", str(tmp_path / "out"))[0] == 1 and not list(tmp_path.rglob("*.json"))
