"""The wording of exercises and of their solutions."""

from collections.abc import Sequence
from dataclasses import replace

from ..checking.instance_words import describe
from ..records import Chain
from ..render.blocks import Block, Calculation, Display, Document, Heading, Line, Paragraph, Unchecked
from ..render.boxes import BLANK
from ..render.exposition.failures import explained
from ..render.exposition.outline import lemmas, outline, side, then
from ..render.exposition.theorems import Author
from ..render.exposition.wording import setting
from ..render.lexicon import Lexicon
from ..render.options import Task
from ..render.prose import Prose, parse, strung
from .problems import Problem

_TASKS = {
    Task.STEP: "Supply the missing line, so that the steps to it and from it both hold.",
    Task.REASON: "Why does step {} hold?",
    Task.SLIP: "One line has been miscopied. Find the first step that is false, and give a counterexample.",
}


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


def _calculation(problem: Problem, author: Author, lead: Prose, *, solved: bool) -> Calculation:
    p = author.printer([problem.chain])
    whole, lines = author.calculation(p, [problem.chain], lead), list[Line]()
    for number, line in enumerate(whole.lines, 1):
        shown, reason = line.side, line.reason
        if not solved and number == problem.step:
            if problem.slip:
                shown = side(p, problem.slip.side)
            elif problem.kind is Task.STEP:
                shown = BLANK
            else:
                reason = [BLANK]
        lines.append(Line(line.sign, shown, strung(" ", [[f"({number})"], reason])))
    return replace(whole, lines=lines)


def question(problem: Problem, author: Author) -> list[Block]:
    author, facts = _citing(problem.chain, author)
    p = author.printer([problem.chain])
    statement = replace(problem.chain.statement, given=problem.chain.steps[0].statement.given)
    words = outline(p, [statement]).setting + setting(p, problem.variables - set(statement.variables), [])
    lead = [*words, _TASKS[problem.kind].format(problem.step)]
    return [Unchecked([_calculation(problem, author, lead, solved=False), *facts])]


def solution(problem: Problem, author: Author) -> list[Block]:
    author, _ = _citing(problem.chain, author)
    step = problem.chain.steps[problem.step - 1]
    if problem.kind is Task.REASON:
        reason = author.reason(author.printer([problem.chain]), step)
        return [Paragraph([f"Step {problem.step}: ", *reason, "."])]
    lead: Prose = [f"The line after step {problem.step} can be filled in as follows. Other answers may be right too."]
    if problem.slip:
        finding = problem.slip.finding
        found = explained(author.printer([problem.chain]), f"Counterexample: {describe(finding)}", finding.statement)
        lead = [f"Step {problem.step} is false. ", *found, " The derivation should read"]
    return [Unchecked([_calculation(problem, author, lead, solved=True)])]


def sheet(titled: Sequence[tuple[str, Problem]], solved: bool, notation: Lexicon, on_demand: bool) -> Document:
    """The exercises or their solutions, numbered alike, each under the title of its theorem."""
    author, blocks = Author(notation, on_demand=on_demand), list[Block]()
    for number, (title, problem) in enumerate(titled, 1):
        blocks.append(Heading(1, str(number), parse(title), f"exercise-{number}"))
        blocks += (solution if solved else question)(problem, author)
    return Document(["Solutions" if solved else "Exercises"], blocks, author.notation)
