"""Claims about sets that need only logic: who is in which, under any nest of quantifiers.

To arithmetic a quantified formula is an atom. So each one that says "for some" gets a name for its witness, each that
says "for all" is given instances, round by round, and equal arguments are said to give equal values.
"""

from collections.abc import Iterator
from functools import lru_cache, partial, reduce
from itertools import combinations

from ...kernel import logic
from ...kernel.arithmetic import Unproved, arithmetic, expansion
from ...kernel.binding import bind, fresh, lam, open_with
from ...kernel.build import FALSE, any_of, eq, in_order
from ...kernel.definitions import definition, plain
from ...kernel.polynomials import normal_form
from ...kernel.signature import ORDERS
from ...kernel.terms import BOOL, INT, Term, node, num
from ...kernel.theorem import Theorem
from ...theories.sets import extensionality
from ..algebra import CONNECTIVES, PIECEWISE, is_comparison
from ..context import Context
from ..derived_rules import Stuck, attempt, backwards, by_cases, congruence, follows, forwards, need, reflexive, right
from .enumerations import Enumeration, enumerated
from .extension import at_point
from .listing import conditions, ends_of, whole_of, with_witness

MAX_ROUNDS, MAX_LEMMAS = 6, 600
MAX_RANGE, MAX_BASE = 8, 4  # integers that are all tried, and those of which all subsets are
_QUANTIFIERS = ("forall", "exists")
_LOGICAL = {*CONNECTIVES, *PIECEWISE, *ORDERS, *_QUANTIFIERS, "eq", "ne", "add", "mul", "num"}
_LOGICAL |= {"var", "bound", "lambda", "apply", "card"}

Origin = frozenset[Term]  # the quantified formulas whose instances led to a term


def _parts(formula: Term) -> Iterator[Term]:
    """A cardinality is just a number."""
    return plain(formula).subterms(lambda part: part.op != "card")


@lru_cache(maxsize=4096)
def _is_logical(formula: Term) -> bool:
    return all(part.op in _LOGICAL for part in _parts(formula))


@lru_cache(maxsize=4096)
def _has_membership(formula: Term) -> bool:
    return any(part.op == "apply" and part.sort == BOOL for part in _parts(formula))


def _if_any(quantified: Term, x: Term) -> Term:
    """That x is a witness, or a counterexample, if there is one at all."""
    body = open_with(quantified.args[0], x)
    return quantified >> body if quantified.op == "exists" else body >> quantified


def _some_witness(quantified: Term) -> Theorem:
    x = fresh(quantified.args[0].data)
    goal = node("exists", bind(x, _if_any(quantified, x)))

    def at(y: Term, fact: Theorem) -> Theorem:
        return follows(goal, fact, logic.witness(goal, y))

    if quantified.op == "exists":
        return by_cases(quantified, lambda c: with_witness(c, at) if c.conclusion == quantified else at(x, c))
    otherwise = logic.assume(~goal)
    always = logic.generalise(follows(open_with(quantified.args[0], x), otherwise, logic.witness(goal, x)), x)
    return logic.cases(goal, logic.assume(goal), at(x, always))


def _integers(x: Term, guard: Term, most: int) -> list[Term] | None:
    """Each integer that the guard allows, if they are few."""
    ends = [normal_form(end) for end in ends_of(x, guard) or ()]
    if not ends or any(end.op != "num" for end in ends) or ends[1].data - ends[0].data >= most:
        return None
    return [num(k) for k in range(int(ends[0].data), int(ends[1].data) + 1)]


def _is_one_of(members: tuple[Term, ...], x: Term) -> Term:
    return any_of(eq(x, member) for member in members)


def _all_values(x: Term, guard: Term) -> list[Term] | None:
    """The members of a short range, or its subsets."""
    wholes = (whole for part in conditions(guard) if (whole := whole_of(x, part)) is not None)
    if (whole := next(wholes, None)) is None:
        return _integers(x, guard, MAX_RANGE)
    if (base := _integers(i := fresh(whole.data), open_with(whole, i), MAX_BASE)) is None:
        return None
    subsets = (some for size in range(len(base) + 1) for some in combinations(base, size))
    return [lam(INT, partial(_is_one_of, some), "i") for some in subsets]


def _is_over_functions(term: Term) -> bool:
    return term.op in _QUANTIFIERS and term.args[0].data.kind == "function"


def _shortened(term: Term) -> Term:
    """f, for x ↦ f(x)."""
    body = term.args[0] if term.op == "lambda" else term
    is_call = body is not term and body.op == "apply" and body.args[1].op == "bound" and not body.args[0].loose
    return body.args[0] if is_call else term


class _Saturation:
    """Unless `deep`, a quantifier over functions stays an atom if it stands inside another."""

    def __init__(self, *, deep: bool) -> None:
        self.deep, self.stopped_short = deep, False
        self.lemmas: list[Theorem] = []
        self.witnesses: list[tuple[Term, Term]] = []  # a quantified formula, and the name that it was given
        self.general: dict[Term, Origin] = {}
        self.at_hand: dict[Term, Origin] = {}
        self.arguments: dict[Term, dict[Term, None]] = {}  # of each function
        self._seen: set[tuple[Term, object]] = set()

    def _is_new(self, term: Term, way: object) -> bool:
        is_new = (term, way) not in self._seen
        self._seen.add((term, way))
        return is_new

    def add(self, lemma: Theorem, part: Term, truth: bool, origin: Origin) -> None:
        """A lemma that brings in this part, which may help by having this truth value."""
        self.lemmas.append(lemma)
        self.visit(part, truth, origin)

    def note(self, term: Term, origin: Origin) -> None:
        """The arguments of a notion or a function may serve as instances."""
        for argument in term.args[1:] if term.op in ("named", "apply") else ():
            self.at_hand.setdefault(_shortened(argument), origin)

    def visit(self, term: Term, truth: bool, origin: Origin = frozenset()) -> None:
        if not self._is_new(term, truth):
            return
        self.note(term, origin)
        if term.op in ("and", "or", "not", "implies"):
            for place, part in enumerate(term.args):
                self.visit(part, truth != (place == 0 and term.op in ("not", "implies")), origin)
        elif not self.deep and _is_over_functions(term) and any(map(_is_over_functions, origin)):
            self.stopped_short = True
        elif term.op in _QUANTIFIERS and truth == (term.op == "forall"):
            self.general[term] = origin
        elif term.op in _QUANTIFIERS:
            self.witnesses.append((term, x := fresh(term.args[0].data)))
            self.at_hand[x] = origin
            self.add(logic.assume(_if_any(term, x)), open_with(term.args[0], x), truth, origin | {term})
        elif term.op == "eq" and term.args[0].sort.kind == "function":
            self._pointwise(term, truth, origin)
        elif (meaning := definition(term)) is not None:
            self.visit(meaning, truth, origin)
        elif term.op == "var":
            self.at_hand.setdefault(term, origin)
        elif term.op != "lambda":
            if term.op == "apply":
                self.arguments.setdefault(term.args[0], {})[term.args[1]] = None
            for part in term.args:
                self.visit(part, True, origin)
                self.visit(part, False, origin)

    def _pointwise(self, equation: Term, truth: bool, origin: Origin) -> None:
        if equation.args[0] == equation.args[1]:
            self.lemmas.append(reflexive(equation.args[0]))
        elif truth:
            x = fresh(equation.args[0].sort.parts[0])
            everywhere = logic.generalise(at_point(logic.assume(equation), x), x)
            self.add(logic.discharge(everywhere, equation), everywhere.conclusion, True, origin)
        elif (rule := extensionality(equation)).conclusion.op == "implies":
            self.add(rule, rule.conclusion.args[0], False, origin)

    def _values(self, general: Term) -> Iterator[Term]:
        """Those at which the functions that read the variable are known; if none reads it, any at hand."""
        x = fresh(general.args[0].data)
        body = plain(open_with(general.args[0], x))
        guard = body.args[0] if body.op == "implies" else body
        if (every := _all_values(x, guard)) is not None:
            yield from every
            return
        yield from ends_of(x, guard) or ()
        calls = (part for part in body.subterms() if part.op == "apply" and part.args[1] == x)
        readers = [call.args[0] for call in calls if not call.loose]
        for function in readers:
            yield from self.arguments.get(function, ())
        if not readers:
            if not any(term.sort.fits(x.sort) for term in self.at_hand):
                self.at_hand[x] = frozenset()
            yield from (term for term, origin in self.at_hand.items() if general not in origin)

    def instantiate(self) -> None:
        found = [(general, value) for general in self.general for value in self._values(general)]
        for formula, value in found:
            if value.sort.fits(formula.args[0].data) and self._is_new(formula, value):
                if formula.op == "forall":
                    lemma = logic.discharge(logic.specialise(logic.assume(formula), value), formula)
                else:
                    lemma = logic.witness(formula, value)
                origin = self.general[formula] | self.at_hand.get(value, frozenset()) | {formula}
                self.add(lemma, open_with(formula.args[0], value), formula.op == "forall", origin)
                need(len(self.lemmas) < MAX_LEMMAS)

    def congruences(self) -> None:
        pairs = [(f, a, b) for f, arguments in self.arguments.items() for a, b in combinations(in_order(arguments), 2)]
        for function, a, b in pairs:
            calls = node("apply", function, a), node("apply", function, b)
            if not a.op == b.op == "num" and not _are_both_letters(a, b) and self._is_new(*calls):
                self.add(congruence(*calls), eq(a, b), False, frozenset())
                need(len(self.lemmas) < MAX_LEMMAS)

    def without_witnesses(self, theorem: Theorem) -> Theorem:
        def forget(so_far: Theorem, witness: tuple[Term, Term]) -> Theorem:
            return logic.choose(_some_witness(witness[0]), witness[1], so_far)

        return reduce(forget, self.witnesses[::-1], theorem)


def _are_both_letters(a: Term, b: Term) -> bool:
    """Two functions that are only named are seldom equal, and asking is dear."""
    return a.op == b.op == "var" and a.sort.kind == "function"


def _is_restated(fact: Term) -> bool:
    """Whether the context has it in another form too."""
    return fact.args[0].op in _QUANTIFIERS if fact.op == "not" else fact.op == "named"


def is_about_members(context: Context, goal: Term) -> bool:
    about = context.known if goal == FALSE else (goal,)
    return not is_comparison(goal) and _is_logical(goal) and any(map(_has_membership, about))


def _tidied(formula: Term) -> Theorem:
    """With d for d − 1 + 1 and the like, so that formulas which say the same are one atom."""
    sums = (part for part in formula.subterms() if part.op == "add" and part.sort == INT and not part.loose)
    return logic.rewrite(formula, *map(expansion, sums))


def _lists_asked_for(context: Context, goal: Term) -> list[Enumeration]:
    """If the goal is that there is a sequence: lists of the sets of such things that it counts."""
    if goal.op != "exists" or (sort := goal.args[0].data).kind != "function" or sort.parts[0] != INT:
        return []
    counted = (part.args[0] for part in goal.subterms() if part.op == "card" and not part.loose)
    found = (context.holds(node("finite", member)) for member in counted if member.data == sort.parts[1])
    return [enumerated(finite) for finite in found if finite]


def by_instances(context: Context, goal: Term) -> Theorem:
    for whole in _lists_asked_for(context, goal):
        witness = logic.witness(goal, whole.items)
        for said in (logic.conjunct(whole.said, 0), whole.said):  # that the list has each member is often enough
            if shown := attempt(by_instances, context.having(said), witness.conclusion.args[0]):
                return whole.forget(logic.modus_ponens(witness, shown))
    facts = [forwards(_tidied(fact.conclusion), fact) for fact in context.facts if _is_logical(fact.conclusion)]
    same, shallow = _tidied(goal), _Saturation(deep=False)
    found = attempt(_by_saturation, shallow, right(same), facts)
    need(found or shallow.stopped_short)
    return backwards(same, found or _by_saturation(_Saturation(deep=True), right(same), facts))


def _by_saturation(state: _Saturation, goal: Term, facts: list[Theorem]) -> Theorem:
    for fact in facts:
        state.note(fact.conclusion, frozenset())
    facts = [fact for fact in facts if not _is_restated(fact.conclusion)]
    for formula, truth in [(goal, False), *((fact.conclusion, True) for fact in facts)]:
        state.visit(formula, truth)
    for done in range(MAX_ROUNDS):
        count = len(state.lemmas)
        state.instantiate()
        state.congruences()
        need(not done or len(state.lemmas) > count)
        for effort in (1, 2):
            try:
                return state.without_witnesses(arithmetic(goal, "linearise", effort, *facts, *state.lemmas))
            except Unproved as failure:
                if failure.satisfiable:
                    break
    raise Stuck
