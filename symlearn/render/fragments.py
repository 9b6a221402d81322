"""Statements, derivations and theorems as LaTeX to paste into a document. They need only amsmath and amssymb."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..kernel.statement import Statement
from ..records import Chain, Citation, Entry, Step
from ..status import Status
from . import typeset
from .boxes import Glyph
from .breaking import width
from .latex import write
from .layout import printer
from .logic import SIGNS
from .outline import Outline, chain_printer, lemmas, outline, reason, side
from .printer import Printer
from .prose import Prose, paragraphs, parse
from .typeset import Line, Source, paragraph, sentence
from .wording import asserted

MARKS = {
    Status.REFUTED: "refuted",
    Status.UNDEFINED: "undefined",
    Status.UNKNOWN: "not proved",
    Status.TESTED: "only tested",
}


@dataclass(frozen=True)
class Page:
    """Where a fragment goes. This one has no theorem environments, and is as narrow as LaTeX's `article`."""

    room: float = 32.0  # em
    theorems: Mapping[str, Source] = field(default_factory=dict)  # how to refer to those on the page, by name

    def result(self, kind: str, label: str, remark: str, body: str) -> str:
        number = f" {label.rpartition(':')[2]}" if kind == "lemma" else ""
        return (
            rf"\noindent\textbf{{{kind.title()}{number}}}{f' ({remark})' if remark else ''}\textbf{{.}}" + f"\n{body}"
        )

    def reference(self, label: str) -> Source:
        shown = f"Lemma\u00a0{label.rpartition(':')[2]}"
        return Source(shown.replace("\u00a0", "~"), shown)

    def proof(self, heading: str, body: str, complete: bool) -> str:
        return rf"\noindent\textit{{{heading}.}}" + f"\n{body}"


def statement_latex(statement: Statement) -> str:
    """The hypotheses in words, then the claim."""
    return _stated(outline(printer([statement.claim], statement.given), [statement]), Page.room)


def claims_latex(entry: Entry) -> str:
    """What the theorem states, without its heading or its proof."""
    return _stated(outline(chain_printer(entry.parts), [part.statement for part in entry.parts]), Page.room)


def chain_latex(chain: Chain) -> str:
    """The lemmas, the hypotheses, and the steps with their reasons."""
    writer = _Writer(Page(), "", lemmas([chain]))
    p = chain_printer([chain])
    setting = paragraph(outline(p, [chain.statement]).setting, Page.room)
    return "\n\n".join([*writer.lemmas(), f"{setting} Then\n" * bool(setting) + writer.steps(p, chain)])


def entry_latex(entry: Entry, page: Page | None = None) -> str:
    """The description, the theorem, its lemmas and its proof."""
    writer = _Writer(page or Page(), entry.name, [c for c in lemmas(entry.parts) if c not in entry.parts], entry.parts)
    description = [paragraph(prose, writer.page.room) for prose in paragraphs(entry.description)]
    statement, proof = writer.result("theorem", entry.name, parse(entry.title), entry.parts, entry.status)
    return "\n\n".join([*description, statement, *writer.lemmas(), proof])


def _stated(plan: Outline, room: float) -> str:
    blocks = []
    for part in plan.parts:
        opening = [*([] if part.label else plan.setting), *part.setting]
        words = paragraph([*opening, "Then"], room - 3) if opening else ""
        claim = typeset.display(part.claim, room - 3 * bool(part.label), ".")
        if part.label and not words and typeset.fits_inline(part.claim, room - 4):
            claim = rf"$\displaystyle {write(part.claim).strip()}$."
        blocks.append(" ".join(filter(None, [part.label and rf"\item[\textup{{{part.label}}}]", words])) + f"\n{claim}")
    if len(blocks) < 2:
        return "".join(blocks).strip()
    opening_words = paragraph([*plan.setting, "Then:"], room) if plan.setting else r"\leavevmode"
    return "\n".join([opening_words, r"\begin{enumerate}", *blocks, r"\end{enumerate}"])


@dataclass(frozen=True)
class _Writer:
    page: Page
    name: str
    cited: list[Chain]
    parts: Sequence[Chain] = ()

    def lemmas(self) -> list[str]:
        return [
            block
            for lemma in self.cited
            for block in self.result("lemma", self._label(lemma), [], [lemma], lemma.status)
        ]

    def result(self, kind: str, label: str, title: Prose, parts: Sequence[Chain], status: Status) -> tuple[str, str]:
        """The statement and the proof."""
        p, room, proved = chain_printer(parts), self.page.room, status == Status.PROVED
        plan = outline(p, [part.statement for part in parts])
        remark = "; ".join(filter(None, [paragraph(title, room), "" if proved else rf"\textbf{{{MARKS[status]}}}"]))
        statement = self.page.result(kind if proved or kind == "lemma" else "claim", label, remark, _stated(plan, room))
        blocks = [
            rf"\noindent {part.label} " * bool(part.label) + self._argument(p, [parts[place] for place in part.places])
            for part in plan.parts
        ]
        heading = "Proof" if proved else "Attempted proof"
        if kind == "theorem" and self.cited:
            heading += f" of the {'theorem' if proved else 'claim'}"
        return statement, self.page.proof(heading, "\n\n".join(blocks), proved)

    def _argument(self, p: Printer, chains: list[Chain]) -> str:
        steps = [step for chain in chains for step in chain.steps]
        if len(steps) == 1 and (line := self._line(p, steps[0])).reason:  # a display would only repeat the statement
            return paragraph([*sentence(line.reason), " ", *line.note], self.page.room)
        return "We have\n" + self.steps(p, *chains)

    def steps(self, p: Printer, *chains: Chain) -> str:
        steps = [step for chain in chains for step in chain.steps]
        if not steps:
            return typeset.display(p(chains[0].start), self.page.room, ".")
        start = None if steps[0].relation == "holds" else side(p, chains[0].start)
        return typeset.chain(start, [self._line(p, step) for step in steps], self.page.room)

    def _line(self, p: Printer, step: Step) -> Line:
        why = reason(p, step, [self._reference(cite) for cite in step.cites])
        glyph = Glyph(SIGNS.get(step.relation, ""), "relation")
        sign = write(glyph).strip()
        if step.status != Status.PROVED:
            mark = MARKS[step.status].capitalize()
            why = [Source(rf"\textbf{{{mark}}}", mark + "--"), *([": ", *why] if why else [])]
            sign = sign and rf"\overset{{?}}{{{sign}}}"
        box = asserted(p, step.side) if step.relation == "holds" else side(p, step.side)
        return Line(sign, width(glyph), box, why, sentence(parse(step.failure)))

    def _label(self, lemma: Chain) -> str:
        return f"{self.name}:{self.cited.index(lemma) + 1}"

    def _reference(self, cite: Citation | Chain) -> Prose:
        if cite in self.parts:
            return [f"({chr(97 + self.parts.index(cite))})"]
        if isinstance(cite, Chain):
            return [self.page.reference(self._label(cite))]
        return [self.page.theorems[cite.name]] if cite.name in self.page.theorems else parse(cite.title or cite.name)
