"""Statements, derivations and theorems as blocks."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ...kernel.definedness import defined
from ...kernel.statement import Statement
from ...kernel.terms import INT, Term
from ...records import Branch, Chain, Citation, Entry, Step
from ...status import Status
from ..blocks import (
    MARKS,
    Aside,
    Assertion,
    Block,
    Calculation,
    Display,
    Item,
    Line,
    Paragraph,
    Parts,
    Proof,
    Remark,
    key,
)
from ..boxes import related
from ..layout import printer, shorthand
from ..layout.context import Printer
from ..layout.logic import SIGNS
from ..lexicon import DEFAULT, Lexicon
from ..options import Detail
from ..prose import Link, Prose, Strong, paragraphs, parse, sentence, strung
from ..text import prose_text
from ..widths import prose_width
from .arguments import method, opening
from .failures import explained
from .outline import Outline, Part, at_side, chain_printer, every_term, lemmas, outline, side, then
from .reasons import objection, worded
from .settings import Setting
from .wording import asserted, enumerated, separate, setting

_CONTINUES = re.compile(r"(applied|with|for|at|since|as|because|and|to|on|in|where|which|when|[a-z]+ing)\b")
_SHORT_TITLE, _SHORT_SETTING = 12, 30  # em
_RULES = "(rule|equations|bound|inequality|laws? of \\S+|sign of the derivative)"
_NAMES_A_RULE = re.compile(
    r"(?!by |since |.* (is|are|has|have) )(\S+|\S+ing\b.*|\S+ of \S+|\S+'s \S+|the .*" + _RULES + ")"
)


@dataclass(frozen=True)
class Place:
    """Where a statement stands in a document."""

    setting: Setting | None = None  # that is in force
    name: Prose = field(default_factory=list)  # of the setting
    definitions: Sequence[Block] = ()  # of the notions that it is the first to use

    def setting_of(self, p: Printer, statements: Sequence[Statement]) -> Setting | None:
        """None for statements that are about other things, and share only a size with it."""
        if not self.setting:
            return None
        kept = self.setting.kept_by(p, statements).variables
        return self.setting if any(name.sort != INT for name in kept) or kept == self.setting.variables else None


_ALONE = Place()


@dataclass(frozen=True)
class Author:
    """Writes up the results of one document, and remembers how to refer to each."""

    notation: Lexicon = DEFAULT
    detail: Detail = Detail.REASONS
    plain: bool = False  # for a terminal
    on_demand: bool = False  # for a format that can keep the side conditions out of sight
    references: dict[str | Chain, Prose] = field(default_factory=dict)  # by a theorem's name, or by a derivation
    opening: bool = False  # for a format that can keep the opened steps out of sight

    def printer(self, chains: Sequence[Chain]) -> Printer:
        return chain_printer(chains, plain=self.plain, notation=self.notation)

    def statement_printer(self, statement: Statement | None) -> Printer:
        claims, given = ([statement.claim], statement.given) if statement else ([], ())
        return printer(claims, given, plain=self.plain, notation=self.notation)

    def statement(self, statement: Statement) -> list[Block]:
        """The hypotheses in words, then the claim."""
        return _stated(outline(self.statement_printer(statement), [statement]))

    def claim(self, statement: Statement, number: str, label: str, status: Status, place: Place) -> Assertion:
        p = self.statement_printer(statement)
        kept = place.setting and place.setting.kept_by(p, [statement])
        fits = kept and kept.is_whole and not kept.waived
        plan = outline(p, [statement], place.setting_of(p, [statement]) if fits else None)
        return Assertion("Claim", number, label, _resting(plan, place.name), status, _stated(plan))

    def failure(self, words: str, statement: Statement | None) -> Prose:
        """Why the statement is not proved."""
        return explained(self.statement_printer(statement), words, statement)

    def claims(self, entry: Entry) -> list[Block]:
        p, statements = self.printer(entry.parts), [part.statement for part in entry.parts]
        return _stated(outline(p, statements))

    def derivation(self, chain: Chain) -> list[Block]:
        """The lemmas, the hypotheses, and the steps with their reasons."""
        p = self.printer([chain])
        plan, proved = outline(p, [chain.statement]), chain.status is Status.PROVED
        if self.detail is Detail.STATEMENT or not chain.steps:
            blocks, marked = _stated(plan), False
        else:
            earlier = [block for n, lemma in enumerate(lemmas([chain]), 1) for block in self._lemma(lemma, str(n))]
            words = [*plan.setting, *_parameters(p, [chain])]
            lead = [*words, then(plan.parts[0].random)] if words else []
            if any(step.branches for step in chain.steps):  # whose letters must not rename the claim's bound ones
                p = p.seeing(name for step in chain.steps for name in step.statement.variables)
            calculation = self.calculation(p, [chain], lead)
            blocks = [*earlier, calculation, *self._arguments(p, [chain])]
            marked = any(line.doubtful for line in calculation.lines)
        if chain.rests_on:
            return [*blocks, *_trust([chain])]
        return blocks if proved or marked else [*blocks, Paragraph([Strong(f"This is {MARKS[chain.status]}.")])]

    def theorem(self, entry: Entry, number: str = "", place: Place = _ALONE) -> list[Block]:
        """The description, the theorem, its lemmas and its proof. With a number, it stands under its own heading."""
        p, statements = self.printer(entry.parts), [part.statement for part in entry.parts]
        shown = [term for statement in statements for term in (statement.claim, *statement.given)] if number else None
        plan = outline(p, statements, place.setting_of(p, statements), shown=shown)
        title = _resting(plan, place.name) if number else parse(entry.title)
        kind, label, proved = _kind(entry), f"thm:{key(entry.name)}", entry.status.is_derived
        stated = Assertion(kind, number, label, title, entry.status, _stated(plan))
        blocks: list[Block] = [Paragraph(p.renamed(prose)) for prose in paragraphs(entry.description)]
        blocks += [*place.definitions, stated, *_trust(entry.parts)]
        if self.detail is Detail.STATEMENT or all(part.on_trust for part in entry.parts):
            return blocks
        blocks += _finite(p, statements) if self.detail is Detail.CONDITIONS else []
        parts = {entry.parts[k]: part.label for part in plan.parts for k in part.places}
        own = [lemma for lemma in lemmas(entry.parts) if lemma not in parts and lemma not in self.references]
        self.references.update({chain: [f"part\u00a0{mark}" if mark else "the above"] for chain, mark in parts.items()})
        if number:
            body = self._facts(entry, own, number, plan)
        else:
            blocks += [block for n, lemma in enumerate(own, 1) for block in self._lemma(lemma, str(n), entry, plan)]
            body = []
        for part in plan.parts:
            lead: Prose = [Strong("Conclusion.")] * bool(own and number and part is plan.parts[0])
            lead = strung(" ", [lead, [part.label] * bool(part.label)])
            body += self._argument(p, [entry.parts[k] for k in part.places], lead, whole=not part.label)
        heading = _heading(proved) + (f" of the {kind.lower()}" if own and not number else "")
        whole = _reference(stated) if number else _called(entry.title or entry.name)
        self.references.update({chain: [*whole, mark] if number else whole for chain, mark in parts.items()})
        return [*blocks, Proof(heading, proved, body)]

    def _facts(self, entry: Entry, chains: Sequence[Chain], number: str, plan: Outline) -> list[Block]:
        """How a proof in a document begins: with the symbols that only it uses, and with its lemmas."""
        whole = self.printer([*entry.parts, *chains])
        said, words = plan.said.extended(whole)
        words += [f"We first show {'some facts' if chains[1:] else 'a fact'}."] * bool(chains)
        blocks: list[Block] = [Paragraph(words)] * bool(words)
        finite = separate(part.statement.finite_means for part in entry.parts)
        for count, chain in enumerate(chains, 1):
            p = self.printer([chain, *entry.parts])
            if len(p.having("sample")) > len(plan.said.printer.having("sample")) > 0:  # it is about another sample
                p = self.printer([chain])
            p = p.seeing([*said.variables, *chain.statement.variables])
            own = outline(
                p, [chain.statement], replace(said, finite=tuple(finite), is_a_proof=True), shown=[*every_term(chain)]
            )
            title: Prose = _waived(own.kept) if own.kept.is_whole else ["with no other hypothesis"]
            new = [term for term in own.said.defined if term not in own.kept.defined]
            standing = [term for term in said.defined if said.printer(term) not in map(p, new)]
            said = replace(said, defined=(*standing, *(term for term in new if p(term) == said.printer(term))))
            fact = Aside("Fact", f"{number}.{count}", title, self._shown(p, chain, own))
            self.references[chain] = [fact.link]
            blocks.append(fact)
        return blocks

    def _shown(self, p: Printer, chain: Chain, plan: Outline) -> list[Block]:
        """A statement and its proof in one."""
        if not chain.steps or (len(chain.steps) == 1 and _says_it_all(chain.steps[0])):
            return [*_stated(plan), *self._argument(p, [chain], [])]
        p = p.seeing(name for step in chain.steps for name in step.statement.variables)
        words, random = [*plan.setting, *_parameters(p, [chain])], plan.parts[0].random
        random &= chain.steps[0].relation != "holds"  # which says so itself
        lead: Prose = [*words, then(random)] if words else ["Almost surely" if random else "We have"]
        return [self.calculation(p, [chain], lead), *self._arguments(p, [chain])]

    def expect(self, entry: Entry, number: str) -> None:
        """Note that the document will have this theorem, so that a citation of it is a link."""
        self.references[entry.name] = [Link(f"{_kind(entry)}\u00a0{number}", f"thm:{key(entry.name)}")]

    def _lemma(
        self, lemma: Chain, number: str, entry: Entry | None = None, outer: Outline | None = None
    ) -> list[Block]:
        statement, title = lemma.statement, Prose()
        if entry and outer and prose_width(outer.setting) > _SHORT_SETTING:
            p = self.printer([lemma, *entry.parts]).seeing([*outer.said.variables, *statement.variables])
            plan = outline(p, [statement], outer.said)
            title = _resting(plan, ["the setting of the theorem" if plan.kept.is_whole else "the theorem"])
        else:
            plan = outline(p := self.printer([lemma]), [statement])
        stated = Assertion("Lemma", number, f"lem:{number}", title, lemma.status, _stated(plan))
        self.references[lemma] = [stated.name.replace(" ", "\u00a0")]
        proved = lemma.status.is_derived
        return [stated, Proof(_heading(proved), proved, self._argument(p, [lemma], []))]

    def _argument(self, p: Printer, chains: Sequence[Chain], lead: Prose, *, whole: bool = False) -> list[Block]:
        """A single step is given in words, unless it is the whole of a theorem's proof and they would be too few."""
        steps = [step for chain in chains for step in chain.steps]
        if not steps:
            return [Remark(lead, Line("", p(chains[0].start), ["the two sides are the same"], chains[0].status))]
        p = p.seeing(name for step in steps for name in step.statement.variables)
        if len(steps) == 1 and _says_it_all(steps[0]):
            return self._branches(p, steps[0], lead)
        calculation = self.calculation(p, chains, strung(" ", [lead, [*_parameters(p, chains), "We have"]]))
        line, step = calculation.lines[0], steps[0]
        named = not step.cites and _NAMES_A_RULE.fullmatch(step.why or prose_text(line.reason))
        if len(steps) > 1 or not line.reason or (named and whole) or step.branches or (step.cites and step.failure):
            return [calculation, *self._arguments(p, chains)]
        return [Remark(lead, replace(line, reason=["by ", *line.reason]) if named else line)]

    def _arguments(self, p: Printer, chains: Sequence[Chain], case: str = "") -> list[Block]:
        """What follows a calculation: the proofs of the lines that the author argued for."""
        steps = [step for chain in chains for step in chain.steps]
        return [
            block
            for number, step in enumerate(steps, 1)
            for block in self._branches(p, step, [f"Proof of step {number}."] if steps[1:] else [], case)
        ]

    def _branches(self, p: Printer, step: Step, lead: Prose, case: str = "") -> list[Block]:
        """`case` is the number of the case that the step lies in."""
        blocks: list[Block] = []
        for place, branch in enumerate(step.branches, 1):
            if not _is_worth_saying(branch, step):
                continue
            number = f"{case}.{place}".lstrip(".") if branch.role in ("case", "otherwise") else case
            steps = [step, *(each for chain in branch.chains for each in chain.steps)]
            inner = p.seeing([*branch.names, *(name for each in steps for name in each.statement.variables)])
            sentences, words = opening(inner, branch, number)
            new = set(branch.names) - set(step.statement.variables)
            lead = strung(" ", [lead, sentences, setting(inner, (), (), _symbols_of(p, new, branch.chains))])
            for chain in branch.chains:
                blocks += self._within(inner, chain, lead, words, number)
                lead, words = [], ["It remains to show that"]
            blocks += [Paragraph(explained(inner, branch.note, None))] * bool(branch.note)
        return blocks

    def _within(self, p: Printer, chain: Chain, lead: Prose, words: Prose, case: str) -> list[Block]:
        """A chain in a branch. `words` lead into it."""
        step = chain.steps[0]
        if step.relation == "holds" and _says_it_all(step):
            aim: Prose = [] if words == ["Then"] else [*words, " we show that ", p.small(chain.start), "."]
            return self._branches(p, step, strung(" ", [lead, aim]), case)
        if parameters := _parameters(p, [chain]):
            words = [*([] if words == ["Then"] else [*words, " as follows. "]), *parameters, "Then"]
        calculation = self.calculation(p, [chain], strung(" ", [lead, words]))
        if step.relation == "holds":  # at the outcome that the argument is about
            calculation = replace(calculation, lines=[replace(calculation.lines[0], side=p(step.side))])
        return [calculation, *self._arguments(p, [chain], case)]

    def calculation(self, p: Printer, chains: Sequence[Chain], lead: Prose) -> Calculation:
        steps = [(at_side(p, chain, place), step) for chain in chains for place, step in enumerate(chain.steps, 1)]
        said = set(separate(chains[0].statement.given))
        start = None if steps[0][1].relation == "holds" else side(at_side(p, chains[0], 0), chains[0].start)
        return Calculation(lead, start, [self._line(own, step, said) for own, step in steps])

    def _line(self, p: Printer, step: Step, said: set[Term]) -> Line:
        """`said` has the conditions that need no mention, and gains those of this step."""
        wanted = self.on_demand or self.detail is Detail.CONDITIONS
        new = [condition for condition in _conditions(step) if condition not in said] if wanted else []
        said.update(new)
        conditions: Prose = ["Side conditions: ", *strung("; ", [[p.small(c)] for c in new]), "."] if new else []
        return Line(
            SIGNS.get(step.relation, ""),
            asserted(p, step.side) if step.relation == "holds" else side(p, step.side),
            [] if self.detail is Detail.STEPS else self.reason(p, step),
            step.status,
            explained(p, "" if _fails_inside(step) else step.failure, step.statement)
            or strung(
                " ",
                [
                    objection(p, step) if self.detail is not Detail.STEPS else [],
                    conditions if self.detail is Detail.CONDITIONS else [],
                ],
            ),
            [] if self.detail is Detail.CONDITIONS else conditions,
            step.rules,
            self._opened(p, step),
        )

    def _opened(self, p: Printer, step: Step) -> list[Block]:
        wanted = self.detail is Detail.OPENED or (self.opening and self.detail is not Detail.STEPS)
        if not wanted or step.branches or not step.explanation or not (chain := step.explanation.opened):
            return []
        author, first = replace(self, detail=Detail.REASONS, on_demand=False, opening=False), chain.steps[0]
        if first.branches:
            return author._branches(p, first, [])
        calculation = author.calculation(p, [chain], [])
        return [calculation] if chain.steps[1:] else [Paragraph(sentence(calculation.lines[0].reason))]

    def reason(self, p: Printer, step: Step) -> Prose:
        """What the step cites, the author's words, and the values that it computed."""
        why = step.why.strip().removesuffix(".")
        cited: Prose = ["by ", *enumerated([self._cited(cite, why) for cite in step.cites])] if step.cites else []
        choices: list[Prose] = [[related(p.small(name), "=", p.small(value))] for name, value in step.chosen]
        words = strung(
            ", " if _CONTINUES.match(why) else "; ", [cited, p.renamed(parse(why)) if why else worded(p, step.reason)]
        )
        words = strung("; ", [method(step) if step.branches else [], words])
        return strung(", ", [words, ["with ", *enumerated(choices)] if choices else []])

    def _cited(self, cite: Citation | Chain, why: str) -> Prose:
        if isinstance(cite, Chain):
            return self.references.get(cite, ["an earlier derivation"])
        title = _called(cite.title or cite.name)
        if cite.name not in self.references:
            return title
        helpful = prose_width(title) < _SHORT_TITLE and cite.title.lower() not in why.lower()
        return [*self.references[cite.name], *([" (", *title, ")"] if helpful else [])]


def _kind(entry: Entry) -> str:
    if entry.status.is_derived or all(part.on_trust for part in entry.parts):
        return "Lemma" if entry.auxiliary else "Theorem"
    return "Claim"


def _resting(plan: Outline, source: Prose) -> Prose:
    """What a heading says of the setting that the statement leaves out."""
    within: Prose = ["in " if plan.kept.is_whole else "in the notation of ", *source]
    return strung(", ", [within, _waived(plan.kept)]) if plan.kept else []


def _waived(kept: Setting) -> Prose:
    facts = enumerated([[kept.printer.small(hypothesis)] for hypothesis in kept.waived])
    return ["without assuming that ", *facts] if facts else []


def _trust(chains: Sequence[Chain]) -> list[Block]:
    """What a reader must know of a result that is not proved from nothing."""
    if all(chain.on_trust for chain in chains):
        return [Paragraph([Strong("This is taken on trust."), " It is not proved here."])]
    names: list[Prose] = [[name] for name in sorted({name for chain in chains for name in chain.rests_on})]
    verb = "is" if len(names) == 1 else "are"
    return [Paragraph(["This rests on ", *enumerated(names), f", which {verb} taken on trust."])] * bool(names)


def _fails_inside(step: Step) -> bool:
    return any(not chain.status.is_derived for branch in step.branches for chain in branch.chains)


def _says_it_all(step: Step) -> bool:
    """Whether the parts of its argument can stand in place of the line."""
    return bool(step.branches) and not step.why and not step.cites and (not step.failure or _fails_inside(step))


def _is_worth_saying(branch: Branch, step: Step) -> bool:
    """Unless it is proved, and only says that the cases leave nothing out, or repeats a hypothesis."""
    is_plain = branch.role == "cover" or (branch.role == "exists" and branch.chains[0].start in step.statement.given)
    return not is_plain or any(chain.status is not Status.PROVED for chain in branch.chains)


def _heading(proved: bool) -> str:
    return "Proof" if proved else "Attempted proof"


def _reference(stated: Assertion) -> Prose:
    return [Link(stated.name.replace(" ", "\u00a0"), stated.label)]


def _called(title: str) -> Prose:
    """A title within a sentence."""
    return parse(re.sub(r"^(The|An?) ", lambda article: article[0].lower(), title))


def _parameters(p: Printer, chains: Sequence[Chain]) -> Prose:
    """Introduce what a chain minimises over. The steps need its hypotheses, which the statement no longer has."""
    names, given = set[Term](), list[Term]()
    for chain in chains:
        stated = separate(chain.statement.given)
        own = [h for step in chain.steps for h in separate(step.statement.given) if h not in stated]
        chosen = {name for step in chain.steps for name, _ in step.chosen}
        names |= chosen.union(*(h.free for h in own)) - set(chain.statement.variables)
        given += own
    return setting(p, names, given, _symbols_of(p, names, chains)) if names or given else []


def _symbols_of(p: Printer, names: set[Term], chains: Sequence[Chain]) -> list[Term]:
    """The symbols in the chains that could not be defined before these letters were introduced."""
    waiting = [term for term in shorthand.definitions(p) if shorthand.letters(term) & names]
    seen = {part.data for chain in chains if waiting for term in every_term(chain) for part in term.subterms()}
    return [term for term in waiting if term.data in seen]


def _conditions(step: Step) -> list[Term]:
    """What a proved step needs for its terms to have values."""
    claims = separate([step.statement.claim]) if step.status is Status.PROVED else []
    return [condition for condition in separate(map(defined, claims)) if condition.free]


def _finite(p: Printer, statements: Sequence[Statement]) -> list[Block]:
    """One by one."""
    assumed: list[Prose] = [[p.small(formula)] for formula in separate(s.finite_means for s in statements)]
    return [Paragraph(["Its expectations are assumed to exist: ", *strung("; ", assumed), "."])] * bool(assumed)


def _stated(plan: Outline) -> list[Block]:
    def display(words: Prose, part: Part, random: bool) -> Display:
        return Display([*words, then(random)] if words else ["Almost surely"] * random, part.claim)

    if len(plan.parts) == 1:
        return [display([*plan.setting, *plan.parts[0].setting], plan.parts[0], plan.parts[0].random)]
    surely = any(part.random and not part.setting for part in plan.parts)
    items = [Item(part.label, display(part.setting, part, part.random and not surely)) for part in plan.parts]
    return [Parts([*plan.setting, then(surely) + ":"] if plan.setting else ["Almost surely:"] * surely, items)]
