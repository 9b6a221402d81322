"""A prime on a letter makes a copy of it, unless it must be a transpose. On a function it is a derivative."""

from __future__ import annotations

from ...kernel.binding import apply
from ...kernel.build import ONE
from ...kernel.terms import Term
from ..errors import Unreadable
from ..syntax.tree import Node, key, spelled, tree
from .definitions import defined, indices_of
from .reading import RULES, Reading, Revised
from .relatives import tied
from .sorts import free_variable, is_declared, stem, want_matrix
from .symbols import entry_of


def _has_other_transposes(r: Reading) -> bool:
    return bool(r.usage.transposed or r.known.transposed)


def _take_for_transposes(r: Reading) -> None:
    if not r.guesses.primes_transpose:
        r.guesses.primes_transpose = True
        raise Revised


def notice_primes(r: Reading, first: Node, left: Term, second: Node, right: Term) -> None:
    """Two factors side by side show that primes transpose if they would not fit otherwise, as in x'A and xx'."""
    for factor in (first, second):
        if factor.op == "prime" and key(factor) and not is_declared(r, key(factor)):
            misfits = left.sort.shape[1] == ONE != right.sort.shape[0]
            if misfits or not _has_other_transposes(r) and ONE not in (left if factor is first else right).sort.shape:
                _take_for_transposes(r)


def _prime(r: Reading, primed: Node) -> Term:
    name, base = key(primed), primed.args[0]
    if name and (meaning := defined(r, primed)) is not None:
        return meaning
    inner = None if name and is_declared(r, name) else r.term(base)
    if inner is not None and inner.sort.kind == "matrix":
        if not name and not _has_other_transposes(r):
            _take_for_transposes(r)
        is_likely = ONE not in inner.sort.shape and not _has_other_transposes(r)
        if is_likely and not r.guesses.primes_transpose:
            r.caveat(f"{name} is a transpose", default=True, routine=True)
        if not name or is_likely or r.guesses.primes_transpose:
            r.trace.loosely_shaped |= bool(name)
            return inner.T
    if inner is not None and not name:
        want_matrix(r, inner)
        raise Unreadable("a prime on a bracket is not read: write d/dx")
    if inner is not None and inner.op == "entry" and base.op == "lower":
        whole = r.term(tree("prime", base.args[0]))
        if whole.sort == inner.args[0].sort:
            return entry_of(r, whole, base.args[1:])
    if inner is not None and not r.known.about(name):
        r.caveat(f"{stem(name)} is read as a symbol of its own, of the same kind as {spelled(key(base))}")
    indices = [r.integer(index, "an index") for index in indices_of(base)]
    return tied(r, primed, apply(free_variable(r, name, len(indices), like=inner), *indices))


RULES.update(prime=_prime)
