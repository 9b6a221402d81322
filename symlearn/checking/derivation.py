"""Derivations: chains of steps, each of which is checked."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from ..kernel.errors import work_limit
from ..kernel.statement import Statement
from ..kernel.terms import Term
from ..language.errors import InvalidExpression
from ..language.translator import listed
from ..language.written.intake import Arguments, as_written
from ..language.written.order import WrittenOrder
from ..records import Chain
from ..status import Status
from . import registry
from .allowance import STEP_WORK, Allowance, require_timeout
from .claims import UNREADABLE
from .decision import Decision
from .errors import CannotCompute
from .lines import Line, Method, Script
from .sources import Citable, Using, cited
from .steps import Step
from .verdict import Verdict

if TYPE_CHECKING:
    from ..kernel.theorem import Theorem
    from ..provers.citing.citations import Lemma
    from .chains import Checked
    from .report import Report


class Derivation(Citable):
    """A chain of steps from an expression or a condition, under the hypotheses `given`.

    Each step method returns a longer chain, and leaves this one as it is. Sides may be SymPy expressions or LaTeX
    strings. The steps are checked when a result is first asked for, and a false step is recorded, not raised. A
    derivation is truthy only if it is proved; one with no step is `unknown`. A chain cannot go both up and down.

    Each step has twice the work of a `check`, or `timeout` seconds. Only the expectations at the two ends and in the
    hypotheses are assumed finite. Any other must be shown to exist, or the verdict names a hypothesis that would
    suffice. A step that needs two ideas often comes out `tested`: write it as two. The steps take these options:

    - `why` is the reason to print, in which `$...$` marks mathematics. Without it, the reason is drawn from the proof.
    - `using` cites results, as in `check`. Their variables are found by matching, and their hypotheses are then proved.
      A result may apply to part of a side, or under a sum, mean, supremum, probability, integral or monotone function.
      If its hypothesis holds only in some cases, the others are proved without it. If it does not fit, the verdict says
      why. A cited derivation serves for all values of those of its letters that the step does not have.
    - `by` is an argument with parts: `Induction`, `Cases`, `Choose`, `Witness`, `Let` or `Suppose`. Each part is a
      chain or another argument, or is left out for the provers, which then have the step's `using`. A chain inside has
      the step's hypotheses, and ends at the wanted claim or one routine step before it. A false line in it makes the
      step `refuted`, even if the step's claim is true. A missing case or a wrong witness alone does not.

    The methods that compute the next side raise `CannotCompute` if the kernel accepts no answer.

    >>> x = sp.Symbol("x", real=True)
    >>> chain = sl.Derivation(x**2 - 4 * x + 5).eq((x - 2) ** 2 + 1, why="completing the square").ge(1)
    >>> chain.status, chain.claim
    ('proved', x**2 - 4*x + 5 >= 1)
    """

    def __init__(self, start: object, given: object = (), *, timeout: float | None = None) -> None:
        """`timeout` is the number of seconds for each step. Without one, the limit is on work."""
        require_timeout(timeout)
        start, given = written = as_written(start=start, given=given)
        self._script, self._timeout = Script(start, listed(given), order=WrittenOrder(written.recipes)), timeout
        self._within = registry.being_proved()  # the theorem that it is part of, which it must not cite
        self._own = registry.in_sight()
        self._trusted: Trusted | None = None

    def _with(self, script: Script) -> Derivation:
        script.relation(len(script.lines))  # a chain that goes both up and down is refused at once
        other = Derivation(script.start, timeout=self._timeout)
        other._script = script
        return other

    def _extended(self, line: Line) -> Derivation:
        return self._with(replace(self._script, lines=(*self._script.lines, line)))

    def _then(self, relation: str, side: Arguments, why: str, using: Using, by: Method | None) -> Derivation:
        if by is not None and not isinstance(by, Method):
            raise InvalidExpression(
                f"by= takes Induction, Cases, Choose, Witness, Let or Suppose, not {type(by).__name__}; "
                "to cite a result, write using="
            )
        return self._extended(Line(relation, side[0], why, cited(using), by=by, order=WrittenOrder(side.recipes)))

    def eq(self, expr: object, *, why: str = "", using: Using = (), by: Method | None = None) -> Derivation:
        """Add the step that the last side equals `expr`."""
        return self._then("eq", as_written(expr=expr), why, using, by)

    def le(self, expr: object, *, why: str = "", using: Using = (), by: Method | None = None) -> Derivation:
        """Add the step that the last side is at most `expr`."""
        return self._then("le", as_written(expr=expr), why, using, by)

    def lt(self, expr: object, *, why: str = "", using: Using = (), by: Method | None = None) -> Derivation:
        """Add the step that the last side is less than `expr`."""
        return self._then("lt", as_written(expr=expr), why, using, by)

    def ge(self, expr: object, *, why: str = "", using: Using = (), by: Method | None = None) -> Derivation:
        """Add the step that the last side is at least `expr`."""
        return self._then("ge", as_written(expr=expr), why, using, by)

    def gt(self, expr: object, *, why: str = "", using: Using = (), by: Method | None = None) -> Derivation:
        """Add the step that the last side is greater than `expr`."""
        return self._then("gt", as_written(expr=expr), why, using, by)

    def iff(self, condition: object, *, why: str = "", using: Using = (), by: Method | None = None) -> Derivation:
        """Add the step that the last condition is equivalent to this one."""
        return self._then("iff", as_written(condition=condition), why, using, by)

    def implies(self, condition: object, *, why: str = "", using: Using = (), by: Method | None = None) -> Derivation:
        """Add the step that the last condition implies this one."""
        return self._then("implies", as_written(condition=condition), why, using, by)

    def holds(self, *, why: str = "", using: Using = (), by: Method | None = None) -> Derivation:
        """Take the start as a claim, and prove it in one step."""
        return self._then("holds", Arguments([self._script.start]), why, using, by)

    def differentiate(self, *, why: str = "differentiating") -> Derivation:
        """Work out each `Derivative`, `Grad`, `Jacobian` and `Hessian` in the last side."""
        return self._computed(lambda steps: steps.differentiated(self._script, why))

    def simplify(self, *, why: str = "") -> Derivation:
        """Put the last side in normal form."""
        return self._computed(lambda steps: steps.simplified(self._script, why))

    def rearrange(self, unknown: object, *, why: str = "rearranging") -> Derivation:
        """Bring the last condition, a linear equation in a vector or matrix, to the form A·unknown = b."""
        return self._computed(lambda steps: steps.rearranged(self._script, unknown, why))

    def solve(self, unknown: object, *, why: str = "solving") -> Derivation:
        """Find the equivalent of the last condition that has the unknown alone on its left."""
        return self._computed(lambda steps: steps.solved(self._script, unknown, why))

    def minimise(self, parameter: object, *, why: str = "minimising") -> Derivation:
        """Choose the parameter so that the last side, an upper bound, is least.

        The start must not contain the parameter. Its hypotheses are discharged, and later lines cannot mention it.
        """
        script = self._script
        is_upper_bound = script.relation(len(script.lines)) in ("le", "lt", "eq")
        if not is_upper_bound or script.translator.term(parameter) in script.sides[0].free:
            raise InvalidExpression(
                f"a chain can minimise over {parameter} only an upper bound on a start that is free of it; "
                "for the minimiser of an expression, call symlearn.minimise"
            )
        return self._computed(lambda steps: steps.minimised(script, parameter, why))

    def _computed(self, compute: Callable[[Any], Line]) -> Derivation:
        return self._extended(computed(compute, self._timeout))

    @property
    def end(self) -> Any:
        """The last side, as a SymPy expression."""
        return self._script.translator.sympy(self._script.sides[-1])

    @property
    def chosen(self) -> dict[Any, Any]:
        """A dict from each parameter that was minimised over to its value."""
        back = self._script.translator.sympy
        return {back(line.chosen[0]): back(line.chosen[1]) for line in self._script.lines if line.chosen}

    @property
    def claim(self) -> Any:
        """What the chain says of its ends, as a SymPy condition."""
        return self._script.translator.sympy(self._script.statement.claim)

    @property
    def given(self) -> tuple[Any, ...]:
        """The hypotheses as SymPy conditions, including those that the symbols carry."""
        return tuple(map(self._script.translator.sympy, self._script.statement.given))

    @cached_property
    def _attempted(self) -> Checked:
        from .chains import check_on_trust, check_or_recall

        if self._trusted:
            return check_on_trust(self._script, self._trusted.name, self._timeout)
        with self._proving(), work_limit(math.inf, apart=True):
            return check_or_recall(self._script, self._timeout, self._own)

    @cached_property
    def _decision(self) -> Decision:
        with self._proving():
            return self._attempted.judge()

    def _proving(self) -> AbstractContextManager[None]:
        return registry.proving(registry.being_proved() if self._within is None else self._within)

    @property
    def _chain(self) -> Chain:
        """Unless the hypotheses contradict each other."""
        _ = self._decision
        return self._attempted.chain

    @property
    def _record(self) -> Chain | Decision:
        """The chain, or why it cannot be read."""
        decision = self.verdict._decision
        return self._chain if decision.statement else decision

    @cached_property
    def verdict(self) -> Verdict:
        """The `Verdict` on the weakest step, which it names."""
        try:
            return Verdict(self._decision, self._script.translator)
        except UNREADABLE as error:
            return Verdict(Decision(Status.UNKNOWN, str(error)))

    @property
    def status(self) -> Status:
        """The `Status` of the weakest step."""
        return self.verdict.status

    @property
    def steps(self) -> tuple[Step, ...]:
        """The `Step` of each line."""
        return tuple(Step(record, self._script.translator, self._adopt) for record in self._chain.steps)

    def _adopt(self, chain: Chain, proof: Theorem) -> Derivation:
        """A derivation in the same letters, whose lines the kernel has checked already."""
        from .chains import Checked

        script = Script(chain.start, chain.statement.given, tuple(Line(x.relation, x.side) for x in chain.steps))
        vars(script).update(translator=self._script.translator, statement=chain.statement)
        other = self._with(script)
        vars(other)["_attempted"] = Checked(chain, proof, None)
        return other

    @property
    def rules(self) -> tuple[str, ...]:
        """The kernel rules that the proof rests on."""
        return self.verdict.rules

    def simulate(self, **options: Any) -> Report:
        """Check each step against sampled data. The options are those of `symlearn.simulate`."""
        from .simulation import simulate_statements

        script = self._script
        if any(line.by for line in script.lines):
            return simulate_statements(list(_to_sample(self._attempted.chain)), **options)
        return simulate_statements([(f"step {k + 1}", script.step(k)) for k in range(len(script.lines))], **options)

    def latex(self, **options: Any) -> str:
        """The hypotheses and an `align*` chain, as a LaTeX fragment that needs only amsmath and amssymb.

        The options are `notation` and `detail`, as for `show`, and `width`, as for `Shown.latex`.
        """
        from ..render.fragments import chain_latex

        return chain_latex(self._chain, **options)

    def __bool__(self) -> bool:
        return bool(self.verdict)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        from ..render.notebook import bundle

        return bundle(self._record)

    def __str__(self) -> str:
        from ..render.terminal import chain_text

        return chain_text(record) if isinstance(record := self._record, Chain) else str(self.verdict)

    def _proof(self) -> Theorem | None:
        try:
            if self._trusted and any(part._attempted.chain.status.is_fault for part in self._trusted.parts):
                return None
            return self._attempted.proof
        except UNREADABLE:
            return None

    def _lemmas(self) -> list[Lemma]:
        from ..provers.citing.citations import Lemma

        return [Lemma(self._script.statement, self._proof, self, self._label, local=True)]

    @property
    def _label(self) -> str:
        from ..render.text import text

        return f"the derivation of {text(self._script.statement.claim)}"

    def _citation(self) -> Chain:
        return self._attempted.chain


class Trusted(NamedTuple):
    """A theorem that is taken on trust. If one of its parts is false, nothing follows from any."""

    name: str
    parts: Sequence[Derivation]


def taken_on_trust(parts: Sequence[Derivation], name: str) -> tuple[Derivation, ...]:
    """What each says of its ends, with no proof."""
    scripts = [part._script if part._script.lines else part.holds()._script for part in parts]
    copies = tuple(part._with(script) for part, script in zip(parts, scripts, strict=True))
    for copy in copies:
        copy._trusted = Trusted(name, copies)
    return copies


def _to_sample(chain: Chain, place: str = "", known: Sequence[Term] = ()) -> Iterator[tuple[str, Statement]]:
    """The steps, those inside arguments too. A hypothesis about all sets or functions is left out once it is proved."""
    for number, step in enumerate(chain.steps, 1):
        label = f"{place}step {number}"
        yield label, Statement(step.statement.claim, tuple(h for h in step.statement.given if h not in known))
        for branch in step.branches:
            is_general = branch.role == "step" and branch.names[1:] and step.status is Status.PROVED
            for inner in branch.chains if branch.role != "contradiction" else ():
                yield from _to_sample(
                    inner, f"{label}, {branch.label}, ", [*known, *branch.conditions * bool(is_general)]
                )


def computed(compute: Callable[[Any], Line], timeout: float | None) -> Line:
    from . import computing

    allowance = Allowance(timeout, STEP_WORK)
    with allowance.share():
        return compute(computing)
    raise CannotCompute(f"no answer was found within {allowance.limit}; try a longer timeout")
