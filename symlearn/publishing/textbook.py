"""What symlearn's own theorems bring to a book: figures, the common slips and the table of notations."""

from dataclasses import replace
from importlib import import_module

from ..checking.theorem import Result
from ..render.blocks import Paragraph, Picture
from ..render.messages import message
from ..render.notations import BUILT_IN, lexicon_of
from .book import Book, Caught
from .comparison import comparison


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
    words = Paragraph(["These notes can be printed in any of the following notations, or in one of your own."])
    table = comparison([(name, lexicon_of(name)) for name in BUILT_IN])
    return replace(book, slips=slips, closing={"Notations": [words, table]})
