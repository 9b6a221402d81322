"""How long a fact lasts, how certain it stays, and what a newer fact does to it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from ...parsing.meaning.facts import Fact, Knowledge, index_letters
from ...parsing.meaning.sets import REALS
from ...parsing.meaning.sorts import is_particular
from ...parsing.syntax.properties import OF_FUNCTIONS
from ...parsing.syntax.tree import Node, free_keys, key, symbol

THEOREMS = {"theorem", "lemma", "proposition", "corollary", "claim", "fact", "exercise", "problem", "question"}
THEOREMS |= {"thm", "lem", "prop", "cor"}
PROOFS = {"proof", "solution", "answer"}
ENVIRONMENTS = THEOREMS | PROOFS | {"example", "definition", "remark", "aside", "struck"}
_BRIEF = ("paragraph", "sentence", "formula", "clause")
_SORTS = ("type", "function", "class", "event", "vector", "matrix")
_ASIDES = ("aside", "example", "illustration")
_REMARKS = ("described", "obscure")


@dataclass(eq=False)
class Frame:
    kind: str  # document, section, an environment, part (of a theorem), item, case, illustration, or one of _BRIEF
    level: int = 0
    label: str = ""  # of a part
    facts: list[Fact] = field(default_factory=list)
    hidden: list[Fact] = field(default_factory=list)  # outer facts that come back when it ends
    parts: dict[str, list[Fact]] = field(default_factory=dict)  # the facts of (a), (b) and so on
    premises: list[list[Fact]] = field(default_factory=list)  # of each sentence of a theorem that has some
    conclusions: list[int] = field(default_factory=list)  # the steps that a theorem claims
    proves: Frame | None = None


def restricts(fact: Fact) -> bool:
    """Whether it says more of its letters than what kind of thing they are, or what they abbreviate."""
    if fact.kind == "type":
        return fact.tree.op not in ("power", "transpose", "like") and fact.tree != REALS
    return fact.kind in ("condition", "claim")


def is_optimum(fact: Fact) -> bool:
    """Whether it defines a letter as a minimiser or a maximiser, which "if" only supposes it to be."""
    return fact.kind == "definition" and fact.tree.op == "binder" and fact.tree.text.startswith("arg")


def _is_example(fact: Fact) -> bool:
    """Whether it is a function such as f(x) = x² from an earlier section, which gives way to any function f."""
    is_old = fact.kind == "definition" and not fact.certain and bool(fact.parameters)
    return is_old and free_keys(fact.tree) <= {"e", "\\pi", *map(key, fact.parameters)}


class Scopes:
    def __init__(self) -> None:
        self.known = Knowledge()
        self.frames = [Frame("document")]
        self.proofs: list[Frame] = []  # those that have ended
        self.theorems: dict[str, Frame] = {}  # by their labels
        self._unproved: list[Frame] = []
        self._home: dict[Fact, Frame] = {}
        self._sentence: set[Fact] = set()  # the facts of this sentence
        self._paragraph: set[Fact] = set()
        self._guesses: set[Fact] = set()

    def innermost(self, kinds: Iterable[str]) -> Frame | None:
        return next((frame for frame in self.frames[:0:-1] if frame.kind in kinds), None)

    def open(self, kind: str, level: int = 0) -> None:
        self.frames.append(Frame(kind, level))
        if kind == "sentence":
            self._sentence.clear()

    def close(self, *kinds: str) -> None:
        """End the innermost frame of these kinds, if there is one, and those within it."""
        frame = self.innermost(kinds)
        while frame in self.frames:
            self._end(self.frames.pop())

    def start_example(self) -> None:
        """One in the running text, which ends with its paragraph."""
        if not self.innermost(["illustration"]):
            self.close("paragraph")
            self.open("illustration")

    def end_paragraph(self) -> None:
        self.close("paragraph")
        if self.frames[-1].kind == "illustration":
            self.close("illustration")
        for fact in list(self.frames[-1].facts) if self.frames[-1].kind == "case" and self._has_claims else ():
            self._doubt(fact, self.frames[-1])  # nothing marks the end of the last case
        self._paragraph.clear()

    @property
    def _has_claims(self) -> bool:
        return any(fact.steps for fact in self._paragraph)

    def _end(self, frame: Frame) -> None:
        """Notation outlasts its place, though in doubt. What was assumed there is over, unless a section or item is."""
        frame.facts = [fact for fact in frame.facts if self.known.holds(fact)]
        for fact in frame.facts:
            self.known.remove(fact)
        for fact in frame.hidden:
            self.known.add(fact)
        self._account_for(frame)
        for fact in frame.facts if frame.kind not in ("formula", "clause", "struck") else ():
            is_over = frame.kind not in ("section", "item") if restricts(fact) else frame.kind in _ASIDES
            is_over |= frame.kind == "sentence" and is_optimum(fact)
            if fact in self._guesses:
                continue
            if fact.origin == "comment" or fact.steps and (is_over or fact.kind == "claim" and frame.kind != "item"):
                continue
            if is_over and fact.kind not in _REMARKS and (restricts(fact) or fact.kind == "definition"):
                self.mention(fact.names, replace(fact, kind="lapsed"))
            elif frame.kind in ("definition", "item", *_BRIEF) and not restricts(fact):
                is_supposed = frame.kind == "sentence" and fact.kind == "definition"
                self.add(replace(fact, certain=False) if is_supposed else fact)
            elif not any(rival.kind == fact.kind for rival in self.known.about(fact.name) if rival in frame.hidden):
                self.add(replace(fact, certain=False), revising=False)

    def _account_for(self, frame: Frame) -> None:
        whole = self.innermost(THEOREMS | PROOFS)
        if frame.kind in THEOREMS:
            self._unproved.append(frame)
        elif frame.proves:
            self.proofs.append(frame)
        elif whole and whole.kind in THEOREMS and frame.kind == "part":
            whole.parts[frame.label] = frame.facts

    def mention(self, names: Iterable[str], said: Fact) -> None:
        """Note that something which is not used was said of these letters."""
        for name in sorted(names):
            if not self.known.latest(name, said.kind):
                self._file(replace(said, subject=symbol(name), steps=()), self.frames[0])

    def section(self, level: int) -> None:
        self.end_paragraph()
        while len(self.frames) > 1 and (self.frames[-1].kind != "section" or self.frames[-1].level >= level):
            self._end(self.frames.pop())
        self._unproved.clear()
        self.known.called.clear()
        self.known.transposed.clear()
        self.known.speaks_of_matrices = False
        self.open("section", level)

    def begin(self, name: str, level: int = 0, cited: Sequence[str] = ()) -> None:
        """A proof has the hypotheses of the theorem that its title cites, or else of the latest that has had none."""
        if name not in ("aside", "struck"):
            self.end_paragraph()
            while self.frames[-1].level < 0:  # what a heading in the text began lasts until the next such thing
                self._end(self.frames.pop())
        self.open(name, level)
        named = [self.theorems[label] for label in cited[:1] if label in self.theorems]
        for theorem in (named if cited else self._unproved[-1:]) if name in PROOFS else ():
            self._unproved, self.frames[-1].proves = (
                [other for other in self._unproved if other is not theorem],
                theorem,
            )
            self.frames[-1].parts = theorem.parts
            for example in filter(_is_example, theorem.hidden):
                self._hide(example, self.frames[-1])
            assumed = [fact for fact in theorem.facts if fact.certain or fact.tree.text not in OF_FUNCTIONS]
            self._restore([*assumed, *(theorem.premises[0] if len(theorem.premises) == 1 else ())])

    def keep_premises(self) -> None:
        """What this sentence assumes in passing is assumed in the proof, if it is in the statement of a theorem."""
        brief = [fact for frame in self.frames if frame.kind in _BRIEF for fact in frame.facts]
        found = [fact for fact in brief if fact in self._sentence and not fact.steps and self.known.holds(fact)]
        if found and self._lasting.kind in THEOREMS:
            self._lasting.premises.append(found)

    def keep_setting(self) -> None:
        """Take over the facts of the latest theorem that is no lemma."""
        main = next((frame for frame in self._unproved[::-1] if frame.kind not in ("lemma", "lem")), None)
        self._restore(main.facts if main else [])

    @property
    def _lasting(self) -> Frame:
        return next(frame for frame in self.frames[::-1] if frame.kind not in _BRIEF)

    def part(self, label: str) -> None:
        """Start a part of a theorem or of its proof, or else an item of a list."""
        whole = self.innermost(THEOREMS | PROOFS)
        self.end_part()
        self.open("part" if whole and (label or whole.kind in THEOREMS) else "item", -1)
        self.frames[-1].label = label
        self._restore(whole.parts.get(label, []) if whole and label else [])

    def end_part(self, kinds: tuple[str, ...] = ("part", "item", "case")) -> None:
        self.end_paragraph()
        while self.frames[-1].kind in kinds:
            self._end(self.frames.pop())

    def _restore(self, facts: list[Fact]) -> None:
        for fact in facts:
            if not fact.steps:
                self.add(replace(fact))

    def add(self, fact: Fact, life: str = "", *, revising: bool = True) -> None:
        """`life` is one of _BRIEF, for a fact that ends with that."""
        wanted = _BRIEF[_BRIEF.index(life) + 1 :] if life else _BRIEF
        if life == "paragraph" and not self.innermost([life]):
            at = next((at for at, frame in enumerate(self.frames) if frame.kind in _BRIEF), len(self.frames))
            self.frames.insert(at, Frame(life))
        frame = next(frame for frame in self.frames[::-1] if frame.kind not in wanted)
        if fact.steps:  # a claim lasts no longer than what was assumed of its letters
            said = (old for old in self._about(fact.names) if old not in self._guesses)
            homes = (self._home[old] for old in said if restricts(old) and not old.steps)
            frame = max([frame, *(home for home in homes if home in self.frames)], key=self.frames.index)
        if self._is_settled(fact):
            return
        for old in self._about(fact.names) if revising and not fact.steps else ():
            if _gives_way(old, fact):
                self._retire(old, frame)
            elif fact.origin != "comment" and fact.kind in _REMARKS and old not in self._paragraph:
                self._doubt(old, frame)
        self._sentence.add(fact)
        self._paragraph.add(fact)
        self._file(fact, frame)

    def guess(self, fact: Fact) -> None:
        """What the text does not say ends with its theorem and proof, or else its paragraph, and leaves no trace."""
        self._guesses.add(fact)
        self.add(fact, "" if self.innermost(THEOREMS | PROOFS) else "paragraph", revising=False)

    def _about(self, names: Iterable[str]) -> list[Fact]:
        return list(dict.fromkeys(old for name in sorted(names) for old in self.known.facts.get(name, ())[-50:]))

    def renew(self, names: Iterable[str], *, afresh: bool, anew: bool, is_let: bool) -> None:
        """The text speaks of these letters again, and may bring them in `afresh`, or plainly `anew`."""
        for old in self._about(names):
            if old.origin == "comment" or old in self._sentence:
                continue
            is_stale = _is_example(old) and (old.name in ("f", "g", "h") or bool(self.innermost(THEOREMS)))
            if old.kind == "definition" and (anew or is_let or is_stale) or old.kind == "described" and anew:
                self._hide(old, self._lasting)
            if not restricts(old):
                continue
            is_earlier, is_value = old not in self._paragraph, old.tree.text == "=" and len(old.names) == 1
            if anew or afresh and (is_value or is_earlier and old.tree.op == "is"):
                self._drop(old)
            elif afresh or is_earlier:
                self._doubt(old, self._lasting)

    def doubt(self, names: Iterable[str]) -> None:
        """The text may have given these letters other values."""
        for old in self._about(names):
            self._doubt(old, self._lasting)

    def vary(self, name: str) -> None:
        """A letter that is given a range again has done with the value that an earlier section gave it."""
        for old in self.known.about(name, "definition"):
            if not old.certain:
                self._hide(old, self._lasting)

    def _doubt(self, fact: Fact, frame: Frame) -> None:
        if fact.certain and fact.origin != "comment" and restricts(fact) and self.known.holds(fact):
            home = self._home[fact]
            self._hide(fact, frame)
            self._file(replace(fact, certain=False), max((frame, home), key=self._depth))

    def _depth(self, frame: Frame) -> int:
        return self.frames.index(frame) if frame in self.frames else 0

    def turn(self) -> None:
        """After "conversely" or "in general", what this part of the text has assumed in words is over."""
        self.end_part(("case",))
        for fact in [fact for fact in self._lasting.facts if restricts(fact) and fact.origin != "comment"]:
            if fact.tree.op == "is" or fact.tree.text == "=":
                self._drop(fact)
            else:
                self._doubt(fact, self._lasting)

    def withdraw(self, names: Iterable[str]) -> None:
        """The text drops what it assumed of these letters."""
        for fact in (fact for fact in self._about(names) if restricts(fact) and fact.origin != "comment"):
            self._drop(fact)

    def _drop(self, fact: Fact) -> None:
        self._retire(fact, self._lasting)
        self.mention(fact.names if not fact.steps else (), replace(fact, kind="lapsed"))

    def _retire(self, fact: Fact, frame: Frame) -> None:
        """What was claimed under a hypothesis goes with it."""
        is_hypothesis = restricts(fact) and not fact.steps and self.known.holds(fact)
        for claim in self._about(fact.names) if is_hypothesis else ():
            if claim.steps and self.known.position(claim) > self.known.position(fact):
                self._hide(claim, frame)
        self._hide(fact, frame)

    def _file(self, fact: Fact, frame: Frame) -> None:
        frame.facts.append(fact)
        self._home[fact] = frame
        self.known.add(fact)

    def forget(self, names: Iterable[str]) -> None:
        """Until the section or environment ends."""
        for fact in [fact for name in names for fact in self.known.about(name)]:
            self._hide(fact, self._lasting)

    def _hide(self, fact: Fact, frame: Frame) -> None:
        if self.known.holds(fact):
            self.known.remove(fact)
            frame.hidden += [fact] * (self._depth(self._home[fact]) < self._depth(frame) and fact.kind != "lapsed")

    def _is_settled(self, fact: Fact) -> bool:
        """A comment's word stands over what the prose seems to say."""
        if fact.origin == "comment" or fact.kind not in (*_SORTS, "constant", "described"):
            return False
        rivals = self.known.about(fact.name, *(() if fact.kind == "described" else (*_SORTS, "definition")))
        is_space = fact.kind != "type" or fact.tree.op in ("symbol", "power")
        return is_space and any(rival.origin == "comment" for rival in rivals)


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


def _gives_way(old: Fact, new: Fact) -> bool:
    if old.kind in ("lapsed", "described"):
        return new.origin == "comment" or new.kind == "definition" or new.kind == old.kind
    if new.kind == "definition":
        is_member = bool(new.subject.args[1:]) and new.subject.op == "lower" and not index_letters(new.subject)
        same = old.subject == new.subject or not is_member and len(old.parameters) == len(new.parameters)
        is_rival = old.kind == "definition" and same and old.is_for(new.subject)
        is_stale = (old.kind == "claim" or old.kind == "condition" and not old.certain) and not is_member
        return is_rival or is_stale or old.kind == "obscure"
    if new.kind in _SORTS and old.kind in (*_SORTS, "definition"):
        if old.kind == "definition":  # a type may also be said of what is defined
            return not old.certain or new.kind == "function" and new.origin == "comment" and not old.parameters
        are_members = all(f.subject.op == "lower" and not index_letters(f.subject) for f in (old, new))
        if are_members and old.subject != new.subject:
            return False
        if is_particular(old) and old.subject != new.subject or restricts(new) and not new.certain:
            return False
        return new.kind in ("type", "class", "event") or old.kind == new.kind and new.tree.op != "nothing"
    if new.kind in ("random", "constant") and old.kind in ("random", "constant"):
        return True
    earlier, later = _bound(old), _bound(new)
    if earlier and later and (old.place != new.place or new.origin != "comment") and earlier[0] == later[0]:
        # x > 0 and then x < 0 is a new case; x > 0 and then x < 1 says more.
        numbers = {side for fact in (old, new) for side in fact.tree.args if not key(side)}
        is_anew = bool(earlier[1] & later[1] or "=" in earlier[1] | later[1]) and old.origin != "comment"
        is_opposite = len(numbers) == 1 and earlier[1] != later[1] and "\\ne" not in earlier[1] | later[1]
        return (is_anew or is_opposite) and (new.certain or not old.certain)
    return old.kind == new.kind == "condition" and old.tree == new.tree and (new.certain or not old.certain)
