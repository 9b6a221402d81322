"""What is routinely known of one atom: its sign, its range, its defining property."""

from collections.abc import Callable, Iterable

from ...kernel import logic
from ...kernel.build import ZERO
from ...kernel.definitions import plain
from ...kernel.terms import Term
from ...kernel.theorem import Theorem
from ...theories import enclosures, functions, matrices
from ...theories.functions import FUNCTIONS
from ..algebra import root_degree, whole_subterms
from ..context import Context
from ..derived_rules import attempt, chain, conjuncts, follows, need
from ..knowledge import arithmetic_instances
from ..matrices import atoms as matrix_atoms
from ..sets import counting
from ..simplify.polynomials import root_facts
from ..sums.functionals import Functional, as_mean
from . import exponentials
from .bounds import bound, limit_of

Facts = Iterable[Theorem | None]
CONSTANT_BITS = 24


def atom_facts(context: Context, atom: Term) -> list[Theorem]:
    home = context.home(atom)

    def gather() -> list[Theorem]:
        facts = list(_FACTS.get(atom.op, _of_function)(home, atom))
        if not atom.free and atom.sort.scalar:
            facts.append(attempt(enclosures.enclose, atom, CONSTANT_BITS))
        return [fact for fact in facts if fact]

    return attempt(context.once, ("facts", atom), lambda: home.remember(("facts", atom), gather)) or []


def stated_facts(context: Context, atom: Term) -> list[Theorem]:
    """The instances of the general facts that speak of the atom."""
    general = context.facts_of("forall")
    if not general or atom.op == "var":
        return []
    key = ("instances", atom, *(fact.conclusion for fact in general))
    return attempt(context.remember, key, lambda: arithmetic_instances(context, general, atom)) or []


def _of_function(context: Context, atom: Term) -> Facts:
    if atom.op in FUNCTIONS:
        yield functions.function_facts(atom)


def _of_factorial(context: Context, atom: Term) -> Facts:
    if facts := attempt(context.use, functions.function_facts(atom)):
        yield from list(conjuncts(facts))[:2]


def _of_binomial(context: Context, atom: Term) -> Facts:
    if facts := attempt(context.use, functions.function_facts(atom)):
        yield context.simplified(facts)


def _of_power(context: Context, atom: Term) -> Facts:
    if root_degree(atom):
        yield root_facts(atom)
        yield attempt(evident_sign, context, atom.args[0])
    else:
        yield from list(conjuncts(functions.function_facts(atom)))[:3]


def evident_sign(context: Context, term: Term) -> Theorem:
    """0 ≤ term, where that was plain before it was expanded: a squared norm, a variance, a sum of squares."""
    written = context.session.radicands.get(term, term)
    mean = as_mean(plain(written))
    if written.op == "trace" and written.args[0].op == "matmul" and len(written.args[0].args) == 2:
        sign = logic.conjunct(matrices.sum_of_squares(written.args[0].args[1]), 0)
    elif written.op == "pow" and written.args[0].op == "norm" and written == written.args[0] ** 2:
        sign = logic.conjunct(matrices.sum_of_squares(written.args[0].args[0]), 0)
    else:
        need(mean.op in ("sum", "expect") and context.normal(mean).op != mean.op)
        functional = Functional.of(context, mean)
        sign = functional.lift(functional.inner.prove(functional.body(mean) >= 0))
    found = sign.conclusion.args[1]
    return follows(
        term >= 0, sign, chain(context.simplify(found), logic.symmetric(context.simplify(term))), term, found
    )


def _of_functional(context: Context, atom: Term) -> Facts:
    functional = Functional.of(context, atom)
    body = functional.body(atom)
    yield attempt(functional.sign, body)
    if atom.op != "product" and not any(part.op in ("exp", "log", "pow") for part in whole_subterms(body)):
        yield from lifted_bounds(functional, body)


def lifted_bounds(functional: Functional, body: Term) -> Facts:
    """A total lies between those of the bounds on its terms."""
    context = functional.outer
    for upper in (False, True):
        known = attempt(bound, functional.inner, body, upper, functional.index)
        if known and (upper or limit_of(known, upper) != ZERO):
            low, high = known.conclusion.args
            lifted = attempt(functional.lift, follows(high - low >= 0, known))
            yield lifted and attempt(context.simplified, lifted)


_FACTS: dict[str, Callable[[Context, Term], Facts]] = {
    "exp": lambda _, atom: exponentials.facts_at(atom.args[0]),
    "pow": _of_power,
    "factorial": _of_factorial,
    "binomial": _of_binomial,
    "set_sum": counting.facts,
    **matrix_atoms.FACTS,
} | dict.fromkeys(("sum", "product", "expect", "cond"), _of_functional)
