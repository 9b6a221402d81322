"""Letters, with their indices and their definitions."""

from __future__ import annotations

from collections.abc import Callable

from ...kernel.binding import apply, lam
from ...kernel.build import ONE, identity, total
from ...kernel.functions import HALF
from ...kernel.terms import INT, Term, matrix_sort, node, num
from ...render.layout.names import HOLE
from ...render.text import text
from ..errors import IllTyped, Unreadable
from ..syntax.tree import Node, key, number, spelled, tree
from . import sets
from .definitions import defined, indices_of, meaning_of
from .facts import index_letters
from .reading import RULES, Reading, Revised, described, is_bounded
from .sorts import (
    free_variable,
    is_declared,
    suspected_shape,
    uninterpreted,
    want_matrix,
)

_IDENTITIES = ("I", "\\mathbf{I}", "\\mathbb{I}", "\\mathrm{Id}")
_ONES = ("\\mathbf{1}", "\\mathbb{1}")


def label_arguments(r: Reading, name: Node) -> list[Term]:
    """A label is part of a name, unless something binds a letter in it."""
    if name.op != "symbol" or not name.args[1:]:
        return []
    if name.text not in r.guesses.parametric and any(part in r.bound for arg in name.args[1:] for part in arg.walk()):
        r.guesses.parametric.add(name.text)
        raise Revised
    return [r.term(part) for part in name.args[1:]] if name.text in r.guesses.parametric else []


def labelled(name: Node) -> str:
    """With holes for its label."""
    return f"{name.args[0].text}_{{{','.join(HOLE * len(name.args[1:]))}}}"


def _symbol(r: Reading, name: Node) -> Term:
    if (meaning := defined(r, name)) is not None:
        return meaning
    if not is_declared(r, name.text) and (constant := _constant(r, name)) is not None:
        return constant
    for fact in r.known.about(name.text, "definition"):
        if fact.subject == tree("power", name, number(2)):
            r.doubt(f"only the square of {name.text} is defined")
            return meaning_of(r, fact, name, {}) ** HALF
    if name.text.endswith("^{+}") and not is_declared(r, name.text):
        base = Node("symbol", name.text.removesuffix("^{+}"))
        if r.term(base).sort.shape[1:] not in ((), (ONE,)):
            return r.term(tree("dagger", base))
        r.doubt(f"{name.text} is read as a symbol of its own")
    if signature := r.known.latest(name.text, "function"):
        return sets.function_variable(r, signature)
    if name.args[1:] and not is_declared(r, name.text) and is_declared(r, key(name.args[0]) + "_"):
        return r.term(tree("lower", *name.args))
    labels = [symbol for part in name.args[1:] for symbol in part.walk() if key(symbol)]
    is_typed = labels and all(r.known.about(key(part), "type") or part in r.bound for part in (name.args[0], *labels))
    if is_typed and r.term(name.args[0]).sort.shape and all(r.term(part).sort == INT for part in name.args[1:]):
        return r.term(tree("lower", *name.args))
    if arguments := label_arguments(r, name):
        r.trace.names.add(name.text)
        r.doubt(f"nothing is known of how {name.text} depends on its subscript")
        return uninterpreted(r, labelled(name), arguments)
    if len(name.args) == 2 and name.args[0].text in _IDENTITIES and key(name.args[1]) and not is_declared(r, name.text):
        return identity(r.integer(name.args[1], "the size of I"))
    has_relative = name.args[1:] and any(is_declared(r, name.args[0].text + mark) for mark in ("", "_"))
    if has_relative and not is_declared(r, name.text):
        r.doubt(f"{name.text} is read as a symbol of its own")
    return free_variable(r, name.text)


def _constant(r: Reading, name: Node) -> Term | None:
    if name.text == "e":
        is_variable = r.known.about("e", "random", "vector") or "e" in r.usage.transposed or is_bounded(r, "e")
        return None if is_variable else node("exp", 1)
    if name.text == "\\pi":
        if r.known.about("\\pi") or {"\\pi", "\\pi_"} & (r.usage.called | r.known.called):
            return None
        return node("pi")
    if name.text in _IDENTITIES and (name.text != "I" or "I" in r.guesses.shapes or r.usage.transposed):
        return identity(r.size())
    return ones(r.size(of=name.text)) if name.text in _ONES else None


def comprehension(rows: Term, columns: Term, entry: Callable[[Term, Term], Term]) -> Term:
    entries = lam(INT, lambda i: lam(INT, lambda j: entry(i, j), "j"), "i")
    return node("matrix", entries, data=matrix_sort(rows, columns))


def ones(size: Term) -> Term:
    return comprehension(size, ONE, lambda *_: ONE)


def counted_from_zero(index: Term) -> Term:
    if index.op == "add" and index.args[-1] == ONE:
        return total(index.args[:-1])
    return num(index.data - 1) if index.op == "num" else index - 1


def _indexed(r: Reading, name: Node) -> Term:
    if name in r.known.members:
        return r.known.members[name]
    base, family = name.args[0], key(name)
    if family and (meaning := defined(r, name)) is not None:
        return meaning
    if name.op == "lower" and (not is_declared(r, family) or base in r.bound and r.bound[base].sort.shape):
        if base.text in (*_IDENTITIES, *_ONES, "1") and not is_declared(r, base.text) and len(name.args) == 2:
            size = r.integer(name.args[1], "a size")
            return identity(size) if base.text in _IDENTITIES else ones(size)
        if (entry := _entry(r, name)) is not None:
            return entry
    if not family:
        raise Unreadable("a subscript on what is no vector or matrix is not read")
    root = base.args[0] if base.op == "upper" else base
    indices = [r.integer(index, f"the index of {root.text}") for index in indices_of(name)]
    if arguments := label_arguments(r, root):
        r.doubt(f"nothing is known of how {root.text} depends on its subscript")
        holes = ",".join(HOLE * len(indices))
        shown = f"{labelled(root)}^{{({holes})}}" if "^" in family[-2:] else f"{{{labelled(root)}}}_{{{holes}}}"
        return uninterpreted(r, shown, [*arguments, *indices])
    others = [fact for fact in r.known.about(family, "definition") if fact not in r.unfolding]
    if any(name not in fact.tree.walk() and (index_letters(name) or index_letters(fact.subject)) for fact in others):
        r.doubt(f"only some members of {spelled(family)} are defined")
    if name.op == "upper" and r.known.latest(root.text, "function", "definition"):
        r.doubt(f"{spelled(family)} may be a derivative")
    if signature := r.known.latest(family, "function"):
        return apply(sets.function_variable(r, signature, len(indices)), *indices)
    sequence = free_variable(r, family, len(indices), name)
    if sequence.sort.kind != "function":
        raise Unreadable(f"{root.text} is {described(sequence)}, and has no index")
    paired = sequence.sort.parts[0].kind == "tuple"
    return apply(sequence, node("tuple", *indices)) if paired else apply(sequence, *indices)


def _entry(r: Reading, name: Node) -> Term | None:
    base = name.args[0]
    known = is_declared(r, key(base)) and not r.known.latest(key(base), "function")
    is_open = key(base) and base not in r.bound and not known
    is_reused = key(base) in r.known.once_matrices - r.usage.bare and r.known.about(key(name), "random")
    is_sequence = is_reused or "\\mathbf" in key(base)
    if is_open and (not suspected_shape(r, key(base)) or suspected_shape(r, key(name)) or is_sequence):
        return _of_bold(r, name)
    whole = r.term(base)
    if whole.sort.kind != "matrix":
        if not key(base):
            want_matrix(r, whole)
        return None
    sizes = [size for size in whole.sort.shape if size != ONE or len(name.args) == 3]
    if len(sizes) != len(name.args) - 1 or key(name) in r.usage.transposed or "\\mathbf" in key(base):
        if len(sizes) < len(name.args) - 1 and key(name) not in r.usage.transposed:
            raise IllTyped(f"{text(whole)} is {described(whole)}, but has {len(name.args) - 1} indices")
        if len(sizes) != len(name.args) - 1 or key(name) in r.usage.transposed:
            r.doubt(
                f"{spelled(key(name))} may be a part of {text(whole)}", f"{spelled(key(name))} \\in \\mathbb{{R}}^d"
            )
            return None
        r.doubt(f"{spelled(key(name))} is read as an entry", f"{spelled(key(name))} \\in \\mathbb{{R}}^d")
    if name.args[1] == number(0):
        r.doubt(f"{key(base)}_0 is read as a symbol of its own")
        r.guesses.shapes.setdefault(key(name), "vector")
        return None
    return entry_of(r, whole, name.args[1:])


def _of_bold(r: Reading, name: Node) -> Term | None:
    """Authors write the entries of a bold vector in a light letter."""
    bold = f"\\mathbf{{{key(name.args[0])}}}"
    if is_declared(r, bold) and not r.known.about(key(name)):
        r.doubt(f"{spelled(key(name))} may be an entry of {bold}", f"{spelled(key(name))} \\in \\mathbb{{R}}")
    return None


def entry_of(r: Reading, whole: Term, written: tuple[Node, ...]) -> Term:
    indices = [r.integer(index, "an index") for index in written]
    if len(indices) == 1:
        indices.insert(whole.sort.shape[1] == ONE, ONE)
    for index, size in zip(indices, whole.sort.shape, strict=True):
        if index in r.ranges and r.ranges[index][1] != size:
            r.match_sizes(size, r.ranges[index][1])
        r.trace.extents += [(index, size)] * (size != ONE)
    return node("entry", whole, *map(counted_from_zero, indices))


def _prime(r: Reading, primed: Node) -> Term:
    name, base = key(primed), primed.args[0]
    if name and (meaning := defined(r, primed)) is not None:
        return meaning
    if not (name and is_declared(r, name)):
        inner = r.term(base)
        if inner.sort.kind == "matrix":
            r.trace.loosely_shaped |= bool(name)
            return inner.T
        if not name:
            want_matrix(r, inner)
            raise Unreadable("a prime on a bracket is not read: write d/dx")
        if not r.known.about(name):
            r.doubt(f"{name} is read as a symbol of its own", f"{name} \\in \\mathbb{{R}}")
    indices = [r.integer(index, "an index") for index in indices_of(base)]
    return apply(free_variable(r, name, len(indices)), *indices)


RULES.update(symbol=_symbol, lower=_indexed, upper=_indexed, prime=_prime)
