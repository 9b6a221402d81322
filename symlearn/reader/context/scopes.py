"""How long a fact lasts, and what a newer fact does to it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from ..meaning.facts import Fact, Knowledge
from ..meaning.sets import INTEGERS, REALS
from ..meaning.sorts import is_capital, is_particular
from ..syntax.tree import Node, chain, free_keys, key, symbol
from .declarations import is_declaration

THEOREMS = {"theorem", "thm", "lemma", "lem", "proposition", "prop", "corollary", "cor", "claim", "fact"}
THEOREMS |= {"exercise", "problem", "question"}
PROOFS = {"proof", "solution", "answer"}
ENVIRONMENTS = THEOREMS | PROOFS | {"example"}
_BRIEF = ("paragraph", "sentence", "formula", "clause")
_SORTS = ("type", "function", "class", "event", "vector", "matrix")


@dataclass
class Frame:
    kind: str  # document, section, an environment, part (of a theorem), case, or one of _BRIEF
    level: int = 0
    facts: list[Fact] = field(default_factory=list)
    hidden: list[Fact] = field(default_factory=list)  # outer facts that come back when it ends
    parts: dict[str, list[Fact]] = field(default_factory=dict)  # the facts of (a), (b) and so on
    label: str = ""  # of a part
    premises: list[list[Fact]] = field(default_factory=list)  # of each sentence of a theorem that starts "If" or "For"


class Scopes:
    def __init__(self) -> None:
        self.known = Knowledge()
        self.asserting = True  # false while the text denies, asks or wishes what it says
        self.frames = [Frame("document")]
        self._unproved: list[Frame] = []
        self._bare_proof = False  # which lasts until the next environment
        self._home: dict[Fact, Frame] = {}
        self._recent: set[Fact] = set()  # those of this sentence

    def open(self, kind: str, level: int = 0) -> None:
        self.frames.append(Frame(kind, level))
        if kind == "sentence":
            self._recent.clear()

    def close(self, kind: str) -> Frame | None:
        """End the innermost frame of a kind, if there is one, and those within it."""
        frame = next((frame for frame in self.frames[:0:-1] if frame.kind == kind), None)
        while frame and any(frame is other for other in self.frames):
            self._end(self.frames.pop())
        return frame

    def _end(self, frame: Frame) -> None:
        frame.facts = [fact for fact in frame.facts if self.known.holds(fact)]
        for fact in frame.facts:
            self.known.remove(fact)
        for fact in frame.hidden:
            self.known.add(fact)
        for fact in frame.facts if frame.kind not in ("formula", "clause") else []:
            if fact.origin != "comment":
                self._lapse(fact, in_section=frame.kind != "section")

    def _lapse(self, fact: Fact, *, in_section: bool) -> None:
        """An author may well rely on what was said in words, in a place that symlearn takes to have ended."""
        is_space = fact.kind == "type" and (fact.tree in (REALS, INTEGERS) or fact.tree.args[:1] == (REALS,))
        if is_space and fact.tree.args and is_capital(fact.name):
            self.known.once_matrices.add(fact.name)
        is_passing = not in_section and fact.kind == "condition" and not is_declaration(fact.tree)
        if is_space or is_passing or fact.kind in ("random", "constant", "function", "vector", "matrix"):
            return
        if fact.kind == "type" and fact.tree.op != "power" or _bound(fact):
            condition = fact.tree if fact.kind == "condition" else chain(fact.subject, "\\in", fact.tree)
            fact = replace(fact, kind="former", subject=symbol(min(fact.names)), tree=condition)
            if not self.known.about(fact.name, "condition", "definition", "type"):
                for older in self.known.about(fact.name, "former")[1:]:
                    self.known.remove(older)
                self._file(fact, self.frames[0])
            return
        for name in fact.names:
            if not self.known.about(name, "lapsed", "definition", *(_SORTS if fact.kind != "condition" else ())):
                self._file(replace(fact, kind="lapsed", subject=symbol(name)), self.frames[0])

    def section(self, level: int) -> None:
        while len(self.frames) > 1 and (self.frames[-1].kind != "section" or self.frames[-1].level >= level):
            self._end(self.frames.pop())
        self._unproved.clear()
        self.known.called.clear()
        self.known.transposed.clear()
        self.known.speaks_of_matrices = False
        self.open("section", level)

    def begin(self, name: str) -> None:
        """A proof has the facts of the latest theorem that has had none."""
        if self._bare_proof:
            self.end("proof")
        self.close("paragraph")
        self.open(name)
        if name in PROOFS and self._unproved:
            theorem = self._unproved.pop()
            self.frames[-1].parts = theorem.parts
            self._restore(theorem.facts)
            if len(theorem.premises) == 1:  # several are cases
                self._restore(theorem.premises[0])

    def keep_premises(self) -> None:
        """What this sentence assumes in passing is assumed in the proof, if it is in the statement of a theorem."""
        whole = self._lasting
        if whole.kind in THEOREMS:
            brief = (fact for frame in self.frames if frame.kind in _BRIEF for fact in frame.facts)
            whole.premises.append([fact for fact in brief if fact in self._recent and self.known.holds(fact)])

    def keep_setting(self) -> None:
        """Take over the facts of the latest theorem that is no lemma."""
        main = next((frame for frame in self._unproved[::-1] if frame.kind not in ("lemma", "lem")), None)
        self._restore(main.facts if main else [])

    def start_proof(self) -> None:
        """For a proof that has no environment of its own."""
        if self._unproved and not self.in_theorem:
            self.begin("proof")
            self._bare_proof = True

    @property
    def _lasting(self) -> Frame:
        return next(frame for frame in self.frames[::-1] if frame.kind not in _BRIEF)

    @property
    def in_theorem(self) -> bool:
        return any(frame.kind in THEOREMS | PROOFS for frame in self.frames)

    def end(self, name: str) -> None:
        self.part("")
        self._bare_proof = False
        frame = self.close(name)
        if frame and name in THEOREMS:
            self._unproved.append(frame)

    def part(self, label: str) -> None:
        """Start a labelled part of a theorem or of its proof. An empty label only ends the last one."""
        whole = next((frame for frame in self.frames[::-1] if frame.kind in THEOREMS | PROOFS), None)
        if whole is None:
            return
        ended = self.close("part")
        if ended and whole.kind in THEOREMS:
            whole.parts[ended.label] = ended.facts
        if label:
            self.close("paragraph")
            self.open("part")
            self.frames[-1].label = label
            self._restore(whole.parts.get(label, []))

    def end_case(self) -> None:
        """A case ends within the section or environment in which it began."""
        self.close("paragraph")
        if self.frames[-1].kind == "case":
            self.close("case")

    def _restore(self, facts: list[Fact]) -> None:
        for fact in facts:
            self.add(replace(fact))

    def add(self, fact: Fact, life: str = "") -> None:
        """`life` is one of _BRIEF, for a fact that ends with that."""
        if not self.asserting and life not in ("formula", "clause") and _restricts(fact):
            for name in sorted(fact.names):
                self.add(replace(fact, kind="described", subject=symbol(name)), life)
            return
        wanted = _BRIEF[_BRIEF.index(life) + 1 :] if life else _BRIEF
        if life == "paragraph" and all(frame.kind != life for frame in self.frames):
            at = next((at for at, frame in enumerate(self.frames) if frame.kind in _BRIEF), len(self.frames))
            self.frames.insert(at, Frame(life))
        frame = next(frame for frame in self.frames[::-1] if frame.kind not in wanted)
        if self._is_settled(fact):
            return
        for old in dict.fromkeys(old for name in fact.names for old in self.known.about(name)):
            if _gives_way(old, fact, self.known):
                self._hide(old, frame)
            elif old not in self._recent and _starts_afresh(old, fact):
                self._hide(old, frame)
                self._lapse(old, in_section=True)
        self._recent.add(fact)
        self._file(fact, frame)

    def _file(self, fact: Fact, frame: Frame) -> None:
        frame.facts.append(fact)
        self._home[fact] = frame
        self.known.add(fact)

    def forget(self, names: set[str]) -> None:
        """Until the section or environment ends."""
        frame = self._lasting
        for fact in [fact for name in names for fact in self.known.about(name)]:
            self._hide(fact, frame)

    def _hide(self, fact: Fact, frame: Frame) -> None:
        if self.known.holds(fact):
            self.known.remove(fact)
            frame.hidden += [fact] * (self._home.get(fact) is not frame and fact.kind not in ("lapsed", "former"))

    def _is_settled(self, fact: Fact) -> bool:
        """A comment's word stands over what the prose seems to say."""
        if fact.origin == "comment" or fact.kind not in (*_SORTS, "constant", "described"):
            return False
        rivals = self.known.about(fact.name, *(() if fact.kind == "described" else (*_SORTS, "definition")))
        is_space = fact.kind != "type" or fact.tree.op in ("symbol", "power")
        return is_space and any(rival.origin == "comment" for rival in rivals)


def _restricts(fact: Fact) -> bool:
    """Whether it says more of its letters than what kind of thing they are."""
    if fact.kind == "definition":
        return fact.origin == "prose"
    return fact.kind == "condition" or fact.kind == "type" and fact.tree.op == "bracket"


def _starts_afresh(old: Fact, new: Fact) -> bool:
    """Prose that takes any real t has done with an earlier t > 0."""
    return new.kind == "type" and new.tree == REALS and "comment" not in (old.origin, new.origin) and bool(_bound(old))


def _bound(fact: Fact) -> tuple[Node, set[str]] | None:
    """The letter and the sides from which a condition such as 0 < p < 1 bounds it by numbers."""
    sides = [side for side in fact.tree.args if free_keys(side)] if fact.tree.op == "chain" else []
    if fact.kind != "condition" or len(sides) != 1 or not key(sides[0]):
        return None
    at, signs = fact.tree.args.index(sides[0]), fact.tree.text.split()
    rising = {"<": "below", "\\le": "below", ">": "above", "\\ge": "above"}
    falling = {"<": "above", "\\le": "above", ">": "below", "\\ge": "below"}
    before = [falling.get(sign, sign) for sign in signs[max(0, at - 1) : at]]
    return sides[0], {*before, *(rising.get(sign, sign) for sign in signs[at : at + 1])}


def _gives_way(old: Fact, new: Fact, known: Knowledge) -> bool:
    if old.kind in ("lapsed", "former"):
        return new.kind not in ("described", "obscure")
    if old.kind == "described":
        return new.origin == "comment" or new.kind == "definition" or new.kind == "type" and new.place != old.place
    if new.kind == "definition":
        same = old.subject == new.subject or not (new.subject.op == "lower" and new.subject.args[1].op == "number")
        return old.kind == "obscure" or old.kind in ("definition", "function") and same and old.is_for(new.subject)
    if new.kind in _SORTS and old.kind in (*_SORTS, "definition"):
        if old.kind == "definition":  # a type may also be said of what is defined
            return new.kind == "function" and new.origin == "comment" and not old.parameters
        if is_particular(old) and old.subject != new.subject:
            return False
        return new.kind in ("type", "class", "event") or old.kind == new.kind and new.tree.op != "nothing"
    if new.kind == "type" and old.kind == "condition" and old.place != new.place and old.origin != "comment":
        return any(rival.kind == "type" and rival.tree != new.tree for rival in known.about(new.name))
    if new.kind in ("random", "constant") and old.kind in ("random", "constant"):
        return True
    earlier, later = _bound(old), _bound(new)
    if earlier and later and (old.place != new.place or new.origin != "comment") and earlier[0] == later[0]:
        # x > 0 and then x < 0 is a new case; x > 0 and then x < 1 says more.
        numbers = [side for fact in (old, new) for side in fact.tree.args if not key(side)]
        return (
            bool(earlier[1] & later[1])
            and old.origin != "comment"
            or len(set(numbers)) == 1
            and earlier[1] != later[1]
            and "\\ne" not in earlier[1] | later[1]
        )
    return old.kind == new.kind == "condition" and old.tree == new.tree
