"""An extremum over a nonempty class with bounded values has a value, and a mean."""

from ..kernel import logic
from ..kernel.binding import bind, open_with
from ..kernel.build import flattened
from ..kernel.definitions import plain
from ..kernel.terms import REAL, Term
from ..kernel.theorem import Theorem
from .algebra import operators
from .context import Context
from .derived_rules import attempt, first_of, left, need, right
from .sizes import dominated, one_side, size, throughout


def said_of_members(context: Context, f: Term) -> list[Theorem]:
    """What the facts about each member of a class say of the values of this one. Arithmetic would not ask."""
    general = [fact for fact in context.facts_of("forall") if fact.conclusion.args[0].data == f.sort]
    general = [fact for fact in general if fact.conclusion.args[0].args[0].op == "implies"]
    said = [logic.specialise(fact, f) for fact in general if _is_quantified(fact.conclusion.args[0].args[0].args[1])]
    return [fact for fact in (attempt(context.use, fact) for fact in said) if fact]


def _is_quantified(claim: Term) -> bool:
    return any(part.op in ("forall", "exists") for part in flattened(claim, "and"))


def as_stated(context: Context, goal: Term) -> Theorem:
    """That something exists, from a fact that says so under other names."""

    def through(fact: Theorem) -> Theorem:
        need(plain(fact.conclusion) == plain(goal))
        x, scope = context.fresh(goal.args[0].data)
        return logic.choose(fact, x, scope.assuming(open_with(fact.conclusion.args[0], x)).use(logic.witness(goal, x)))

    return first_of(through, context.facts_of("exists"))


def has_bound(context: Context, goal: Term) -> Theorem:
    """That some number is above the values on a set, or below them, because their sizes have a bound."""
    (function,) = goal.args
    every = function.args[0]
    need(function.data == REAL and every.op == "forall" and every.args[0].args[0].op == "implies")
    c, scope = context.fresh(REAL)
    every = open_with(function, c)
    x, _ = scope.fresh(every.args[0].data)
    guard, order = open_with(every.args[0], x).args
    need(order.op == "le" and c in order.args)
    value = order.args[order.args[0] == c]
    need(c not in value.free | guard.free)
    everywhere = throughout(context, bind(x, value), bind(x, guard), frozenset())
    limit = open_with(everywhere.conclusion.args[0], x).args[1].args[1]
    rule = logic.witness(goal, limit if order.args[1] == c else -limit)
    return logic.modus_ponens(rule, one_side(context, everywhere, left(rule)))


def integrable_by_size(context: Context, term: Term) -> Theorem:
    """For an extremum whose terms are below something integrable, and for a function of a sum of bounded terms."""
    is_extreme = not operators(term).isdisjoint(("sup", "inf"))
    need(term.sort.scalar and (is_extreme or (term.op in ("pow", "exp") and "sum" in operators(term))))
    known = size(context, term, frozenset())
    limit = right(known)
    need(not limit.random or (is_extreme and operators(limit).isdisjoint(("sup", "inf"))))
    return dominated(context, known)
