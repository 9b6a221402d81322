"""The convention that a matrix has at least one row and one column."""

from collections.abc import Iterator

from ..kernel.build import in_order
from ..kernel.terms import Sort, Term, node


def size_conventions(*terms: Term) -> list[Term]:
    """That each size of a matrix in the terms is at least 1."""
    sizes = {size for term in terms for part in term.subterms() for size in _sizes(part.sort)}
    return [node("ge", size, 1) for size in in_order(sizes) if size.op != "num"]


def _sizes(sort: Sort) -> Iterator[Term]:
    yield from sort.shape
    for part in sort.parts:
        yield from _sizes(part)
