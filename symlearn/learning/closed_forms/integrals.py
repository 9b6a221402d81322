"""SymPy's integrals, within a limit on its work."""

from functools import partial

import sympy as sp

from ...language.kinds import Expression
from .bounded import within_limit
from .forms import in_lowest_terms


def bell(density: Expression, x: Expression) -> tuple[Expression, Expression] | None:
    """The mean and standard deviation, if the density is a multiple of a normal one."""
    shape = density.as_independent(x, as_Add=False)[1]
    exponent = shape.args[0].as_poly(x) if isinstance(shape, sp.exp) else None
    if exponent is None or exponent.degree() != 2:
        return None
    a, b, _ = exponent.all_coeffs()
    return sp.cancel(-b / (2 * a)), sp.powdenest(sp.sqrt(sp.factor(-1 / (2 * a))), force=True)


def integral(value: Expression, density: Expression, x: Expression, low: Expression, high: Expression) -> Expression:
    """Of value · density. Where SymPy finds nothing, it stays an Integral."""
    product, normal = value * density, bell(density, x)
    if product.is_polynomial(x):
        antiderivative = sp.Poly(product, x).integrate().as_expr()
        return antiderivative.subs(x, high) - antiderivative.subs(x, low)
    if normal and value.is_polynomial(x):
        return _against_bell(value, density, x, (low, high), *normal)
    found = within_limit(partial(sp.integrate, meijerg=False), product, (x, low, high))
    if found is not None and not found.has(sp.Integral, sp.Piecewise, sp.nan, sp.I):
        return found
    return sp.Integral(product, (x, low, high))


def _against_bell(
    value: Expression,
    density: Expression,
    x: Expression,
    ends: tuple[Expression, ...],
    mean: Expression,
    scale: Expression,
) -> Expression:
    """In standard units, power by power."""
    z = sp.Dummy("z", real=True)
    height, total = sp.simplify(density.subs(x, mean) * scale), sp.S.Zero
    low, high = (end if end.is_infinite else in_lowest_terms((end - mean) / scale) for end in ends)
    for (k,), coefficient in sp.Poly(value.subs(x, mean + scale * z), z).terms():
        moment = _moment_up_to(k, high) - _moment_up_to(k, low)
        total += coefficient * sp.expand_mul(height * moment, deep=False)
    return total


def _moment_up_to(k: int, z: Expression) -> Expression:
    """An antiderivative of z^k exp(−z²/2), by parts. SymPy's own takes minutes for a high power."""
    if k == 0:
        return sp.sqrt(2 * sp.pi) / 2 * sp.erf(sp.sqrt(2) * z / 2)
    boundary = 0 if z.is_infinite else -(z ** (k - 1)) * sp.exp(-(z**2) / 2)
    return boundary + (k - 1) * _moment_up_to(k - 2, z) if k > 1 else sp.S(boundary)
