"""The forms in which a context keeps its facts."""

from ..kernel import logic
from ..kernel.binding import bind, fresh, open_with
from ..kernel.build import all_of
from ..kernel.definitions import definition
from ..kernel.terms import INT, Term, node
from ..kernel.theorem import Theorem
from ..theories.laws import looks_like_law
from .algebra import operands
from .derived_rules import follows, forwards, need

_ABBREVIATIONS = ("named", "ge", "gt", "ne", "orthogonal", "symmetric", "apply")


def is_folded(formula: Term) -> bool:
    """Whether it says that something has a named law with infinitely many values. Such a fact keeps its name."""
    return looks_like_law(formula) and operands(formula.args[0], "and")[-1].op == "forall"


def restated(fact: Theorem) -> Theorem:
    """The fact one step nearer to the form that the provers look for. Stuck if it is there."""
    claim = fact.conclusion
    need(not is_folded(claim))
    if claim.op == "apply" and claim.args[1].op == "named" and definition(claim) is None:
        return forwards(logic.rewrite(claim, logic.unfold(claim.args[1])), fact)
    if claim.op in _ABBREVIATIONS:
        return forwards(logic.unfold(claim), fact)
    if claim.op == "eq":
        named = [side for side in claim.args if side.op in ("named", "apply") and _names_a_variable(side)]
        need(named)
        return forwards(logic.rewrite(claim, *map(logic.unfold, named)), fact)
    need(claim.op == "not")
    (denied,) = claim.args
    if denied.op == "exists":
        return _never(fact)
    if denied.op == "forall":
        return _somewhere_not(fact)
    need(denied.op == "not")
    return follows(denied.args[0], fact, denied.args[0])


def _names_a_variable(term: Term) -> bool:
    meaning = definition(term)
    return meaning is not None and (meaning.args[0] if term.op == meaning.op == "apply" else meaning).op == "var"


def _never(denial: Theorem) -> Theorem:
    """∀x. φ → ¬ψ, from ¬∃x. φ ∧ ψ."""
    (existence,) = denial.conclusion.args
    x = fresh(existence.args[0].data)
    body = open_with(existence.args[0], x)
    *guards, last = operands(body, "and")
    ranged = len(guards) > 2 and guards[0].op == guards[1].op == "le"
    guard, rest = (guards[:2], all_of([*guards[2:], last])) if ranged else (guards, last)
    claim = all_of(guard) >> ~rest if guard else node("not", rest)
    return logic.generalise(follows(claim, denial, logic.witness(existence, x), *guards, last), x)


def _somewhere_not(denial: Theorem) -> Theorem:
    """∃x. φ ∧ ¬ψ, from ¬∀x. φ → ψ."""
    (always,) = denial.conclusion.args
    x = fresh(always.args[0].data)
    body = open_with(always.args[0], x)
    *guards, last = body.args if body.op == "implies" else (body,)
    existence = node("exists", bind(x, all_of([*guards, ~last]), always.args[0].hint))
    otherwise = logic.generalise(follows(body, logic.assume(~existence), logic.witness(existence, x), last), x)
    return follows(existence, denial, logic.discharge(otherwise, ~existence))


def defines(formula: Term) -> tuple[Term, Term] | None:
    """What the formula eliminates, and its value: a variable, or a function's value that is a conditional mean."""
    if formula.op != "eq":
        return None
    for name, value in (formula.args, formula.args[::-1]):
        if name.op == "apply" and value.op == "cond" and name.random and name.args[0].free.isdisjoint(value.free):
            return name, value
        usable = name.op == "var" and name not in value.free and value.sort.fits(name.sort)
        if usable and (name.random or not value.random) and name.sort.kind not in ("bool", "tuple"):
            return name, value
    return None


def defined_sequence(formula: Term) -> Term | None:
    """Y, if the formula says ∀i. Y(i) = something else, perhaps only in a range."""
    body = formula.args[0].args[0]
    body = body.args[1] if body.op == "implies" else body
    if formula.args[0].data != INT or body.op != "eq" or body.args[0].op != "apply":
        return None
    name, index = body.args[0].args
    return name if name.op == "var" and index.op == "bound" and name not in body.args[1].free else None
