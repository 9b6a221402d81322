"""Statements, derivations and theorems as Unicode text."""

import textwrap
from collections.abc import Sequence

from ..kernel.statement import Statement
from ..records import Chain, Citation, Entry, Step
from ..status import Status
from .layout import printer
from .logic import SIGNS
from .outline import Outline, chain_printer, lemmas, outline, reason, side
from .printer import Printer
from .prose import Prose, paragraphs, parse
from .text import printable, write
from .wording import asserted

_COLUMNS = 100
_INDENT = "    "


def prose_text(prose: Prose) -> str:
    return "".join(printable(piece) if isinstance(piece, str) else write(piece) for piece in prose).strip()


def statement_text(statement: Statement) -> str:
    """The hypotheses in words, then the claim."""
    return _stated(outline(printer([statement.claim], statement.given, plain=True), [statement]))


def chain_text(chain: Chain) -> str:
    """The lemmas, the hypotheses, and the steps with their reasons. A step that is not proved says so."""
    p, cited = chain_printer([chain], plain=True), lemmas([chain])
    setting = _wrapped(outline(p, [chain.statement]).setting)
    return "\n\n".join([*_lemmas(cited), "\n".join(filter(None, [setting, _steps(p, [chain], cited)]))])


def entry_text(entry: Entry) -> str:
    """The title and status, the description, the theorem, its lemmas and its proof."""
    p, cited = chain_printer(entry.parts, plain=True), lemmas(entry.parts)
    plan = outline(p, [part.statement for part in entry.parts])
    heading = "Proof" if entry.status == Status.PROVED else "Attempted proof"
    proofs = [
        f"{heading}{f' of {part.label}' * bool(part.label)}:\n"
        + _steps(p, [entry.parts[n] for n in part.places], cited)
        for part in plan.parts
    ]
    title = f"{prose_text(parse(entry.title))} ({printable(entry.name)}): {entry.status}"
    return "\n\n".join([title, *map(_wrapped, paragraphs(entry.description)), _stated(plan), *_lemmas(cited), *proofs])


def _wrapped(prose: Prose, indent: str = "") -> str:
    """Lines break between the formulas, not within them."""
    whole = "".join(printable(x) if isinstance(x, str) else write(x).replace(" ", "\u00a0") for x in prose).strip()
    lines = textwrap.wrap(whole, _COLUMNS - len(indent), break_long_words=False, break_on_hyphens=False)
    return "\n".join(indent + line.replace("\u00a0", " ") for line in lines)


def _stated(plan: Outline) -> str:
    if len(plan.parts) == 1:
        claim = write(plan.parts[0].claim)
        return f"{_wrapped([*plan.setting, 'Then'])}\n{_INDENT}{claim}" if plan.setting else claim
    lines = [_wrapped(plan.setting)] if plan.setting else []
    for part in plan.parts:
        opening = _wrapped([f"{part.label} ", *part.setting, "Then"]) + f"\n{_INDENT}"
        lines.append((opening if part.setting else f"{part.label} ") + write(part.claim))
    return "\n".join(lines)


def _lemmas(cited: list[Chain]) -> list[str]:
    blocks = []
    for count, lemma in enumerate(cited, 1):
        p = chain_printer([lemma], plain=True)
        setting = outline(p, [lemma.statement]).setting
        blocks.append(_wrapped([f"Lemma {count} ({lemma.status}). ", *setting]) + "\n" + _steps(p, [lemma], cited))
    return blocks


def _steps(p: Printer, chains: Sequence[Chain], cited: list[Chain]) -> str:
    steps = [step for chain in chains for step in chain.steps]
    formulas = [_INDENT + _formula(p, step) for step in steps]
    column = max((len(formula) for formula in formulas if len(formula) < 0.6 * _COLUMNS), default=0) + 3
    lines = [] if steps and steps[0].relation == "holds" else [_INDENT + write(side(p, chains[0].start))]
    for step, formula in zip(steps, formulas, strict=True):
        why = reason(p, step, [_reference(cite, cited) for cite in step.cites])
        remark: Prose = why if step.status == Status.PROVED else [f"[{step.status}] ", *why]
        beside = f"{formula:<{column}}{prose_text(remark)}".rstrip()
        fits = len(formula) < column and len(beside) <= _COLUMNS
        lines += [beside] if fits else [formula, _wrapped(remark, 3 * _INDENT)]
        lines.append(_wrapped(parse(step.failure), 3 * _INDENT))
    return "\n".join(filter(None, lines))


def _formula(p: Printer, step: Step) -> str:
    if step.relation == "holds":
        return write(asserted(p, step.side))
    return f"  {SIGNS[step.relation]} {write(side(p, step.side))}"


def _reference(cite: Citation | Chain, cited: list[Chain]) -> Prose:
    return [f"Lemma {cited.index(cite) + 1}"] if isinstance(cite, Chain) else parse(cite.title or cite.name)
