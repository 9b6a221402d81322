"""Cases, choices, witnesses, "let" and "suppose". Each gives facts, from which its step is then proved as any other."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce

from ..kernel import logic
from ..kernel.binding import bind, open_with
from ..kernel.build import FALSE, TRUE, all_of, any_of, surely
from ..kernel.definitions import definition
from ..kernel.errors import CaptureError, RuleError
from ..kernel.terms import Term, node, variable
from ..kernel.theorem import Theorem
from ..provers.citing.matching import oriented
from ..provers.derived_rules import attempt, backwards, chain, follows, reflexive, right
from ..records import Branch
from ..render.text import text
from .branches import Argument, Unfit, own_conditions, require_new, side_condition, variables_for
from .induction import by_induction
from .lines import Inner, Method, Script
from .methods import Cases, Choose, Induction, Let, Suppose, Witness
from .scopes import Scope, discharged, separated
from .sources import value_for

_CONNECTIVES = ("forall", "exists", "implies", "not", "and", "or")


def facts_from(argument: Argument, scope: Scope, goal: Term, method: Method) -> Sequence[Theorem]:
    """What the method shows. Nothing, if one of its parts fails."""
    ways: dict[type, Callable[..., Sequence[Theorem]]]
    ways = {Induction: by_induction, Cases: _cases, Choose: _choose, Witness: _witness, Let: _let, Suppose: _suppose}
    try:
        return ways[type(method)](argument, scope, goal, method)
    except RuleError as error:
        raise Unfit("each part is proved, but they could not be joined") from error


def _unfolded(formula: Term) -> Theorem:
    """formula = what it abbreviates, as far as its first connective or quantifier."""
    equation = reflexive(formula)
    while right(equation).op not in _CONNECTIVES and definition(right(equation)) is not None:
        equation = chain(equation, logic.unfold(right(equation)))
    return equation


def _is_at_outcome(scope: Scope, goal: Term) -> bool:
    """A claim that is not random does not see the outcome. For it, a random condition holds almost surely."""
    return goal.random or bool(scope.guards)


def _cases(argument: Argument, scope: Scope, goal: Term, method: Cases) -> Sequence[Theorem]:
    at_outcome, formulas, proofs = _is_at_outcome(scope, goal), list[Term](), []
    for number, (written, proof) in enumerate(method.cases, 1):
        own = own_conditions(scope, proof) if written is None else [scope.translator.condition(written)]
        if not own and (number == 1 or number < len(method.cases)):
            raise Unfit(f"case {number} has no condition: write it as the `given` of that case's chain")
        conditions = separated(own or [~any_of(formulas)])
        formulas.append(all_of(conditions if at_outcome else map(surely, conditions)))
        branch = Branch("case" if own else "otherwise", f"case {number}", conditions=(formulas[-1],))
        proofs.append(argument.prove(scope.supposing(conditions, at_outcome=at_outcome), goal, proof, branch))
    note = f"No case covers {text(_left_out(formulas))}"
    if any(part.op == "almost_surely" for part in separated(formulas)):
        note += ". The claim is not about one outcome, so each case holds almost surely: split a mean by indicators"
    cover = argument.prove(
        _with_signs(scope, formulas), any_of(formulas), None, Branch("cover", "the list of cases"), note=note
    )
    if cover is None or None in proofs:
        return []

    def joined(parts: Sequence[Theorem]) -> Theorem:
        claim = parts[0].conclusion
        return follows(claim, cover.claim, *map(discharged, parts, formulas), claim, *separated(formulas))

    return [joined(parts) for parts in zip(*filter(None, proofs), strict=True)]


def _with_signs(scope: Scope, cases: Sequence[Term]) -> Scope:
    """Where V > 0 and V = 0 are the cases, what is wanted is V ≥ 0. The provers would first try to show V > 0."""
    if scope.context.holds(any_of(cases)):
        return scope
    orders = [oriented(case) for case in cases if case.op in ("lt", "gt")]
    return scope.knowing(filter(None, (side_condition(scope.context, node("le", *order.args), 1) for order in orders)))


def _left_out(cases: Sequence[Term]) -> Term:
    """Where no case holds. Two bounds that meet are given as an equation."""
    left: list[Term] = []
    for condition in map(_opposite, cases):
        converse = node("le", *oriented(condition).args[::-1]) if condition.op in ("le", "ge") else None
        if (other := next((x for x in left if oriented(x) == converse), None)) is None:
            left.append(condition)
        else:
            left[left.index(other)] = node("eq", *other.args)
    return all_of(left)


def _opposite(condition: Term) -> Term:
    opposites = {"le": "gt", "lt": "ge", "ge": "lt", "gt": "le", "eq": "ne", "ne": "eq"}
    return node(opposites[condition.op], *condition.args) if condition.op in opposites else ~condition


def _choose(argument: Argument, scope: Scope, goal: Term, method: Choose) -> Sequence[Theorem]:
    written = [scope.translator.condition(condition) for condition in method.conditions]
    names = variables_for(scope, method.variables, method.then, *written)
    require_new(scope, names, goal)
    declared = [h for h in scope.translator.implicit(*names) if not h.free.isdisjoint(names)]
    conditions, at_outcome = separated([*declared, *written]), _is_at_outcome(scope, goal)
    stages = [all_of(conditions if at_outcome else map(surely, conditions))]
    for name in reversed(names):
        stages.append(node("exists", bind(name, stages[-1])))
    letters = ", ".join(map(text, names))
    is_fixed = not at_outcome and any(condition.random for condition in conditions)
    note = f"The claim is not about one outcome, so {letters} cannot depend on the outcome" * is_fixed
    exists = argument.prove(scope, stages[-1], method.exists, Branch("exists", f"the choice of {letters}"), note=note)
    inner = scope.supposing(conditions, at_outcome=at_outcome)
    branch = Branch("choose", f"what follows the choice of {letters}", tuple(names), conditions=(stages[0],))
    shown = argument.prove(inner, goal, method.then, branch)
    if exists is None or shown is None:
        return []

    def without_names(theorem: Theorem) -> Theorem:
        is_tied = any(h.random and h not in inner.guards and not h.free.isdisjoint(names) for h in theorem.hypotheses)
        sure = inner.context.almost_surely(theorem) if is_tied else theorem
        sure = logic.modus_ponens(discharged(sure, stages[0]), logic.assume(stages[0]))
        for name, stage in zip(reversed(names), stages[1:], strict=True):
            sure = logic.choose(exists.claim if stage == stages[-1] else logic.assume(stage), name, sure)
        return scope.context.pointwise(sure) if is_tied else sure

    return [without_names(theorem) for theorem in shown]


def _witness(argument: Argument, scope: Scope, goal: Term, method: Witness) -> Sequence[Theorem]:
    names, values = list[Term](), list[Term]()

    def enough(formula: Term, written: Sequence[object]) -> Theorem:
        """What is left to show → the formula."""
        if not written:
            return logic.discharge(logic.assume(formula), formula)
        meaning = right(equation := _unfolded(formula))
        parts = list(meaning.args) if meaning.op == "and" else []
        nested = next((part for part in parts if right(_unfolded(part)).op == "exists"), None)
        if nested is not None:
            inner = enough(nested, written)
            rest = [inner.conclusion.args[0] if part == nested else part for part in parts]
            return follows(node("and", *rest) >> formula, inner, equation, formula, *parts, *rest)
        if meaning.op != "exists":
            raise Unfit(f"a witness proves that something exists, and {text(formula)} does not say so")
        values.append(value := value_for(meaning.args[0].data, written[0], scope.translator))
        names.append(variable(meaning.args[0].hint or "x", meaning.args[0].data))
        if not value.sort.fits(meaning.args[0].data):
            raise Unfit(f"the witness must be a {meaning.args[0].data}, and {text(value)} is a {value.sort}")
        try:
            instance = logic.witness(meaning, value)
        except CaptureError:
            raise Unfit(f"the witness {text(value)} is random, and the claim needs one that is not") from None
        inner = enough(instance.conclusion.args[0], written[1:])
        assumed = logic.assume(inner.conclusion.args[0])
        found = backwards(equation, logic.modus_ponens(instance, logic.modus_ponens(inner, assumed)))
        return logic.discharge(found, assumed.conclusion)

    implication = enough(goal, method.values)
    branch = Branch("witness", "the proof for the witness", tuple(names), tuple(values))
    shown = argument.prove(scope, implication.conclusion.args[0], method.then, branch)
    return [logic.modus_ponens(implication, shown.claim)] if shown else []


def _let(argument: Argument, scope: Scope, goal: Term, method: Let) -> Sequence[Theorem]:
    names = variables_for(scope, method.variables, method.then)
    require_new(scope, names, goal)
    if right(_unfolded(goal)).op != "forall":
        return _in_general(argument, scope, names, method.then)
    conditions: list[Term] = []

    def opened(inner: Scope, formula: Term, left: Sequence[Term]) -> Sequence[Theorem]:
        if not left:
            branch = Branch("let", _arbitrary(names), tuple(names), conditions=tuple(conditions))
            return argument.prove(inner, formula, method.then, branch) or []
        meaning, name = right(equation := _unfolded(formula)), left[0]
        if meaning.op != "forall" or meaning.args[0].data != name.sort:
            raise Unfit(f"{text(name)} is a {name.sort}, and {text(formula)} is not a claim about each of those")
        body = open_with(meaning.args[0], name)
        guard, claim = body.args if body.op == "implies" else (TRUE, body)
        conditions.extend(separated([guard]))
        found = opened(inner.supposing([guard], at_outcome=True), claim, left[1:])
        general = [_for_all(inner, theorem, name, guard) for theorem in found]
        return [*general[:-1], backwards(equation, general[-1])] if found else []

    return opened(scope, goal, names)


def _arbitrary(names: Sequence[Term]) -> str:
    return f"the proof for each {', '.join(map(text, names))}"


def _in_general(argument: Argument, scope: Scope, names: Sequence[Term], proof: Inner) -> Sequence[Theorem]:
    """What the chain shows, for all values that meet its own conditions."""
    if not isinstance(proof, Script):
        raise Unfit("the claim does not begin with ForAll, so Let needs a chain that says what holds of each value")
    conditions = separated(h for h in own_conditions(scope, proof) if not h.free.isdisjoint(names))
    at_outcome = replace(proof, scope=scope).statement.claim.random
    inner = scope.supposing(conditions, at_outcome=at_outcome)
    conditions = conditions if at_outcome else [*map(surely, conditions)]
    branch = Branch("let", _arbitrary(names), tuple(names), conditions=tuple(conditions))
    shown = argument.prove(inner, None, proof, branch)

    def closed(theorem: Theorem, place: int) -> Theorem:
        own = [h for h in conditions if names[place] in h.free and h.free.isdisjoint(names[place + 1 :])]
        return _for_all(scope, theorem, names[place], all_of(own))

    parts = [theorem for theorem in shown or () if theorem.conclusion != TRUE]
    return [reduce(closed, reversed(range(len(names))), theorem) for theorem in parts]


def _for_all(scope: Scope, theorem: Theorem, name: Term, guard: Term) -> Theorem:
    if general := attempt(scope.context.for_all, theorem if guard == TRUE else discharged(theorem, guard), name):
        return general
    raise Unfit(f"the claim holds almost surely for each {text(name)}, but was not shown to hold for all at once")


def _suppose(argument: Argument, scope: Scope, goal: Term, method: Suppose) -> Sequence[Theorem]:
    meaning = right(equation := _unfolded(goal))
    if meaning.op not in ("implies", "not"):
        raise Unfit(f"Suppose proves an implication or a denial, and {text(goal)} is neither")
    condition, claim = meaning.args if meaning.op == "implies" else (meaning.args[0], FALSE)
    role = "suppose" if meaning.op == "implies" else "contradiction"
    branch = Branch(role, "what follows the supposition", conditions=(condition,))
    shown = argument.prove(scope.supposing([condition], at_outcome=True), claim, method.then, branch)
    if shown is None:
        return []
    has_value, implication = (discharged(theorem, condition) for theorem in shown)
    return [has_value, backwards(equation, follows(meaning, implication, condition))]
