"""What an exercise asks of a derivation: a missing line, a missing reason, or a slip that has been planted."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING

from ..checking.derivation import Derivation
from ..checking.inner import chain_of, script_of
from ..checking.lines import related
from ..checking.theorem import Result
from ..kernel.statement import Statement
from ..kernel.terms import Term
from ..records import Chain
from ..render.options import Task
from ..status import Status

if TYPE_CHECKING:
    from ..refuters import Finding

_SLIPS_TRIED = 12


@dataclass(frozen=True)
class Slip:
    side: Term  # as miscopied
    finding: Finding  # the counterexample to the step that it ends


@dataclass(frozen=True)
class Problem:
    kind: Task
    derivation: Derivation
    step: int  # from 1
    slip: Slip | None = None

    @property
    def chain(self) -> Chain:
        return chain_of(self.derivation)

    @property
    def variables(self) -> set[Term]:
        return {name for step in self.chain.steps for name in step.statement.variables}


def problems(source: Derivation | Result, kinds: Iterable[Task], seed: int) -> Iterator[Problem]:
    """One of each of these kinds that the source allows."""
    for kind in kinds:
        rng = Random(f"{kind} {seed}")
        places = [(each, step) for each in _derivations(source) for step in range(1, len(each.steps) + 1)]
        rng.shuffle(places)
        places.sort(key=lambda place: len(place[0].steps) < 2)  # a longer derivation makes a better exercise
        for derivation, step in places:
            if problem := _posed(kind, derivation, step, rng):
                yield problem
                break


def one_each(theorems: Sequence[Result], kind: Task | None, seed: int) -> list[tuple[str, Problem]]:
    """A problem for each theorem, with its title. A second would give away the answer to the first."""
    found = []
    for count, theorem in enumerate(theorems):
        turn = (count + seed) % len(Task)
        kinds = [kind] if kind else [*list(Task)[turn:], *list(Task)[:turn]]
        if problem := next(problems(theorem, kinds, seed), None):
            found.append((theorem.title, problem))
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


def _posed(kind: Task, derivation: Derivation, step: int, rng: Random) -> Problem | None:
    script, problem = script_of(derivation), Problem(kind, derivation, step)
    if script.lines[step - 1].by or problem.chain.on_trust:
        return None
    if kind is Task.REASON:
        return problem if problem.chain.steps[step - 1].reason != ("algebra",) else None
    if script.lines[step - 1].chosen:
        return None
    if kind is Task.STEP:
        inner = step < len(script.lines) and not script.lines[step].chosen and script.lines[0].relation != "holds"
        return problem if inner and len(set(script.sides[step - 1 : step + 2])) == 3 else None
    slip = _slip(derivation, step, rng)
    return Problem(kind, derivation, step, slip) if slip else None


def _slip(derivation: Derivation, step: int, rng: Random) -> Slip | None:
    """A small change to the step's right side, at which the kernel finds the step false."""
    from ..checking.edits import other_constants, other_signs, other_terms, other_transposes, replacements
    from ..refuters import Search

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
            return Slip(side, finding)
    return None
