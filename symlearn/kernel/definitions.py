"""What an operator abbreviates."""

from functools import lru_cache

from .binding import apply, transform
from .terms import OPERATORS, Term


def definition(term: Term) -> Term | None:
    """What the term's outermost operator abbreviates, or None if that is primitive."""
    if term.op == "apply":
        head = definition(term.args[0]) if term.args[0].op in ("named", "apply") else None
        reduced = apply(term.args[0] if head is None else head, term.args[1])
        return None if reduced == term else reduced
    define = OPERATORS[term.op].definition
    return define(*term.operands) if define else None


remembered_definition = lru_cache(maxsize=8192)(definition)


def bare(term: Term) -> Term:
    """The term with its outermost names unfolded and functions applied, as far as no random term is captured."""
    meaning = remembered_definition(term) if term.op in ("named", "apply") else None
    return term if meaning is None else bare(meaning)


@lru_cache(maxsize=1024)
def plain(term: Term) -> Term:
    """The term, bare in every part."""
    return transform(term, lambda part, *_: None if (meaning := bare(part)) == part else plain(meaning))
