"""The steps of a chain of relations, and what the chain leaves in force."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from ...parsing.declarations import facts_of, is_declaration, obscured, saying
from ...parsing.meaning.facts import Fact, index_letters, name_of, names_written
from ...parsing.meaning.usage import usage_of
from ...parsing.syntax.atoms import Atom, spell
from ...parsing.syntax.tree import NOTHING, Node, chain, free_keys, key, symbol
from .cues import HEDGE, Stance, first_unread
from .relevance import Index
from .roles import Role, role_of, signature
from .scopes import PROOFS, THEOREMS, Frame, Scopes, restricts
from .steps import Question, Relation, Side, Step
from .tails import positive_deviations

_OTHER_SENSES = ("d", "c", "+c", "p", "law", "l", "dist", "st", "cx")  # as marks over a sign
_RISING, _FALLING = {"=", "\\le", "<"}, {"=", "\\ge", ">"}


@dataclass
class Link:
    relation: Relation
    notes: str = ""  # the words in its margin
    local: list[Fact] = field(default_factory=list)  # the facts in its margin


@dataclass(frozen=True)
class Setting:
    """Where a chain stands."""

    stance: Stance
    display: bool
    unread: str = ""  # why the text may say more than was read
    reason: str = ""
    hedge: str = ""  # why it is not meant as it stands
    cited: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    general: frozenset[str] = frozenset()
    is_one_case: bool = False  # whether the words may confine it to some steps of a recursion
    has_witness: bool = False  # whether it holds "for some" value of a letter, which has that value from then on


class Chains:
    def __init__(self, scopes: Scopes, steps: list[Step]) -> None:
        self.scopes, self.steps, self.index = scopes, steps, Index(scopes.known)
        self.seen: set[Node] = set()  # the letters of earlier sentences and displays
        self.alone: set[str] = set()  # the letters that the words of this paragraph have singled out
        self.tails: dict[Node, frozenset[str]] = {}
        self.labelled: dict[str, list[Question]] = defaultdict(list)

    def see(self, tree: Node) -> None:
        names = list(names_written(tree))
        self.seen.update(names, (symbol(key(name)) for name in names))
        self.seen.update(signature(part) for part in tree.walk() if part.op == "call")

    def add(self, fact: Fact, life: str = "") -> None:
        if fact.kind in ("condition", "claim", "definition"):
            fact = replace(fact, particular=fact.particular | (index_letters(fact.tree) | fact.names) & self.alone)
        self.scopes.add(fact, life)
        if fact.kind == "definition":
            self.index.note_definition(fact)

    def lone(self, side: Side, setting: Setting) -> None:
        """A formula with no relation is read for its shapes, if a letter of it has one."""
        known = self.scopes.known
        if any(known.latest(name, "type") for name in free_keys(side.tree)) and not key(side.tree):
            relation = Relation(side, Atom("said", "", side.atoms[0].place), Side(()))
            question = Question(relation, self.index.bearing_on([side.tree], ()), "lone")
            self.steps.append(Step(relation.sign.place, relation.written, question=question, display=setting.display))

    def read(self, links: list[Link], setting: Setting) -> None:
        relations, claims = [link.relation for link in links], list[Question]()
        roles = [role_of(relations, at, setting.stance, self.scopes.known, self.seen) for at in range(len(links))]
        for link, role in zip(links, roles, strict=True):
            relation = link.relation
            said = saying("", relation.sign.place, "display")
            for fact in positive_deviations(relation.tree, self.scopes.known, said, self.tails):
                self.scopes.guess(fact)
            step = Step(relation.sign.place, relation.written, display=setting.display)
            if role.kind != "claim":
                self._take(relation, role, roles[0], setting)
                step.status, step.message = "definition", _told(role, relation)
            if relation.error:
                step.status, step.message = "unread", relation.error
                self._set_aside(relation, setting)
            elif role.kind == "claim":
                step.question = self._question(link, relations, role, setting)
                claims.append(step.question)
            elif role.kind in ("definition", "hypothesis"):
                read = Relation(Side((), role.body), Atom("said"), Side(())) if role.body != NOTHING else relation
                known = self.index.bearing_on(read.trees, ())
                step.question = Question(read, known, "given", (relation,), unread=setting.unread)
            if setting.display or step.status != "definition":
                self.steps.append(step)
        if not (setting.stance.doubted or setting.hedge.startswith("the words") and not setting.has_witness):
            self._carry_forward(claims, relations, roles[0], setting)
        elif not setting.stance.doubted and "probability" in setting.hedge:  # for a step on that event to cite
            for label in setting.labels:
                self.labelled[label] += [replace(claim, is_on_an_event=True) for claim in claims]
        for usage in (usage_of(tree) for relation in relations for tree in relation.trees):
            self.scopes.known.called |= usage.called - usage.bare
            self.scopes.known.transposed |= usage.with_transposes(is_power=symbol("T") in self.seen).transposed

    def _question(self, link: Link, relations: list[Relation], role: Role, setting: Setting) -> Question:
        relation, sign = link.relation, link.relation.sign
        # A theorem is not used in its own proof.
        frames = (frame.proves or frame for frame in self.scopes.frames)
        own = {number for frame in frames if frame.kind in THEOREMS for number in frame.conclusions}
        cited = [
            question for label in setting.cited for question in self.labelled[label] if own.isdisjoint(question.steps)
        ]
        known = self.index.bearing_on(relation.trees, {n for question in cited for n in question.steps}, link.local)
        hedge = setting.hedge or (found := HEDGE.search(link.notes)) and f"its margin says '{found[0]}'" or ""
        if "?" in sign.mark or has_other_sense(sign) or sign.scripted:
            hedge = "its sign is marked"
        if sign.text in ("\\ne", "\\notin"):
            hedge = "≠ often means only that the sides are not always equal"
        if setting.stance.revises and role.head == relation.left.tree and known.about(name_of(role.head), "definition"):
            hedge = hedge or "it may define its left side anew"
        word = first_unread(link.notes)
        at = relations.index(relation)
        return Question(
            relation,
            known,
            chain=tuple(relations[max(0, at - 3) : at + 4]),
            lemmas=self.index.lemmas_for(relation.tree, cited, own),
            steps=(len(self.steps),),
            general=setting.general,
            unread=setting.unread,
            reason=setting.reason or word and f"its margin says '{word}'" or "it cites an earlier result" * bool(cited),
            hedge=hedge,
            cites=bool(cited),
            is_asserted=setting.display or setting.stance.cue == "concludes",
            is_doubted=setting.stance.doubted,
            may_define=role.head != NOTHING and setting.stance.cue != "concludes" and not known.annotated,
            is_new=frozenset(name for name in free_keys(relation.tree) if symbol(name) not in self.seen),
        )

    def _take(self, relation: Relation, role: Role, first: Role, setting: Setting) -> None:
        stance, sign = setting.stance, relation.sign
        said = saying(relation.written, sign.place, "display" if setting.display else "prose")
        life = stance.life if stance.near else ""
        if relation.error:
            return
        if has_other_sense(sign):
            self._set_aside(relation, setting)
        elif role.kind == "assignment":
            self.scopes.forget([name_of(role.head)] if name_of(role.head) else [])
            self._set_aside(relation, setting)
        elif role.kind == "definition":
            self._define(role, said, setting, is_marked=sign.text != "=")
        elif role.head != NOTHING:
            self.add(replace(said, kind="type", subject=role.head, tree=role.body))
        else:
            subject = first.head if first.kind == "definition" and role.kind == "declaration" else relation.left.tree
            whole = (
                chain(subject, sign.text.replace(":", ""), relation.right.tree) if ":" in sign.text else relation.tree
            )
            whole = whole._replace(args=(subject, relation.right.tree)) if sign.kind == "relation" else whole
            for fact in facts_of(whole, replace(said, certain=role.kind == "hypothesis" or stance.declares)):
                self.add(fact, life * restricts(fact))

    def _define(self, role: Role, said: Fact, setting: Setting, *, is_marked: bool) -> None:
        """A value that a letter is given is a hypothesis, which ends as they do, and no abbreviation."""
        stance, is_set = setting.stance, role.body.text[:2] == "\\{" or role.body.op in ("grid", "bracket")
        is_value = not free_keys(role.body) and not is_set or role.body.op == "symbol" and not setting.display
        if is_value and not is_marked and role.head.op != "call":
            said = replace(said, certain=stance.declares or setting.display)
            life = stance.life or ("" if stance.assumes or setting.display else "paragraph")
            self.add(replace(said, kind="condition", tree=chain(role.head, "=", role.body)), life)
        else:
            life = "sentence" if stance.cue == "supposes" and stance.near else ""
            self.add(_definition(said, role.head, role.body, setting), life)

    def _set_aside(self, relation: Relation, setting: Setting) -> None:
        head = name_of(relation.left.tree)
        letters = {
            atom.text for side in (relation.left, relation.right) for atom in side.atoms if atom.kind == "letter"
        }
        said = saying(relation.written, relation.sign.place, "display" if setting.display else "prose")
        for fact in obscured({head} if head else letters, said):
            self.scopes.add(fact, revising=False)

    def _carry_forward(self, claims: list[Question], relations: list[Relation], first: Role, setting: Setting) -> None:
        """Each claim may be used from here on, and so may what the chain says as a whole. Not an equality in law."""
        claims = [claim for claim in claims if not has_other_sense(claim.relation.sign)]
        theorem = self.scopes.innermost(THEOREMS | PROOFS)
        theorem = theorem if theorem and theorem.kind in THEOREMS else None
        is_plain = not any(has_other_sense(relation.sign) for relation in relations)
        whole = _whole(claims, relations) if is_plain else None
        if whole:
            known = self.index.bearing_on(whole.relation.trees, ())
            whole = replace(whole, known=known)
        for question in [*claims, *filter(None, [whole])]:
            relation = question.relation
            said = saying(relation.written, relation.sign.place, "display", certain=False)
            said = replace(said, steps=question.steps)
            self.add(replace(said, kind="claim", tree=relation.tree))
            is_value = is_plain and question is (whole or claims[0]) and relation.sign.text in ("=", "\\in")
            if first.head != NOTHING and is_value:
                self._restate(first, question, said, setting)
        for question in [whole] if whole else claims:
            for label in setting.labels:
                self.labelled[label].append(question)
            if theorem or setting.display:
                self.index.note_result(question)
        if theorem:
            theorem.conclusions += [question.steps[0] for question in claims]

    def _restate(self, first: Role, question: Question, said: Fact, setting: Setting) -> None:
        """A claim that gives a letter's value may be put in for the letter."""
        head, value = first.head, question.relation.right.tree
        is_whole = question.relation.left.tree == head or question.chain[0].left.tree == head
        is_plain = not free_keys(value) or value.op == "symbol" or name_of(head) in self.scopes.known.unfolded(value)
        if is_whole and (not is_plain or head.op in ("lower", "upper") and key(head) in free_keys(value)):
            self.add(_definition(said, head, value, setting))

    def conclude(self, proof: Frame) -> None:
        """Check a theorem against its proof, apart from what rests on the proof's own hypotheses."""
        assert proof.proves
        stated = [*proof.proves.facts, *(fact for premise in proof.proves.premises[:1] for fact in premise)]
        trees = {fact.tree for fact in stated}
        own = [fact for fact in proof.facts if fact.kind == "condition" and fact.tree not in trees]
        theirs = {
            name
            for number in proof.proves.conclusions
            if (q := self.steps[number].question)
            for name in free_keys(q.relation.tree)
        }
        assumed = {
            name
            for fact in own
            if fact.certain
            for name in fact.names
            if name in theirs or not is_declaration(fact.tree)
        }
        kept = [fact for fact in proof.facts if fact.kind in ("claim", "definition")]
        kept = [fact for fact in kept if not (fact.steps and free_keys(fact.tree) & assumed)]
        for step in (self.steps[number] for number in proof.proves.conclusions):
            if question := step.question:
                before = list(question.known)
                defined = {fact.name for fact in before if fact.kind == "definition" and not fact.steps}
                mine = free_keys(question.relation.tree)
                later = [fact for fact in kept if fact.steps or fact.name not in defined | mine][-12:]
                later = [replace(fact, certain=False) if own else fact for fact in later]
                step.question = replace(question, known=question.known.only([*before, *later]))


def has_other_sense(sign: Atom) -> bool:
    """Whether a mark or a script makes it a relation in law, in probability or up to a constant."""
    scripts = (spell(script) for script in (sign.below, sign.above) if script)
    marks = (re.sub(r"\\(?:math|text)\w*|[{}. ]", "", mark).lower() for mark in (sign.mark, *scripts))
    return sign.kind == "relation" and sign.text != "\\sim" and any(mark in _OTHER_SENSES for mark in marks)


def _definition(said: Fact, head: Node, body: Node, setting: Setting) -> Fact:
    particular = frozenset(index_letters(head) if setting.is_one_case else ())
    return replace(said, kind="definition", subject=head, tree=body, particular=particular)


def _whole(claims: list[Question], relations: list[Relation]) -> Question | None:
    """The first side against the last, where the signs between them agree."""
    signs = {question.relation.sign.text for question in claims}
    is_all = [question.relation for question in claims] == relations[len(relations) - len(claims) :]
    if len(relations) < 2 or not claims or not is_all or not (signs <= _RISING or signs <= _FALLING):
        return None
    strongest = next(sign for sign in ("<", ">", "\\le", "\\ge", "=") if sign in signs)
    start = relations[0] if relations[0].sign.text in ("=", ":=") else claims[0].relation
    sign = replace(claims[-1].relation.sign, text=strongest)
    steps = tuple(question.steps[0] for question in claims)
    return replace(
        claims[-1], relation=Relation(start.left, sign, relations[-1].right), steps=steps, chain=(start,), lemmas=()
    )


def _told(role: Role, relation: Relation) -> str:
    if role.kind != "definition":
        return "an assignment" if role.kind == "assignment" else f"a {role.kind}, taken as given"
    return f"defines {spell((relation.left if role.head == relation.left.tree else relation.right).atoms)}"
