"""That a random variable is σ-sub-Gaussian."""

from __future__ import annotations

from ...kernel.build import exp, expect, forall
from ...kernel.terms import REAL, Term
from ..errors import Unreadable
from ..syntax.tree import NOTHING, Node, key, number
from ..syntax.writing import written
from .reading import Reading
from .sorts import letter


def sub_gaussian(r: Reading, said: Node) -> Term:
    """E exp(s(X − E X)) ≤ exp(s²σ²/2) for all s. A constant that is written as a square is σ² itself."""
    subject, constant, *more = said.args
    if more or constant == NOTHING:
        raise Unreadable("its constant is not read")
    x, scale = r.term(subject), r.value(constant)
    if not (x.sort == REAL and x.random and scale.sort.scalar and not scale.random):
        raise Unreadable("'sub-Gaussian' is read only of a random real number, with a fixed number for its constant")
    is_square = constant.op == "power" and constant.args[1] == number(2)
    is_plain = is_square or constant == number(1) or letter(key(constant)) == "\\sigma"
    proxy = written(constant) + "^2" * (not is_square)
    reason = f"{written(subject)} is sub-Gaussian about its mean, with the variance proxy {proxy}"
    r.caveat(reason, default=True, routine=not is_plain, has_rival=not is_plain)
    variance = scale if is_square else scale**2
    return forall(REAL, lambda s: expect(exp(s * (x - expect(x)))) <= exp(s**2 * variance / 2), "s")
