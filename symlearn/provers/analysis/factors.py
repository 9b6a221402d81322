"""Other ways to write the factors of a product, under which its limit may be found."""

from ...kernel import logic
from ...kernel.build import ONE, exp, log, total
from ...kernel.terms import INT, Term, node, variable
from ...kernel.theorem import Theorem
from ...theories import functions
from ..algebra import opaque, product, split, whole_exponent
from ..context import Context
from ..derived_rules import conjuncts, follows, instantiate, need, proved_once
from ..scalars.exponentials import monotone


def size_of(factor: Term) -> Term:
    """A simpler factor that is likely to be no smaller in size."""
    if factor.op in ("sin", "cos"):
        return ONE
    if factor.op == "pow" and factor.args[1].op != "num" and factor.args[1].sort == INT:
        base = factor.args[0]
        return ONE if base == -ONE else exp(factor.args[1] * log((1 + node("abs", base)) / 2))
    return factor


_R, _E = variable("r"), variable("e", INT)


@proved_once
def _power_below() -> Theorem:
    size, base = node("abs", _R), (1 + node("abs", _R)) / 2
    facts = [functions.function_facts(term) for term in (_R**_E, size**_E, log(size), log(base), size_of(_R**_E))]
    logs = follows(((size > 0) & (size <= 1)) >> (log(size) <= log(base)), *facts[2:4], monotone(log(size), log(base)))
    known = [*list(conjuncts(facts[0]))[3:4], *list(conjuncts(facts[1]))[:2], logic.conjunct(facts[4], 0)]
    claim = ((size <= 1) & (_E > 0)) >> (node("abs", _R**_E) <= size_of(_R**_E))
    return follows(claim, logs, *known, monotone(_E * log(size), _E * log(base)), effort=2)


def _no_larger(context: Context, factor: Term, size: Term) -> Theorem:
    """|factor| ≤ |size|, for the sizes that limits use."""
    claim = node("abs", factor) <= node("abs", size)
    if size.op == "exp" and factor.op == "pow":
        rule = instantiate(_power_below(), {_R: factor.args[0], _E: factor.args[1]})
        return follows(claim, context.use(rule, 1), factor, size)
    if size.op == "pow" and size.args[0].op == "mul":  # (exp(εu)/ε)ᵏ
        height, (rate, u) = size.args[0].args[0], size.args[0].args[0].args[0].args
        facts = [context.prove(rate > 0), context.prove(u >= 0), logic.conjunct(functions.function_facts(height), 1)]
        return follows(claim, follows(u <= size.args[0], *facts, *opaque(rate, u)), facts[1], size.args[0], *opaque(u))
    return context.prove(claim, 1)


def product_below(context: Context, goal: Term, pairs: list[tuple[Term, ...]]) -> Theorem:
    """That one product is no larger in size than another, from the pairs of their factors."""
    facts = [_no_larger(context, factor, size) for factor, size in pairs if factor != size]
    return follows(goal, *facts, *opaque(*(part for pair in pairs for part in pair)), effort=2)


def inverse(factor: Term) -> Term:
    if factor.op == "exp":
        return exp(-factor.args[0])
    exponent = whole_exponent(factor) or 0
    return product([(factor.args[0], -exponent)]) if exponent < 0 else factor**-1


def cost_of_inverting(factors: list[Term]) -> tuple[int, int]:
    """A logarithm is better differentiated than inverted, and an exponential is inverted for nothing."""
    logs = sum(part.op == "log" for f in factors if f.op != "exp" and whole_exponent(f) != -1 for part in f.subterms())
    return logs, -sum(factor.op == "exp" for factor in factors)


def in_reciprocals(polynomial: Term, x: Term) -> tuple[Term, int]:
    """The polynomial divided by xⁿ, and its degree n."""
    groups = split(polynomial, lambda atom: atom == x)
    need(groups)
    terms = {0 if key == ONE else whole_exponent(key) or 1: c for key, c in groups.items()}
    degree = max(terms)
    return total(c if k == degree else c * x ** (k - degree) for k, c in terms.items()), degree
