"""Using that each function of a family, such as a loss at each example, is convex or Lipschitz."""

from collections.abc import Iterator

from ...kernel import logic
from ...kernel.binding import apply, open_with, transform, unnamed
from ...kernel.build import magnitude
from ...kernel.terms import REAL, Term, node
from ...kernel.theorem import Theorem
from ...language.roles import standard_use
from ..algebra import opaque, whole_subterms
from ..citing.names import same
from ..context import Context
from ..derived_rules import backwards, first_of, follows, forwards, instantiate, need, right
from ..knowledge import facts_about
from ..scalars.decide import decide

_NOTIONS = ("convex", "strongly_convex", "lipschitz")


def _stated(context: Context, about: Term, *notions: str) -> Iterator[tuple[Theorem, tuple[Term, ...]]]:
    """Each instance of a fact that a function in the term has such a property, and the arguments of that notion."""
    for fact in facts_about(context, "named", about):
        uses = filter(None, (standard_use(fact.conclusion, notion) for notion in notions))
        yield from ((fact, tuple(map(unnamed, use))) for use in uses)


def _call(term: Term) -> list[Term]:
    """The function and the arguments of f(a)(b)…"""
    return [*_call(term.args[0]), term.args[1]] if term.op == "apply" else [term]


def _argument(term: Term, function: Term) -> Term | None:
    """t, if the term is f(…, t, …) and the function is t ↦ f(…, t, …)."""
    call, pattern = _call(term), _call(function.args[0])
    differing = [(ours, own) for ours, own in zip(call, pattern, strict=False) if ours != own or own.loose]
    return differing[0][0] if len(call) == len(pattern) and len(differing) == 1 else None


def _with_name(formula: Term, function: Term, name: Term) -> Term:
    def named(part: Term, *_: object) -> Term | None:
        argument = _argument(part, function)
        return None if argument is None else node("apply", name, argument)

    return transform(formula, named)


def _is_section(function: Term) -> bool:
    """Whether it is a function of several arguments, with all but one held fixed."""
    call = _call(function.args[0]) if function.op == "lambda" and not function.random else []
    return len(call) > 2 and [part.op for part in call if part.loose] == ["bound"]


def _points(goal: Term, function: Term) -> int:
    """At how many the goal reads the function."""
    return sum(_argument(part, function) is not None for part in set(whole_subterms(goal)))


def by_sections(context: Context, goal: Term) -> Theorem:
    """Prove a goal in normal form by arithmetic, for any functions of one argument that have those properties."""
    stated = ((fact, use[0]) for fact, use in _stated(context, goal, *_NOTIONS))
    found = [(fact, function) for fact, function in stated if _is_section(function) and _points(goal, function) > 1]
    need(found)
    facts = logic.conjoin(*(forwards(same(fact.conclusion, unnamed(fact.conclusion)), fact) for fact, _ in found))
    general, scope, functions = facts.conclusion >> goal, context, {}
    for function in dict.fromkeys(function for _, function in found):
        name, scope = scope.fresh(function.sort)
        general, functions[name] = _with_name(general, function, name), function
    properties, claim = general.args
    inner = scope.assuming(properties)
    normal = inner.simplify(claim)
    theorem = logic.discharge(backwards(normal, decide(inner, right(normal))), properties)
    return logic.modus_ponens(instantiate(theorem, functions), facts)


def continuous_if_lipschitz(context: Context, goal: Term) -> Theorem:
    """A function that is L-Lipschitz moves by less than ε within ε/(|L| + 1) of the point."""
    function, point = goal.args
    meaning = logic.unfold(goal)
    eps, scope = context.fresh(REAL)
    positive, somewhere = open_with(right(meaning).args[0], eps).args

    def with_slope(slope: Term) -> Theorem:
        witness = logic.witness(somewhere, eps / (node("abs", slope) + 1))
        small, everywhere = witness.conclusion.args[0].args
        y, inner = scope.fresh(function.data)
        change, distance = magnitude(apply(function, y) - apply(function, point)), magnitude(y - point)
        facts = inner.prove(change <= slope * distance, 1), inner.prove(distance >= 0), logic.assume(positive)
        close = follows(open_with(everywhere.args[0], y), *facts, change, distance, *opaque(slope))
        both = logic.conjoin(follows(small, facts[-1], *opaque(slope)), inner.for_all(close, y))
        return backwards(meaning, scope.for_all(logic.modus_ponens(witness, both), eps, [positive]))

    uses = (use for _, use in _stated(context, unnamed(apply(function, point)), "lipschitz"))
    return first_of(with_slope, dict.fromkeys(slope for stated, slope in uses if stated == unnamed(function)))
