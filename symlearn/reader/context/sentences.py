"""Sentences, with the formulas in them, and what their words say about each formula."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from ...parsing.source.passages import Passage
from ...parsing.source.tokens import tokenise, written
from ...parsing.syntax.atoms import FORMULA
from ...parsing.syntax.properties import GRADE

_ABBREVIATIONS = re.compile(r"(?:\b\w\.\w|\b(?:cf|eq|eqs|vs|resp|fig|thm|sec|etc|approx|emp|prob))$", re.IGNORECASE)
_BARE = re.compile(  # a letter or a bound without dollar signs, as in "Let X be" or "for any t > 0"
    r"(?<![\w'.\\{^_-])(?:[A-Za-z] ?[<>] ?\d+|[B-HJ-Z](?= be | is | are )"
    r"|(?<=between )[a-z]|(?<=between \w and )[a-z])(?![\w'^_-])"
)
_WITH_CONSTANT = re.compile(
    r"(?<![-–])\b((?:Lipschitz(?:[ -]continuous)?(?:\s+gradients?)?|smooth|strongly[ -]convex)(?:\s+function)?)"
    r"\s+with\s+(?:Lipschitz\s+)?(?:constant|parameter|modulus)\s*$"
)
_MOST_PARTS = 100
_TRANSPARENT = re.compile(r"small|footnotesize|scriptsize|center|subequations|document|minipage")


@dataclass
class Sentence:
    """The words before each part and after the last, where a part is a formula or a comment."""

    words: list[str] = field(default_factory=lambda: [""])
    parts: list[Passage] = field(default_factory=list)
    cited: list[str] = field(default_factory=list)  # the labels that it refers to

    def add(self, part: Passage) -> None:
        self.parts.append(part)
        self.words.append("")

    def note(self, mark: Passage) -> None:
        """Take a reference, or the label of the display that it has just had."""
        if mark.kind == "reference":
            self.cited.append(mark.text)
        elif self.parts and self.parts[-1].kind == "display":
            label = tokenise(f"\\label{{{mark.text}}}", mark.place)
            self.parts[-1] = replace(self.parts[-1], tokens=(*label, *self.parts[-1].tokens))

    def before(self, at: int) -> str:
        """All that precedes a part, with a mark for each formula."""
        start = max(0, at - 30)
        marks = [FORMULA * (part.kind != "comment") for part in self.parts[start:at]]
        pairs = zip(self.words[start : at + 1], [*marks, ""], strict=True)
        return " ".join("".join(words + mark for words, mark in pairs).split())[-600:]

    def after(self, at: int) -> str:
        """What follows a part, as far as the next display."""
        later = range(at + 1, min(at + 5, len(self.parts)))
        end = next((k for k in later if self.parts[k].kind == "display"), later.stop)
        return " ".join(FORMULA.join(self.words[at + 1 : end + 1]).split())[:200]

    @property
    def is_empty(self) -> bool:
        return not self.parts and not self.words[0].strip()


def sentences(passages: Iterable[Passage]) -> Iterator[Sentence | Passage]:
    """A blank line beside a display need not end a sentence, since Markdown asks for one."""
    sentence, held, stop = Sentence(), list[Passage](), False
    for passage in passages:
        kind, text = passage.kind, passage.text
        if kind == "words" and not text.strip():
            sentence.words[-1] += " "
            continue
        if kind == "paragraph" or kind in ("begin", "end") and _TRANSPARENT.fullmatch(text):
            held = [passage] if kind == "paragraph" and (text or not held) else held
            continue
        if kind == "warning" or kind == "label" and sentence.is_empty:
            yield passage
            continue
        if kind in ("reference", "label"):
            sentence.note(passage)
            continue
        shown = next((part for part in sentence.parts[::-1] if part.kind != "comment"), None)
        after_display = bool(shown and shown.kind == "display" and not sentence.words[-1].strip())
        if kind in ("display", "comment"):
            ends = stop
        elif kind in ("words", "inline"):
            goes_on = kind == "words" and not text[0].isupper() and not (held and text == "(")
            ends = (stop and (not goes_on or bool(held) and not after_display)) or (
                (after_display or bool(held)) and not (goes_on and after_display)
            )
        else:
            ends = True
        if ends or len(sentence.parts) >= _MOST_PARTS:
            yield from [sentence] * (not sentence.is_empty)
            sentence, stop = Sentence(), False
            if held and kind not in ("display", "comment"):
                yield held[0]
        held = held if kind == "comment" else []
        if kind == "words":
            stop = text in ".!?" and not _ABBREVIATIONS.search(sentence.words[-1][-8:]) or stop and text in ")'"
            sentence.words[-1] = sentence.words[-1][-2000:] + text
        elif kind in ("inline", "display", "comment"):
            if kind == "display" and shown and after_display and sentence.parts and _goes_on(shown, passage):
                at, row = sentence.parts.index(shown), tokenise(" \\quad ", passage.place)
                sentence.parts[at] = replace(shown, tokens=(*shown.tokens, *row, *passage.tokens))
            else:
                sentence.add(passage)
            stop = (
                bool(re.search(r"(?<![t.])\.\s*(\\\w+(\{.*\})?|\\\\|\s)*$", written(passage.tokens[-12:])))
                and kind != "comment"
            )
        else:
            yield passage
    yield sentence


def _goes_on(first: Passage, second: Passage) -> bool:
    """Whether a side is broken across two displays."""
    before, after = written(first.tokens), written(second.tokens)
    is_signed = after[:1] == "-" and not re.search(r"=|\\[lg]eq?\b|[<>]", after)
    return is_signed or after.startswith(("+", "\\cdot ", "\\times")) or before.endswith(("+", "-", "=", "\\cdot"))


def with_constants(sentence: Sentence) -> Sentence:
    """With the formula of "$L$-smooth" among the words, and the same for "smooth with constant $L$"."""
    found = Sentence(sentence.words[:1], [], sentence.cited)
    for part, words in zip(sentence.parts, sentence.words[1:], strict=True):
        if part.kind == "inline" and re.match(GRADE, " ".join(words[:40].split())):
            found.words[-1] += f"${written(part.tokens)}${words}"
            continue
        if part.kind == "inline" and (said := _WITH_CONSTANT.search(found.words[-1])):
            constant = re.sub(r" ?(?:>|\\geq?) ?0$", "", written(part.tokens).rstrip(".,"))
            found.words[-1] = f"{found.words[-1][: said.start()]}${constant}$-{said[1]} with constant "
        found.add(part)
        found.words[-1] = words
    return found


def with_bare_letters(sentence: Sentence) -> Sentence:
    """With a formula for each letter that the words use as one. Only a sentence that has a formula is looked at."""
    if not sentence.parts or not any(map(_BARE.search, sentence.words)):
        return sentence
    found = Sentence([""], [], sentence.cited)
    for at, words in enumerate(sentence.words):
        start, place = 0, sentence.parts[max(0, at - 1)].place
        for letter in _BARE.finditer(words):
            found.words[-1], start = words[start : letter.start()], letter.end()
            found.add(Passage("inline", place, "$", tuple(tokenise(letter[0], place))))
        found.words[-1] = words[start:]
        if at < len(sentence.parts):
            found.add(sentence.parts[at])
    return found
