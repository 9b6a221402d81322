"""Exercises drawn from derivations: supply a line or a reason, or find a slip."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from ..checking.decision import Decision
from ..checking.derivation import Derivation
from ..checking.inner import script_of, with_script
from ..checking.lines import Script
from ..checking.theorem import Result
from ..checking.verdict import Verdict
from ..kernel.binding import substitute, transform
from ..kernel.build import flattened, in_order
from ..kernel.errors import RuleError, SymlearnError
from ..kernel.terms import Term
from ..language.errors import Collapsed, InvalidExpression
from ..language.roles import WRITTEN, role_of
from ..language.translator import Translator
from ..language.written.intake import as_written
from ..render.lexicon import Lexicon
from ..render.notations import Choice, lexicon_of
from ..render.options import Task
from ..status import Status
from .display import Shown
from .problems import Problem, problems


class Exercise:
    """A derivation with something to do at one step, as `exercises` makes it. It displays as its question."""

    def __init__(self, problem: Problem, notation: Lexicon, /) -> None:
        self._problem, self._notation = problem, notation
        self._variables = {name.data[0]: name for name in in_order(problem.variables)}

    @property
    def kind(self) -> str:
        """What is asked for: `"step"`, `"reason"` or `"slip"`."""
        return self._problem.kind.value

    @property
    def step(self) -> int:
        """The number, from 1, of the step that lacks its right side or its reason, or that is false."""
        return self._problem.step

    @property
    def question(self) -> Shown:
        """What the student sees, as a `Shown`."""
        from .sheets import question

        return Shown(partial(question, self._problem), self._notation)

    @property
    def solution(self) -> Shown:
        """An answer, as a `Shown`."""
        from .sheets import solution

        return Shown(partial(solution, self._problem), self._notation)

    @property
    def symbols(self) -> dict[str, Any]:
        """The derivation's symbols by name. Those of an answer are matched by that name, whatever the notation."""
        translator = script_of(self._problem.derivation).translator
        return {name: translator.sympy(term) for name, term in self._variables.items()}

    def check(self, answer: object) -> Verdict:
        """The `Verdict` on an expression or a LaTeX string for the missing line of a `"step"` exercise.

        The steps to it and from it are checked under the derivation's hypotheses, so it need not be the author's line.
        An answer that repeats a neighbouring line is `unknown`.
        """
        if self.kind != "step":
            raise SymlearnError(f"only a missing line can be checked, and this exercise asks for a {self.kind}")
        script, place = script_of(self._problem.derivation), self.step - 1
        before, _, after = script.sides[place : place + 3]
        try:
            side = self._read(as_written(answer=answer)[0])
        except Collapsed as error:
            return Verdict(Decision(Status.UNKNOWN, str(error)))
        if _as_read(side) in map(_as_read, (before, after)):
            return Verdict(Decision(Status.UNKNOWN, "the answer only repeats the line next to the gap"))
        ends = zip(script.lines[place : place + 2], (side, after), strict=True)
        lines = tuple(replace(line, side=end, why="") for line, end in ends)
        return with_script(self._problem.derivation, Script(before, script.in_force(place), lines)).verdict

    def _read(self, answer: object) -> Term:
        """A symbol is known by its name alone: an answer cannot bring hypotheses of its own."""
        if isinstance(answer, str):
            from ..parsing.strings import terms_of

            (term,), _ = terms_of([answer], others=self._variables.values())
        else:
            term = Translator([answer]).term(answer)
        if strangers := sorted({name.data[0] for name in term.free} - self._variables.keys()):
            raise InvalidExpression(f"the exercise has no symbol {strangers[0]}; it has {', '.join(self._variables)}")
        try:
            return substitute(term, {n: own for n in term.free if (own := self._variables[n.data[0]]) != n})
        except RuleError as error:
            raise InvalidExpression(f"{error}: take the symbols from the exercise's `symbols`") from error

    def __repr__(self) -> str:
        return repr(self.question)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return self.question._repr_mimebundle_()


def exercises(
    source: Derivation | Result, /, *, kind: str | None = None, seed: int = 0, notation: Choice = "default"
) -> list[Exercise]:
    """A list with an `Exercise` of each kind that a proved derivation or theorem allows, or only of this `kind`.

    - `"step"` asks for a missing line, and needs two steps.
    - `"reason"` asks why a step holds, and needs a reason other than "algebra".
    - `"slip"` asks for the first false step after a line has been miscopied, and needs a small change that the kernel
      refutes.

    The same `seed` gives the same exercises. `notation` is as for `show`.
    """
    if not isinstance(source, Derivation | Result):
        raise InvalidExpression(f"exercises are made from a Derivation or a theorem, not from {source!r}")
    if type(seed) is not int:
        raise InvalidExpression(f"seed must be an integer, not {seed!r}")
    if not source:
        raise SymlearnError(f"exercises are made only from what is proved, and this is {source.status}")
    lexicon, kinds = lexicon_of(notation), Task if kind is None else [Task(kind)]
    return [Exercise(problem, lexicon) for problem in problems(source, kinds, seed)]


def _as_read(term: Term) -> Term:
    """The term without what only says how it was typed: the order and grouping of its sums and products."""

    def visit(part: Term, *_: object) -> Term | None:
        if role_of(part) == WRITTEN:
            return _as_read(part.args[0])
        if part.op not in ("add", "mul"):
            return None
        operands = flattened(part.with_args(*map(_as_read, part.args)), part.op)
        return part.with_args(*in_order(operands))

    return transform(term, visit)
