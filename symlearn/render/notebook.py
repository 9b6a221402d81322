"""What Jupyter, Colab and VS Code display."""

from collections.abc import Sequence
from typing import Protocol

from ..kernel.statement import Statement
from ..records import Chain, Entry
from ..status import Status
from . import markdown
from .blocks import MARKS, Block, Paragraph, Samples
from .evidence import Evidence
from .exposition.theorems import Author
from .messages import message
from .prose import Prose, Strong
from .terminal import blocks_text


class Answer(Protocol):
    """A verdict."""

    @property
    def status(self) -> Status: ...
    @property
    def statement(self) -> Statement | None: ...
    @property
    def explanation(self) -> str: ...


Shown = Answer | Chain | Entry | Evidence


def blocks_of(shown: Shown, author: Author) -> Sequence[Block]:
    if isinstance(shown, Entry):
        return author.theorem(shown)
    if isinstance(shown, Chain):
        return author.derivation(shown)
    if isinstance(shown, Evidence):
        return [Samples([], shown)]
    said: Prose = [shown.explanation] if author.plain else message(shown.explanation)
    answer = Paragraph([Strong(f"{MARKS[shown.status].capitalize()}."), " ", *said])
    return [answer, *(author.statement(shown.statement) if shown.statement else [])]


def bundle(shown: Shown) -> dict[str, str]:
    plain = str(shown) if isinstance(shown, Evidence) else blocks_text(blocks_of(shown, Author(plain=True)))
    return {"text/markdown": markdown.fragment(blocks_of(shown, Author())), "text/plain": plain}
