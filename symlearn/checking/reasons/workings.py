"""Having the kernel check the lines of an opened step, and recording them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from ...kernel import logic
from ...kernel.build import all_of, flattened, in_order, provided
from ...kernel.definedness import defined
from ...kernel.statement import Statement
from ...kernel.terms import Term, node
from ...kernel.theorem import Theorem
from ...provers.citing import trust
from ...provers.context import Context
from ...provers.derived_rules import Stuck, attempt, backwards, conjuncts, cut, follows
from ...records import Branch, Chain, Step, Wording
from ...status import Status
from ..allowance import giving_up_within
from ..inquiry import conclude, start
from ..scopes import discharged
from .grounds import Ground, MainLine, main_line
from .known import known_proofs
from .lettering import Lettering
from .wording import ascending

if TYPE_CHECKING:
    from .explanation import Explanation

_LINE_WORK = 2_000
Row = tuple[str, Term, Term, Wording]  # a relation, its sides, and the reason


@dataclass(frozen=True, eq=False)
class Setting:
    """A place in the opened step. Many steps open with no new proof, so its context is made only on demand."""

    _context: Callable[[], Context]  # without what the step shows, so that a proof in it has grounds of its own
    _shown: Callable[[], Theorem | None]  # what is to be opened there
    conditions: tuple[Term, ...] = ()
    proofs: dict[Term, Theorem] = field(default_factory=dict)  # of the lines that hold there

    @cached_property
    def context(self) -> Context:
        return self._context()

    @cached_property
    def shown(self) -> Theorem | None:
        return self._shown()

    def afresh(self) -> Setting:
        return Setting(lambda: self.context, lambda: None, self.conditions)

    def at(self, name: Term) -> Setting:
        return Setting(lambda: self.context, lambda: self.shown and logic.specialise(self.shown, name), self.conditions)

    def supposing(self, condition: Term) -> Setting:
        def shown() -> Theorem | None:
            return self.shown and logic.modus_ponens(self.shown, logic.assume(condition))

        return Setting(lambda: self.context.assuming(condition), shown, (*self.conditions, condition))


class Workings:
    """They have a context of their own, so as not to depend on what the step's search left behind."""

    def __init__(self, explanation: Explanation) -> None:
        self.explanation, self.statement = explanation, explanation.whole
        self.lettering = Lettering(self.statement)
        self.names: dict[Term, Wording] = {}  # for hypotheses that are called something
        self.whole = Setting(lambda: self._begun[0], lambda: self._begun[1])

    @cached_property
    def _begun(self) -> tuple[Context, Theorem]:
        """The context, which knows that the step's terms have values, and the step's claim at its outcome."""
        context, proof, claim = start(self.statement.assumptions), self.explanation.proof, self.statement.claim
        is_sure = proof.conclusion.op == "almost_surely" and claim.op != "almost_surely"
        parts = {part.conclusion: part for part in conjuncts(context.pointwise(proof) if is_sure else proof)}

        def assembled(formula: Term) -> Theorem:
            return parts.get(formula) or logic.conjoin(*map(assembled, formula.args))

        values = [part for formula, part in parts.items() if formula not in (*flattened(claim, "and"), *context.known)]
        return context.having(*values) if values else context, assembled(claim)

    @property
    def context(self) -> Context:
        return self.whole.context

    def normal(self, term: Term) -> Term:
        return self.context.normal(term)

    @cached_property
    def results(self) -> list[Theorem]:
        found = (attempt(self._instance, ground) for ground in self.explanation.main_line.grounds if ground.result)
        return [result for result in found if result]

    def _instance(self, ground: Ground) -> Theorem:
        """A result as the proof used it, if that was outside all sums and cases."""
        theorem, cuts = ground.root, self.explanation.main_line.cuts
        for pairs in ground.values:
            theorem = logic.instantiate(theorem, *pairs)
        if not theorem.conclusion.free <= set(self.statement.variables):
            raise Stuck
        for hypothesis in in_order(h for h in theorem.hypotheses if not self._is_allowed(h)):
            found = cuts.get(hypothesis)
            is_fit = found is not None and all(map(self._is_allowed, found.hypotheses))
            theorem = cut(theorem, found if found and is_fit else self.context.prove(hypothesis))
        return theorem

    def _is_allowed(self, hypothesis: Term) -> bool:
        return hypothesis in self.statement.assumptions or trust.is_trusted(hypothesis)

    def holds(self, setting: Setting, claim: Term, equations: Sequence[Term] = ()) -> bool:
        """Whether the kernel has the line. With the `equations` it is what was to be opened."""
        if setting is self.whole and ascending(self.statement.claim) == ascending(claim) and not equations:
            return True
        if claim not in setting.proofs and all(self.holds(setting, equation) for equation in equations):
            with giving_up_within(_LINE_WORK):
                if theorem := self._proof(setting, claim, [setting.proofs[equation] for equation in equations]):
                    setting.proofs[claim] = theorem
        return claim in setting.proofs

    def _proof(self, setting: Setting, claim: Term, equations: list[Theorem]) -> Theorem | None:
        known = [*filter(None, [setting.shown]), *equations]
        if stated := next((fact for fact in known if fact.conclusion == claim), None):
            return stated
        sides = in_order({side for fact in known for side in fact.conclusion.args if side.free and side.sort.scalar})
        if theorem := (attempt(follows, claim, *known, *sides) if equations else None) or setting.context.holds(claim):
            return theorem
        informed = setting.context.having(*self.results, *known)
        return informed.holds(claim) or informed.holds(claim, 1)

    def searched(self, setting: Setting, claim: Term, supposed: Sequence[Term] = ()) -> tuple[Setting, MainLine] | None:
        """A proof that does not lean on the step, and what it rests on."""
        self.names |= dict.fromkeys(supposed, ("the induction hypothesis",))
        with giving_up_within(_LINE_WORK):
            context = setting.context.having(*self.results) if self.results else setting.context
            if theorem := next(
                filter(None, (context.holds(claim, depth) for depth in range(2 + bool(supposed)))), None
            ):
                setting.proofs[claim] = theorem
                given = [*self.statement.given, *setting.conditions]
                return replace(setting, _shown=lambda: theorem), main_line(
                    theorem, given, known_proofs(self.explanation.cited)
                )
        return None

    def renamed(self, reason: Wording) -> Wording:
        """With its name for a hypothesis that has one."""
        named = [piece for piece in reason if isinstance(piece, Term) and piece in self.names]
        return self.names[named[0]] if named else reason

    def _step(self, setting: Setting, relation: str, side: Term, claim: Term, reason: Wording) -> Step:
        """Raises unless the kernel derives the line, and that its terms have values, from the step's hypotheses."""
        if setting is self.whole and claim == self.statement.claim:
            return self._recorded(relation, side, replace(self.explanation, why="", idle=(), told=reason))
        if not self.holds(setting, ordered := ascending(claim)):
            raise Stuck
        theorem = setting.proofs[ordered]
        theorem = theorem if ordered == claim else backwards(logic.unfold(claim), theorem)
        if setting.conditions:
            for whole in (condition for condition in setting.conditions if condition.op == "and"):
                theorem = cut(theorem, logic.conjoin(*map(logic.assume, whole.args)))
            theorem = discharged(theorem, all_of(setting.conditions))
        statement = Statement(theorem.conclusion, self.statement.given)
        value = defined(statement.claim)
        proof = conclude(self.context, statement, self.context.holds(value) or self.context.prove(value, 1), theorem)
        if not trust.derives(proof, statement.goal, self.statement.assumptions):
            raise Stuck
        said = replace(self.explanation, statement=statement, proof=proof, claim=theorem, why="", idle=(), told=reason)
        return self._recorded(relation, side, said)

    def _recorded(self, relation: str, side: Term, said: Explanation) -> Step:
        status = Status.FOLLOWS if trust.rests_on(said.proof) else Status.PROVED
        return Step(relation, side, said.statement, status, explanation=said)

    def _chain(self, setting: Setting, claim: Term, first: Term, steps: Sequence[Step]) -> Chain:
        statement = Statement(provided(all_of(setting.conditions), claim), self.statement.given)
        rests_on = trust.rests_on(self.explanation.proof)
        return Chain(statement, first, tuple(steps), Status.FOLLOWS if rests_on else Status.PROVED, (), rests_on)

    def chain(self, setting: Setting, claim: Term, rows: Sequence[Row]) -> Chain | None:
        def step(relation: str, left: Term, right: Term, reason: Wording) -> Step:
            line = right if relation == "holds" else node(relation, left, right)
            return self._step(setting, relation, right, line, reason)

        steps = [attempt(step, *row) for row in rows]
        checked = [each for each in steps if each]
        return self._chain(setting, claim, rows[0][1], checked) if len(checked) == len(steps) else None

    def argued(self, setting: Setting, claim: Term, branches: Sequence[Branch]) -> Chain:
        """The claim as one line, with these parts."""
        is_relation = claim.op in ("eq", "le", "lt", "ge", "gt")
        relation, (first, side) = (claim.op, claim.args) if is_relation else ("holds", (claim, claim))
        step = self._step(setting, relation, side, claim, ("as shown below",))
        return self._chain(setting, claim, first, [replace(step, branches=tuple(branches))])
