"""Sentences, with the formulas in them, and what their words say about each formula."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from ..source.passages import Passage
from ..source.tokens import tokenise, written
from ..syntax.atoms import FORMULA
from ..syntax.conditions import FOR_ALL, FOR_SOME
from .moods import mood_of

_ABBREVIATIONS = re.compile(r"(?:\b\w\.\w|\b(?:cf|eq|eqs|vs|resp|fig|thm|sec|etc|approx|emp|prob))$", re.IGNORECASE)
_AFTERWORD = re.compile(
    r"[\s,]*(?:where|with|for|whenever|provided|if|when|since|because|as long|assuming|here)\b", re.I
)
_MOST_PARTS = 100
_TRANSPARENT = re.compile(r"small|footnotesize|scriptsize|center|subequations|document|minipage")


@dataclass
class Sentence:
    """The words before each part and after the last, where a part is a formula or a comment."""

    words: list[str] = field(default_factory=lambda: [""])
    parts: list[Passage] = field(default_factory=list)

    def add(self, part: Passage) -> None:
        self.parts.append(part)
        self.words.append("")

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
            held = [passage] if kind == "paragraph" else held
            continue
        if kind == "warning":
            yield passage
            continue
        shown = next((part for part in sentence.parts[::-1] if part.kind != "comment"), None)
        after_display = bool(shown and shown.kind == "display" and not sentence.words[-1].strip())
        if kind in ("display", "comment"):
            ends = stop
        elif kind in ("words", "inline"):
            goes_on = kind == "words" and not text[0].isupper() and not (held and text == "(")
            ends = (stop and (not goes_on or bool(held))) or (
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
            sentence.add(passage)
            stop = (
                bool(re.search(r"(?<![t.])\.\s*(\\\w+(\{.*\})?|\\\\|\s)*$", written(passage.tokens[-12:])))
                and kind != "comment"
            )
        else:
            yield passage
    yield sentence


def with_quantifiers(sentence: Sentence) -> Sentence:
    """With a hypothesis such as "$a_i > 0$ for all $i = 1, \\dots, n$" made one formula."""
    merged, quantified = Sentence(sentence.words[:1]), False
    for part, words in zip(sentence.parts, sentence.words[1:], strict=True):
        link = " ".join(merged.words[-1].split()).strip(", ")
        last = merged.parts[-1] if merged.parts and merged.parts[-1].kind == part.kind == "inline" else None
        letters = [token.text for token in part.tokens if token.text.lstrip("\\").isalpha() and "hat" not in token.text]
        ranges = bool(last and letters and letters[0] in written(last.tokens))
        is_open = bool(last and written(last.tokens).count("(") > written(last.tokens).count(")"))
        quantified = ranges and (link in (*FOR_ALL, *FOR_SOME) or quantified and link == "and" and _is_range(part))
        if (
            last
            and (quantified or is_open and link in ("and", "or"))
            and mood_of(merged.before(len(merged.parts) - 1), display=False).assumed
        ):
            tokens = (*last.tokens, *tokenise(f" \\text{{{link}}} ", part.place), *part.tokens)
            merged.parts[-1], merged.words[-1] = replace(last, tokens=tokens), words
        else:
            quantified = False
            merged.add(part)
            merged.words[-1] = words
    return merged


def _is_range(formula: Passage) -> bool:
    return bool(re.match(r"\\?\w+'? ?(,.*)?(\\in|=.*dots)", written(formula.tokens)))


def in_order(sentence: Sentence) -> list[int]:
    """What follows a formula under "where" or "for" is read before it."""
    order = list(range(len(sentence.parts)))
    for at, part in enumerate(sentence.parts):
        if part.kind != "comment" and at + 1 < len(order) and _AFTERWORD.match(sentence.words[at + 1]):
            if part.kind == "inline" and mood_of(sentence.before(at), display=False).assumed:
                continue
            end = next((k for k in range(at + 2, len(order)) if sentence.parts[k].kind == "display"), len(order))
            end = next((k for k in range(at + 2, end) if mood_of(sentence.words[k], display=False).cue == "claim"), end)
            if sentence.parts[at + 1].kind == "inline":
                order.remove(at)
                order.insert(max(order.index(k) for k in range(at + 1, end)) + 1, at)
    return order
