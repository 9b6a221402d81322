"""The triangle inequality for a sum of vectors."""

from ...kernel.terms import Term, node
from ...kernel.theorem import Theorem
from ..context import Context
from ..derived import follows
from ..matrices.vectors import cauchy_schwarz
from ..scalars.atom_facts import lifted_bounds
from .functionals import Functional


def norm_of_sum(context: Context, whole: Term) -> list[Theorem]:
    """‖S‖ ≤ Σ‖v‖ for S = Σv, since ‖S‖² = Σ⟨S, v⟩ ≤ ‖S‖ Σ‖v‖; and the bounds on Σ‖v‖."""
    functional = Functional.of(context, whole)
    term = functional.body(whole)
    length, size, product = node("norm", whole), node("norm", term), node("dot", whole, term)
    each = cauchy_schwarz(context, whole, term)
    room, sign = (functional.lift(follows(part >= 0, each)) for part in (length * size - product, size))
    sizes = functional(size)
    same = context.prove(node("eq", room.conclusion.args[1], length * sizes - length**2))
    bounds = filter(None, lifted_bounds(functional, functional.inner.normal(size)))
    return [context.simplified(follows(length <= sizes, room, sign, same)), *bounds]
