"""What a user can ask of the printers. The command line imports this alone until it has something to print."""

from enum import StrEnum
from typing import NoReturn

from ..kernel.errors import SymlearnError

ARTICLE, SLIDE = 33.0, 26.5  # em: the text of LaTeX's `article`, and of a beamer frame with its wider letters
NARROWEST, WIDEST = 15, 1000


class Format(StrEnum):
    TEX = "tex"
    PDF = "pdf"
    HTML = "html"
    MD = "md"


class Detail(StrEnum):
    """How much is printed. Each level adds to the one before."""

    STATEMENT = "statement"
    STEPS = "steps"
    REASONS = "reasons"
    CONDITIONS = "conditions"
    OPENED = "opened"  # in place of the conditions, each step in more lines

    @classmethod
    def _missing_(cls, value: object) -> NoReturn:
        raise SymlearnError(f"detail must be one of {', '.join(cls)}, not {value!r}")


class Task(StrEnum):
    """What an exercise asks for."""

    STEP = "step"
    REASON = "reason"
    SLIP = "slip"

    @classmethod
    def _missing_(cls, value: object) -> NoReturn:
        raise SymlearnError(f"kind must be one of {', '.join(cls)}, not {value!r}")
