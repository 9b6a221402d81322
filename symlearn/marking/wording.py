"""What the words of a submission say of its formulas. They never prove a step."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from ..parsing.source.passages import Passage
from ..parsing.syntax.atoms import FORMULA
from ..reader.context.cues import first_unread
from ..reader.context.sentences import Sentence, sentences
from ..reader.context.steps import Step
from .problem import Problem

_ASSUMING = r"\b(?:suppos(?:e|ing)|assum(?:e|ing)|without loss(?: of generality)?|w\.?l\.?o\.?g)\b"
_SUPPOSING = re.compile(
    rf"""(?:(?-x:{_ASSUMING})
    |(?<!this\ )(?<!that\ )(?<!which\ )(?<!our\ )(?<!each\ )(?<!either\ )(?<!any\ )(?<!base\ )\bcase\b
    |\bconsider\ (?!the\b|an?\b|{FORMULA})
    |\b(?:if|when)\ (?:\S+\ ){{1,4}}?(?:is|are|were|has|have)\b
    |(?P<lets>\b(?:let|take)\ {FORMULA}\ (?:to\ )?(?:be|have)\b))
    (?=(?P<supposed>.{{0,200}}?)(?:[,;:]|\b(?:then|so|we|by)\b|$))
    |(?P<remains>\botherwise\b|\b(?:second|other|latter|remaining)\ case)""",
    re.IGNORECASE | re.VERBOSE,
)
_LETTING = re.compile(rf"{_ASSUMING}|\blet$", re.IGNORECASE)
_IDLE = """random variable variables constant positive arbitrary given problem statement question above hypotheses
    hypothesis assumptions defined mean expectation variance zero value values takes taking such some fixed vector
    vectors matrix claim result true hold induction inductive step notation setting conditions"""
_SOLVING = re.compile(
    r"\b(?:optim|minim[iu]|maxim[iu]|cho(?:os|s|ic)|pick|suitabl|appropriat|solv|setting|equat(?:e|ing)|vanish"
    r"|stationary|critical|first.order|to zero)",
    re.IGNORECASE,
)
_WANTED = re.compile(
    r"(?:\b(?:want|wish|need|have|like|suffic\w+|enough|remains|goal|aim|asked|must|will)\b[\w ]{0,12}\b(?:show|prove)"
    r"|\b(?:Show|Prove|To show|To prove|want|need))(?: that)?[\s:]*$"
)
_REDUCING = re.compile(r"\b(?:suffic|enough|equivalent)", re.IGNORECASE)
_CLOSING = re.compile(
    r"\b(?:desired|required|claim|claimed|result|follows|proves|proved|completes|finishes|concludes|done|wanted|q\.?e\.?d)\b"
    r"|\b(?:divid|rearrang|combin)|[∎□■]",
    re.IGNORECASE,
)
_RELATING = re.compile(rf"\bevents?\b|{FORMULA} (?:\w+ ){{0,2}}(?:impl|if and only|iff|equivalent|same|exactly|means)")
_DENYING = re.compile(r"\b(?:not|no|cannot|how|should|hope\w*|stuck)\b|n't|\?", re.IGNORECASE)


class Wording:
    def __init__(self, problem: Problem, passages: Iterable[Passage], steps: Sequence[Step]) -> None:
        self.problem = problem
        self._sentences = [unit for unit in sentences(passages) if isinstance(unit, Sentence)]
        self._text = " ".join(map(_spelled, self._sentences))
        parts = [(number, at, p.place) for number, s in enumerate(self._sentences) for at, p in enumerate(s.parts)]
        self._where = {place: (number, at) for number, at, place in parts}
        places = {step.formula[0] for step in steps if not (step.question and step.question.role == "lone")}
        self._formulas = sorted(self._where[place] for place in places if place in self._where)

    def says(self, pattern: str) -> bool:
        return bool(re.search(pattern, self._text, re.IGNORECASE))

    @property
    def is_by_induction(self) -> bool:
        return self.says("induct")

    @property
    def solves(self) -> bool:
        """Whether it speaks of choosing a letter or solving for it, so that a relation may be meant for one value."""
        return bool(_SOLVING.search(self._text))

    @property
    def reduces(self) -> bool:
        """Whether it says that what it shows is enough for what it wants to show."""
        return bool(_REDUCING.search(self._text))

    @cached_property
    def ending(self) -> str:
        """The words after the last step, with a mark for each formula."""
        if not self._formulas:
            return ""
        number, at = self._formulas[-1]
        rest = FORMULA.join(self._sentences[number].words[at + 1 :])
        return " ".join([rest, *map(_spelled, self._sentences[number + 1 :])]).strip(" .\n")

    @property
    def closes(self) -> bool:
        """Whether it ends by saying that, or how, the goal follows."""
        return bool(_CLOSING.search(self.ending)) and not _DENYING.search(self.ending)

    def _before(self, step: Step) -> str:
        number, at = self._where.get(step.formula[0], (None, 0))
        return "" if number is None else self._sentences[number].before(at)

    def only_wants(self, step: Step) -> bool:
        """Whether the words before a single relation say that it is still to be shown."""
        return bool(_WANTED.search(self._before(step)[-60:]) and step.question and len(step.question.chain) == 1)

    def relates(self, step: Step) -> bool:
        """Whether it stands in a sentence about events, or about what one relation implies."""
        number, _ = self._where.get(step.formula[0], (None, 0))
        return not step.display and number is not None and bool(_RELATING.search(_spelled(self._sentences[number])))

    def may_assume(self, step: Step) -> bool:
        """Whether it is the first relation in a sentence that assumes something."""
        number, at = self._where.get(step.formula[0], (0, 0))
        is_first = not any(other == number and before < at for other, before in self._formulas)
        return bool(is_first and _LETTING.search(self._before(step)) and step.question and len(step.question.chain) < 2)

    def supposition(self, step: Step) -> str:
        """Words, up to the end of the step's sentence, that assume what the problem does not speak of."""
        last, _ = self._where.get(step.formula[0], (len(self._sentences), 0))
        return next(filter(None, self._suppositions[: last + 1]), "")

    @cached_property
    def _suppositions(self) -> list[str]:
        return [*map(self._supposed_in, self._sentences)]

    def _supposed_in(self, sentence: Sentence) -> str:
        for found in _SUPPOSING.finditer(said := _spelled(sentence)):
            words = set(re.findall(r"[^\W\d_]{2,}", (found["supposed"] or "").lower())) - self.problem.words
            is_about_ours = not found["lets"] or self._is_given(sentence, said.count(FORMULA, 0, found.start()))
            if found["remains"] or is_about_ours and first_unread(" ".join(words.difference(_IDLE.split()))):
                return (found[0] + (found["supposed"] or "")).replace(FORMULA, "…").strip(" .")
        return ""

    def _is_given(self, sentence: Sentence, at: int) -> bool:
        """Whether a formula starts with a letter of the problem's."""
        first = next((token.text for part in sentence.parts[at : at + 1] for token in part.tokens), "")
        return not self.problem.letters.isdisjoint((first, first + "_"))


def _spelled(sentence: Sentence) -> str:
    return " ".join(FORMULA.join(sentence.words).split())
