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
from .prose import Strong
from .terminal import blocks_text


class Answer(Protocol):
    """A verdict."""

    @property
    def status(self) -> Status: ...
    @property
    def statement(self) -> Statement | None: ...
    @property
    def explanation(self) -> str: ...


Record = Answer | Chain | Entry | Evidence


def blocks_of(record: Record, author: Author) -> Sequence[Block]:
    if isinstance(record, Entry):
        return author.theorem(record)
    if isinstance(record, Chain):
        return author.derivation(record)
    if isinstance(record, Evidence):
        return [Samples([], record)]
    said = author.failure(record.explanation, record.statement)
    answer = Paragraph([Strong(f"{MARKS[record.status].capitalize()}."), " ", *said])
    return [answer, *(author.statement(record.statement) if record.statement else [])]


def bundle(record: Record) -> dict[str, str]:
    plain = str(record) if isinstance(record, Evidence) else blocks_text(blocks_of(record, Author(plain=True)))
    return {"text/markdown": markdown.fragment(blocks_of(record, Author(opening=True))), "text/plain": plain}
