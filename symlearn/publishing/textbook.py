"""What symlearn's own theorems bring to a book: figures, the common slips and the table of notations."""

from dataclasses import replace
from importlib import import_module

from ..checking.theorem import Result
from ..render.blocks import Paragraph, Picture
from ..render.messages import message
from ..render.notations import BUILT_IN, lexicon_of
from .book import Book
from .comparison import comparison
from .lectures import Passage, written_in
from .slips import Caught

_OTHER_BOOKS = (
    "Other books write these differently. The columns below follow Shalev-Shwartz and Ben-David (ssbd); Mohri, "
    "Rostamizadeh and Talwalkar; Bach; and Zhang. These notes can be printed in any of them."
)


def is_ours(theorem: Result) -> bool:
    return any(theorem is own for own in import_module("symlearn.proofs").THEOREMS)


def pictures(theorem: Result) -> list[Picture]:
    """The figures of the teaching scripts that illustrate this theorem above all."""
    if not is_ours(theorem):
        return []
    demos = [demo for demo in import_module("symlearn.demos").DEMOS.values() if demo.theorems[0] == theorem.name]
    found = []
    for demo in demos:
        for count, figure in enumerate(demo.figures(), 1):
            caption = message(f"{figure.get_suptitle()}. {demo.description if count == 1 else ''}")
            figure.suptitle("")
            found.append(Picture(f"{demo.name}-{count}", caption, figure))
    return found


def completed(book: Book) -> Book:
    slips = [Caught.of(slip) for slip in import_module("symlearn.proofs.slips").SLIPS]
    setting = next((item for item in written_in("symlearn.proofs.slips") if isinstance(item, Passage)), None)
    words = Paragraph([_OTHER_BOOKS])
    table = comparison([(name, lexicon_of(name)) for name in BUILT_IN])
    return replace(book, slips=slips, setting_of_slips=setting, other_notations=[words, table])
