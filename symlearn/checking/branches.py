"""The parts of an argument, each checked as a chain in a scope of its own."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from ..kernel.build import in_order, surely
from ..kernel.terms import Term
from ..kernel.theorem import Theorem
from ..language.symbols import name_of
from ..records import Branch
from ..render.text import text
from ..status import Status
from .allowance import giving_up_within
from .decision import Decision
from .lines import Inner, Line, Method, Script
from .scopes import Scope, Shown
from .sources import Instance

if TYPE_CHECKING:
    from ..provers.context import Context
    from .chains import Checked

_SIDE_WORK = 20_000


class Unfit(Exception):
    """The argument does not have the shape that its claim needs. The message says why."""


@dataclass
class Argument:
    """One argument while it is checked."""

    check: Callable[[Script], Checked]
    using: tuple[Instance, ...]  # what its step cites, which serves the parts that have no chain
    branches: list[Branch] = field(default_factory=list)
    failures: list[Decision] = field(default_factory=list)
    used: list[object] = field(default_factory=list)

    def prove(self, scope: Scope, goal: Term | None, proof: Inner, branch: Branch, *, note: str = "") -> Shown | None:
        """The goal, by the author's proof or else by the provers. Without a goal, whatever the author's chain shows."""
        shown, using = None, self.using if branch.role != "cover" else ()
        if isinstance(proof, Script):
            script = replace(proof, scope=scope)
            own = [h for h in script.statement.given if h not in scope.given]
            inner = scope.knowing(_own_hypothesis(scope, h, branch) for h in own)
            branch, shown = self._checked(replace(script, scope=inner), branch, note, always=True)
            if shown and goal is not None and shown.claim.conclusion != goal:
                note = f"Its chain shows {text(shown.claim.conclusion)}, which is not what is wanted"
                linking = Script(goal, (), (Line("holds", goal),), scope.knowing(shown))
                branch, shown = self._checked(linking, branch, note, always=False)
        else:
            assert goal is not None
            line = Line("holds", goal, using=using, by=proof)
            branch, shown = self._checked(Script(goal, (), (line,), scope), branch, note, always=True)
        self.branches.append(branch)
        return shown

    def _checked(self, script: Script, branch: Branch, note: str, *, always: bool) -> tuple[Branch, Shown | None]:
        checked = self.check(script)
        self.used += checked.used
        chain = checked.chain
        if (failure := checked.failure) is not None:
            said = failure.reason.removeprefix("step 1, " * script.is_obligation)
            reason = f"in {branch.label}, {said}" + (f" {note}." if note else "")
            if failure.status.is_fault and script.is_obligation and not checked.inherits_fault:
                failure = Decision(Status.UNKNOWN)  # the argument does not work, but nothing that was written is false
            self.failures.append(replace(failure, reason=reason))
            branch = replace(branch, note=note)
        kept = always or failure is not None
        return replace(branch, chains=(*branch.chains, chain)) if kept else branch, checked.shown

    @property
    def failure(self) -> Decision | None:
        return min(self.failures, key=lambda failure: list(Status).index(failure.status), default=None)


def side_condition(context: Context, formula: Term, deepest: int = 2) -> Theorem | None:
    with giving_up_within(_SIDE_WORK):
        return next(filter(None, (context.holds(formula, depth) for depth in range(deepest + 1))), None)
    return None


def _own_hypothesis(scope: Scope, hypothesis: Term, branch: Branch) -> Theorem:
    if theorem := side_condition(scope.context, surely(hypothesis)):
        return theorem
    raise Unfit(f"in {branch.label}, the chain assumes {text(hypothesis)}, which could not be shown there")


def own_conditions(scope: Scope, proof: Inner) -> list[Term]:
    """What a chain is given beyond what is in force."""
    if not isinstance(proof, Script):
        return []
    return [h for h in replace(proof, scope=scope).statement.given if h not in scope.given]


def variables_for(scope: Scope, symbols: Sequence[object], proof: Inner, *terms: Term) -> list[Term]:
    """The variable of each symbol. That of a function or a sequence is known only from its uses."""
    uses = [*terms, *scope.given, *_terms_in(scope, proof)]
    known = {name.data[0]: name for term in uses for name in in_order(term.free)}
    names = []
    for symbol in symbols:
        name = known.get(name_of(symbol))
        if name is None:
            name = next(x for x in scope.translator.term(symbol).free if x.data[0] == name_of(symbol))
        if name.random:
            raise Unfit(f"{text(name)} is random, and only a letter that is not can be chosen or left arbitrary")
        names.append(name)
    return names


def _terms_in(scope: Scope, proof: Inner) -> Iterable[Term]:
    if isinstance(proof, Method):
        return [term for inner in proof.proofs for term in _terms_in(scope, inner)]
    return replace(proof, scope=scope).sides if proof else []


def require_new(scope: Scope, names: Iterable[Term], goal: Term) -> None:
    for name in names:
        if name in goal.free:
            raise Unfit(f"{text(name)} is in the claim, so it cannot be introduced in its proof: use a new letter")
        if name in scope.variables:
            raise Unfit(f"{text(name)} is in the hypotheses, so it cannot be introduced again: use a new letter")
