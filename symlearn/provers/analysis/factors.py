"""Other ways to write the factors of a product, under which its limit may be found."""

from ...kernel.build import ONE, exp, log, total
from ...kernel.terms import Term, node
from ..algebra import product, split, whole_exponent
from ..derived import need


def size_of(factor: Term) -> Term:
    """A simpler factor that is likely to be no smaller in size."""
    if factor.op in ("sin", "cos"):
        return ONE
    if factor.op == "pow" and factor.args[1].op != "num":
        base = factor.args[0]
        return ONE if base == -ONE else exp(factor.args[1] * log((1 + node("abs", base)) / 2))
    return factor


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
