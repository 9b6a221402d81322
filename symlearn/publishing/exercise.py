"""Exercises drawn from derivations: supply a line or a reason, or find a slip."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from random import Random
from typing import TYPE_CHECKING, Any

from ..checking.decision import Decision
from ..checking.derivation import Derivation
from ..checking.inner import chain_of, script_of, with_script
from ..checking.lines import Script, related
from ..checking.theorem import Result
from ..checking.verdict import Verdict
from ..kernel.binding import substitute
from ..kernel.errors import RuleError, SymlearnError
from ..kernel.statement import Statement
from ..kernel.terms import Term
from ..language.errors import InvalidExpression
from ..language.translator import Translator
from ..records import Chain
from ..render.lexicon import Lexicon
from ..render.notations import Choice, lexicon_of
from ..render.options import Task
from ..status import Status
from .display import Shown

if TYPE_CHECKING:
    from ..refuters import Finding

_SLIPS_TRIED = 12


@dataclass(frozen=True, repr=False)
class Exercise:
    """A derivation with something to do at one step. It displays as its question."""

    kind: Task
    step: int  # from 1
    _derivation: Derivation
    _notation: Lexicon
    _slip: tuple[Term, Finding] | None = None  # the miscopied side, and the counterexample to the step that it ends

    @property
    def _chain(self) -> Chain:
        return chain_of(self._derivation)

    @property
    def question(self) -> Shown:
        from .sheets import question

        return Shown(lambda author: question(self, author), self._notation)

    @property
    def solution(self) -> Shown:
        from .sheets import solution

        return Shown(lambda author: solution(self, author), self._notation)

    @cached_property
    def _variables(self) -> dict[str, Term]:
        names = {name for step in self._chain.steps for name in step.statement.variables}
        return {name.data[0]: name for name in sorted(names, key=lambda name: name.order)}

    @property
    def symbols(self) -> dict[str, Any]:
        """The derivation's SymPy symbols by name, to write an answer with."""
        return {name: script_of(self._derivation).translator.sympy(term) for name, term in self._variables.items()}

    def check(self, answer: object) -> Verdict:
        """Judge an expression or a LaTeX string for the missing line. The steps to it and from it must be proved."""
        if self.kind != "step":
            raise SymlearnError(f"only a missing line can be checked, and this exercise asks for a {self.kind}")
        script, place = script_of(self._derivation), self.step - 1
        before, _, after = script.sides[place : place + 3]
        side = self._read(answer)
        if side in (before, after):
            return Verdict(Decision(Status.UNKNOWN, "the answer only repeats the line next to the gap"))
        ends = zip(script.lines[place : place + 2], (side, after), strict=True)
        lines = tuple(replace(line, side=end, why="") for line, end in ends)
        return with_script(self._derivation, Script(before, script.in_force(place), lines)).verdict

    def _read(self, answer: object) -> Term:
        """A symbol is known by its name alone: an answer cannot bring hypotheses of its own."""
        if isinstance(answer, str):
            from ..reader.strings import terms_of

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
    source: Derivation | Result, *, kind: str | None = None, seed: int = 0, notation: Choice = "default"
) -> list[Exercise]:
    """One exercise of each kind that a proved derivation or theorem allows, or only of this kind.

    The kinds are "step", "reason" and "slip". The same seed gives the same exercises.
    """
    if not isinstance(source, Derivation | Result):
        raise InvalidExpression(f"exercises are made from a Derivation or a theorem, not from {source!r}")
    if type(seed) is not int:
        raise InvalidExpression(f"seed must be an integer, not {seed!r}")
    if not source:
        raise SymlearnError(f"exercises are made only from what is proved, and this is {source.status}")
    chosen, found = lexicon_of(notation), []
    for task in Task if kind is None else [Task(kind)]:
        rng = Random(f"{task} {seed}")
        places = [(each, step) for each in _derivations(source) for step in range(1, len(each.steps) + 1)]
        rng.shuffle(places)
        # A longer derivation makes a better exercise.
        drawn = (_made(task, *place, chosen, rng) for place in sorted(places, key=lambda p: len(p[0].steps) < 2))
        found += [exercise] if (exercise := next(filter(None, drawn), None)) else []
    return found


def one_each(theorems: Sequence[Result], kind: Task | None, seed: int) -> list[tuple[str, Exercise]]:
    """An exercise for each theorem, with its title. A second would give away the answer to the first."""
    found = []
    for count, theorem in enumerate(theorems):
        turn = (count + seed) % len(Task)
        tasks = [kind] if kind else [*list(Task)[turn:], *list(Task)[:turn]]
        drawn = (exercise for task in tasks for exercise in exercises(theorem, kind=task, seed=seed))
        found += [(theorem.title, exercise) for exercise in islice(drawn, 1)]
    return found


def _derivations(source: Derivation | Result) -> Iterator[Derivation]:
    """The parts, and the unnamed derivations that they cite."""
    waiting = list(source.parts) if isinstance(source, Result) else [source]
    for derivation in waiting:
        yield derivation
        cited = (instance.source for line in script_of(derivation).lines for instance in line.using)
        waiting += [
            each for each in dict.fromkeys(cited) if isinstance(each, Derivation) and each and each not in waiting
        ]


def _made(kind: Task, derivation: Derivation, step: int, notation: Lexicon, rng: Random) -> Exercise | None:
    script = script_of(derivation)
    exercise = Exercise(kind, step, derivation, notation)
    if kind == "reason":
        return exercise if derivation.steps[step - 1].why != "algebra" else None
    if script.lines[step - 1].chosen:
        return None
    if kind == "step":
        inner = step < len(script.lines) and not script.lines[step].chosen and script.lines[0].relation != "holds"
        return exercise if inner and len(set(script.sides[step - 1 : step + 2])) == 3 else None
    slip = _slip(derivation, step, rng)
    return slip and replace(exercise, _slip=slip)


def _slip(derivation: Derivation, step: int, rng: Random) -> tuple[Term, Finding] | None:
    """A small change to the step's right side, at which the kernel finds the step false."""
    from ..refuters import Search
    from ..refuters.edits import other_constants, other_signs, other_terms, other_transposes, replacements

    def names(term: Term) -> int:
        return sum(part.op == "named" for part in term.subterms())

    script = script_of(derivation)
    before, right = script.sides[step - 1 : step + 1]
    changes = (other_signs, other_constants, other_terms, other_transposes)
    sides = list(dict.fromkeys(whole for change in changes for *_, whole in replacements(right, change)))
    rng.shuffle(sides)
    # A change inside the definition of a risk would spell the definition out, and give itself away.
    sides.sort(key=lambda side: names(side) < names(right))
    for side in [side for side in sides if side.sort.fits(right.sort) or side.sort.scalar][:_SLIPS_TRIED]:
        claim = related(script.lines[step - 1].relation, before, side)
        finding = Search(Statement(claim, script.in_force(step - 1))).run(1)
        if finding and finding.status is Status.REFUTED:
            return side, finding
    return None
