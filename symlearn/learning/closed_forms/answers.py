"""A closed form, in each case of the parameters, with how far it was checked."""

import contextlib
from collections.abc import Sequence

import sympy as sp

from ...checking.allowance import giving_up_within
from ...checking.errors import CannotCompute
from ...checking.inquiry import Inquiry
from ...kernel.errors import TooLarge
from ...language.data import Distribution
from ...language.errors import Collapsed, ContradictoryHypotheses, InvalidExpression, Unsupported
from ...language.kinds import REALS, Expression, kind_of, tag
from ...language.node import exact, expression
from ...language.translator import Translator
from ...language.variables import RandomVariable, unused
from ...multiprecision import mp
from ...status import Status
from ..answer import ClosedForm
from .forms import tidy
from .parameters import Parameters
from .population import x, y
from .quadrature import DIGITS, Numbers
from .working import Working

SETTINGS = 3  # of the parameters, for each case
PROOF_WORK = 20_000  # for each case


def _distribution(expr: Expression) -> Distribution:
    found = expr.atoms(Distribution)
    if len(found) != 1:
        raise InvalidExpression(f"a closed form is under one distribution, but {expr} has {len(found)}")
    distribution: Distribution = found.pop()
    if distribution.law is None:
        raise InvalidExpression(
            f"{distribution} is arbitrary, so nothing under it has a closed form: make it with Distribution.table, "
            ".mixture or .regression"
        )
    return distribution


def _by_case(cases: Sequence[Parameters], values: Sequence[Expression]) -> Expression:
    """None if no case has a value. Otherwise a case without one has no branch."""
    branches: dict[Expression, list[Expression]] = {}
    for case, value in zip(cases, values, strict=True):
        branches.setdefault(value, []).append(_condition(case.case))
    if len(branches) == 1:
        return values[0]
    return sp.Piecewise(*((value, sp.Or(*when)) for value, when in branches.items() if value is not None))


def _condition(relations: list[Expression]) -> Expression:
    """With a ≤ b and a < b as the latter, and a ≤ b and a ≥ b as a = b."""
    return sp.And(*relations).simplify() if len(relations) > 1 else sp.And(*relations)


def _settings(case: Parameters, working: Working, value: Expression) -> int:
    """At how many settings of the parameters the numbers agree. They must at all that are tried."""
    instances = case.instances(SETTINGS)
    for values in instances:
        with mp.workdps(DIGITS):
            numbers = Numbers(working.population, values)
            try:
                agrees = all(check(numbers) for check in working.checks)
            except (ZeroDivisionError, TypeError, ValueError):  # an integrand has no real value somewhere
                agrees = False
        if not agrees:
            place = " at " + ", ".join(f"{symbol} = {number}" for symbol, number in values.items()) if values else ""
            raise CannotCompute(
                f"SymPy proposes {value}, but the numbers do not bear it out{place}: a mean may be infinite, or a "
                "hypothesis on the parameters may be missing from given="
            )
    return len(instances)


def _is_proved(expr: Expression, case: Parameters, working: Working, value: Expression) -> bool:
    """Whether the kernel derives the value. No search is made for a proof that a predictor is the best."""
    if working.optimum is not None:
        return False
    claim, proof = sp.Eq(expr, value, evaluate=False), None
    with contextlib.suppress(Collapsed, Unsupported, TooLarge), giving_up_within(PROOF_WORK):
        inquiry = Inquiry(Translator([claim, *case.facts]).statement(claim, case.facts))
        inquiry.prove(1)
        proof = inquiry.proof()
    return proof is not None and inquiry.statement.is_proved_by(proof)


def closed_form(quantity: object, given: Sequence[object], *, prove: bool = True) -> ClosedForm:
    expr = expression(quantity)
    distribution, is_function = _distribution(expr), tag(kind_of(expr)) == "function"
    assert distribution.law is not None
    if not (is_function or isinstance(expr, sp.Expr)):
        raise InvalidExpression(f"{expr} is not a number or a predictor: to decide a claim, call symlearn.check")
    facts = [*distribution.law.conditions, *(exact(expression(fact)) for fact in given if fact is not sp.true)]
    if strays := [fact for fact in facts if isinstance(fact, sp.Expr)]:
        raise InvalidExpression(f"given= takes conditions on the parameters, such as p < 1, not {strays[0]}")
    if sp.false in facts:
        raise ContradictoryHypotheses("a hypothesis is false, so drop or mend it")
    symbols = {s for part in (expr, *facts) for s in part.free_symbols if type(s) in (sp.Symbol, sp.Dummy)}

    def work(known: Parameters) -> tuple[Working, Expression]:
        working = Working(distribution, known)
        value = working.applied(expr, x) if is_function else tidy(working.plain(expr))
        if y in value.free_symbols or value.has(RandomVariable) or (x in value.free_symbols and not is_function):
            raise InvalidExpression(f"{expr} is random, and has no closed form: take its mean with E")
        return working, value

    cases, results = zip(*Parameters(facts, symbols).by_cases(work), strict=True)
    letter = unused("x", REALS, *symbols)
    counts = [
        _settings(case, working, value.xreplace({x: letter}))
        for case, (working, value) in zip(cases, results, strict=True)
    ]
    optima = [working.optimum for working, _ in results]

    def function(body: Expression) -> Expression:
        return None if body is None or body.has(sp.oo, -sp.oo) else sp.Lambda(letter, body.xreplace({x: letter}))

    value = _by_case(cases, [value for _, value in results])
    method = "mpmath's " + ("sums" if results[0][0].population.finite else "quadrature")
    where = f" at {sum(counts)} settings of the parameters" if symbols else ""
    status = Status.TESTED
    reason = f"SymPy worked it out, the kernel did not check it, and it agrees with {method}{where}"
    if not all(counts):
        lacking = sp.And(*cases[counts.index(0)].facts)
        status, reason = Status.UNKNOWN, f"SymPy worked it out, and no values with {lacking} were found to test it at"
    elif prove and not is_function and all(_is_proved(expr, c, *r) for c, r in zip(cases, results, strict=True)):
        status, reason = Status.PROVED, "SymPy worked it out, and the kernel derived it"
    return ClosedForm(
        function(value) if is_function else value.xreplace({x: letter}),
        status,
        reason,
        function(_by_case(cases, [best and best.predictor for best in optima])),
        _by_case(cases, [best and best.threshold for best in optima]),
    )
