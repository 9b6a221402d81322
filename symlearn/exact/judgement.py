"""What a statement comes to at one instance."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache, partial

from ..kernel.binding import open_with
from ..kernel.definitions import bare
from ..kernel.spaces import on_the_reals
from ..kernel.statement import Statement
from ..kernel.terms import INT, Term, variable
from ..kernel.theorem import Theorem
from .families import over_parameter
from .instance import Instance, Law
from .machine import MAX_STEPS, Machine, Outcome, conjunction, outcomes
from .pointwise import below_every_risk
from .ranges import range_of, truths
from .sets import is_of_sequences_and_sets
from .signals import Bindings, Undecided, Undefined, Value, meter
from .specialising import cases, specialised

# Asked for a theorem with no hypotheses that concludes the statement's goal.
Prover = Callable[[Statement], Theorem | None]


class Ruling(Enum):
    INADMISSIBLE = auto()  # a hypothesis is false or has no value
    HOLDS = auto()
    FAILS = auto()
    UNDEFINED = auto()
    UNDECIDED = auto()


@dataclass(frozen=True)
class Judgement:
    ruling: Ruling
    admissible: bool = True  # whether the hypotheses are known to hold
    term: Term | None = None  # the part that is false, or the innermost term with no value
    bindings: Bindings = ()  # the values of that term's bound variables
    whole: Term | None = None  # the smallest term round one with no value that has no loose bound variable
    sides: tuple[Value, ...] = ()  # of a relation that is false
    rolls: tuple[tuple[Law, int, int], ...] = ()  # where a random part is false: each law read, its index and atom
    reason: str = ""  # why it is undecided


class Judge(Machine):
    """Evaluates hypotheses and claims. One that is false in one place and undefined in another is false."""

    last: tuple[Term, Bindings, Outcome]  # the latest part found false

    def __init__(self, instance: Instance, steps: int = MAX_STEPS, prove: Prover | None = None) -> None:
        super().__init__(instance, steps)
        self.prove = prove

    def rule_on(self, statement: Statement) -> Judgement:
        admissible, outer = False, meter.set(self.spend)
        try:
            admissible = conjunction(partial(self.admits, hypothesis) for hypothesis in statement.given)
            if not admissible:
                return Judgement(Ruling.INADMISSIBLE, admissible, *self.last[:2])
            if self.holds(statement.claim, ()):
                return Judgement(Ruling.HOLDS)
            term, bindings, outcome = self.last
            rolls = [(die.law, i, face) for (die, i), face in outcome.faces.items() if die.law and type(i) is int]
            return Judgement(Ruling.FAILS, admissible, term, bindings, None, self.sides(*self.last), tuple(rolls))
        except Undefined as error:
            ruling = Ruling.UNDEFINED if admissible else Ruling.INADMISSIBLE
            return Judgement(ruling, admissible, error.term, error.bindings, error.whole)
        except (Undecided, RecursionError) as error:
            return Judgement(Ruling.UNDECIDED, admissible, reason=str(error))
        finally:
            meter.reset(outer)

    def admits(self, hypothesis: Term) -> bool:
        """What cannot be evaluated, such as that a function is convex, may yet be proved of the instance's terms."""
        if self.prove and is_of_sequences_and_sets(whole := bare(hypothesis)):
            with suppress(Undecided):
                return self.vouches_for(whole)
        try:
            return self.holds(hypothesis, ())
        except Undecided:
            if self.prove is None or self.steps < 0:
                raise
        return conjunction(partial(self._admits_case, case) for case in cases(self, hypothesis))

    def _admits_case(self, case: Term) -> bool:
        try:
            return self.holds(case, ())
        except Undecided:
            if self.steps < 0:
                raise
        return self.vouches_for(case)

    def vouches_for(self, hypothesis: Term) -> bool:
        """True, or else undecided: a proof that is not found shows nothing."""
        wanted = Statement(specialised(self, hypothesis))
        theorem = self.prove and self.prove(wanted)
        if type(theorem) is not Theorem or theorem.hypotheses or theorem.conclusion != wanted.goal:
            raise Undecided("a hypothesis can be neither evaluated nor proved")
        return True

    def holds(self, formula: Term, bindings: Bindings) -> bool:
        """Almost surely. That commutes with ∧ and with ∀ over the integers, which keeps each part small."""
        op, args = formula.op, formula.args
        if op in ("named", "almost_surely"):
            return self.holds(args[0], bindings)
        if op == "and":
            return conjunction(partial(self.holds, part, bindings) for part in args)
        if op == "implies" and not args[0].random:
            applies = partial(self.value, args[0], bindings, self.nowhere)
            return not conjunction([applies, lambda: not self.holds(args[1], bindings)])
        if op == "forall" and (restated := over_parameter(self, formula)) is not None:
            return self.holds(restated, ())
        if op == "forall" and _splits(formula) and not below_every_risk(formula):
            listed = range_of(self, formula, bindings, self.nowhere)
            body = args[0].args[0]
            return conjunction(truths(self, args[0].data, lambda x: self.holds(body, (x, *bindings)), listed))
        if not formula.random:
            return self.holds_at(formula, bindings, self.nowhere)
        return conjunction(self._counted(formula, bindings, outcome) for outcome in outcomes())

    def _counted(self, formula: Term, bindings: Bindings, outcome: Outcome) -> partial[bool]:
        self.spend(2)
        return partial(self.holds_at, formula, bindings, outcome)

    def holds_at(self, formula: Term, bindings: Bindings, outcome: Outcome) -> bool:
        if self.value(formula, bindings, outcome):
            return True
        self.last = formula, bindings, outcome
        return False

    def sides(self, formula: Term, bindings: Bindings, outcome: Outcome) -> tuple[Value, ...]:
        if formula.op not in ("eq", "ne", "lt", "le", "gt", "ge"):
            return ()
        return tuple([self.value(side, bindings, outcome) for side in formula.args])


def _splits(quantifier: Term) -> bool:
    body = quantifier.args[0].args[0]
    fixed_range = not (body.args[0] if body.op == "implies" else body).random
    return fixed_range or (quantifier.args[0].data == INT and body.op != "implies")


@lru_cache(maxsize=256)
def exposed(statement: Statement) -> Statement:
    """The statement with the claim's leading ∀s over other sorts than the integers made free variables.

    An instance gives these values too, and each space is the real line. Where the result fails, so does the statement.
    """
    statement = on_the_reals(statement)
    taken = {name.data[0] for name in statement.variables}

    def expose(claim: Term) -> Term:
        if claim.op == "forall" and claim.args[0].data != INT:
            name = claim.args[0].hint.lstrip("#0123456789") or "x"
            while name in taken:
                name += "'"
            taken.add(name)
            return expose(open_with(claim.args[0], variable(name, claim.args[0].data)))
        if claim.op == "named":
            return expose(claim.args[0])
        if claim.op in ("and", "almost_surely"):
            return claim.with_args(*map(expose, claim.args))
        return claim.args[0] >> expose(claim.args[1]) if claim.op == "implies" else claim

    return Statement(expose(statement.claim), statement.given)


def judge(
    statement: Statement, instance: Instance, *, prove: Prover | None = None, steps: int = MAX_STEPS
) -> Judgement:
    """Whether the hypotheses hold at the instance, and if so whether the claim does."""
    return Judge(instance, steps, prove).rule_on(statement)
