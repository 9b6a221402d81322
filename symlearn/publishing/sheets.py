"""The wording of exercises and of their solutions."""

from collections.abc import Sequence
from dataclasses import replace

from ..records import Chain
from ..render.blocks import Block, Calculation, Display, Document, Heading, Line, Paragraph, Unchecked
from ..render.boxes import BLANK
from ..render.exposition.outline import lemmas, outline, side, then
from ..render.exposition.theorems import Author
from ..render.exposition.wording import setting
from ..render.layout.context import Printer
from ..render.lexicon import Lexicon
from ..render.messages import message
from ..render.prose import Prose, parse, strung
from .exercise import Exercise

_TASKS = {
    "step": "Supply the missing line, so that the steps to it and from it both hold.",
    "reason": "Why does step {} hold?",
    "slip": "One line has been miscopied. Find the first step that is false, and give a counterexample.",
}


def _printer(exercise: Exercise, author: Author) -> Printer:
    return author.printer([exercise._chain])


def _citing(chain: Chain, author: Author) -> tuple[Author, list[Block]]:
    """An author who knows the results that the derivation cites, and their statements."""
    author, blocks = replace(author, references={}), list[Block]()
    direct = {cite for step in chain.steps for cite in step.cites}
    for count, lemma in enumerate((lemma for lemma in lemmas([chain]) if lemma in direct), 1):
        author.references[lemma] = [name := f"Fact\u00a0{count}"]
        p = author.printer([lemma])
        plan = outline(p, [lemma.statement])
        blocks.append(
            Display([f"{name}, which you may use. ", *plan.setting, then(plan.parts[0].random)], plan.parts[0].claim)
        )
    return author, blocks


def _calculation(exercise: Exercise, author: Author, lead: Prose, *, solved: bool) -> Calculation:
    p = _printer(exercise, author)
    whole, lines = author.calculation(p, [exercise._chain], lead), list[Line]()
    for number, line in enumerate(whole.lines, 1):
        shown, reason = line.side, line.reason
        if not solved and number == exercise.step:
            shown = side(p, exercise._slip[0]) if exercise._slip else BLANK if exercise.kind == "step" else shown
            reason = [BLANK] if exercise.kind == "reason" else reason
        lines.append(Line(line.sign, shown, strung(" ", [[f"({number})"], reason])))
    return replace(whole, lines=lines)


def question(exercise: Exercise, author: Author) -> list[Block]:
    chain = exercise._chain
    author, facts = _citing(chain, author)
    names = {name for step in chain.steps for name in step.statement.variables}
    p = _printer(exercise, author)
    given = chain.steps[0].statement.given
    words = outline(p, [replace(chain.statement, given=given)]).setting
    words += setting(p, names - set(replace(chain.statement, given=given).variables), [])
    lead = [*words, _TASKS[exercise.kind].format(exercise.step)]
    return [Unchecked([_calculation(exercise, author, lead, solved=False), *facts])]


def solution(exercise: Exercise, author: Author) -> list[Block]:
    author, _ = _citing(exercise._chain, author)
    step = exercise._chain.steps[exercise.step - 1]
    if exercise.kind == "reason":
        reason = author.reason(_printer(exercise, author), step)
        return [Paragraph([f"Step {exercise.step}: ", *reason, "."])]
    lead: Prose = [f"The line after step {exercise.step} can be filled in as follows. Other answers may be right too."]
    if exercise._slip:
        lead = [f"Step {exercise.step} is false. ", "Counterexample: "]
        found = exercise._slip[1].describe()
        lead += [*([found] if author.plain else message(found)), ". The derivation should read"]
    return [Unchecked([_calculation(exercise, author, lead, solved=True)])]


def sheet(titled: Sequence[tuple[str, Exercise]], solved: bool, notation: Lexicon, on_demand: bool) -> Document:
    """The exercises or their solutions, numbered alike, each under the title of its theorem."""
    author, blocks = Author(notation, on_demand=on_demand), list[Block]()
    for number, (title, exercise) in enumerate(titled, 1):
        blocks.append(Heading(1, str(number), parse(title), f"exercise-{number}"))
        blocks += (solution if solved else question)(exercise, author)
    return Document(["Solutions" if solved else "Exercises"], blocks, author.notation)
