"""Letters, with their indices and their definitions."""

from __future__ import annotations

import re
from collections.abc import Callable

from ...kernel.binding import apply, lam, substitute
from ...kernel.build import ONE, identity, total
from ...kernel.terms import INT, Term, matrix_sort, node, num
from ...render.layout.names import HOLE
from ...render.text import text
from ...theories.functions import HALF
from ..errors import IllTyped, Unreadable
from ..syntax.tree import Node, free_keys, key, number, spelled, tree
from . import sets
from .definitions import defined, indices_of, is_part_of_parameter, is_recursion, meaning_of
from .entries import bold_whole
from .facts import index_letters
from .labels import labelled, varying_value
from .reading import RULES, Reading, Revised, described, is_bounded
from .relatives import tied
from .sorts import free_variable, is_declared, sort_of, suspected_shape, want_matrix

IDENTITIES = ("I", "\\mathbf{I}", "\\mathbb{I}", "\\mathrm{I}", "\\mathrm{Id}")
_EULER = re.compile("Euler|natural log|base of", re.IGNORECASE)
_CONSTANTS = re.compile(r"\\mathrm\{(?:const|constants?|cst|cte)\.?\}", re.IGNORECASE)
_ONES = ("\\mathbf{1}", "\\mathbb{1}")


def _symbol(r: Reading, name: Node) -> Term:
    if (meaning := defined(r, name)) is not None:
        return meaning
    return tied(r, name, _undefined_symbol(r, name))


def _undefined_symbol(r: Reading, name: Node) -> Term:
    if not is_declared(r, name.text) and (constant := _constant(r, name)) is not None:
        return constant
    if _CONSTANTS.fullmatch(name.text):
        r.caveat("a constant that has no name may be another each time", grave=True)
    for fact in r.known.about(name.text, "definition"):
        if fact.subject == tree("power", name, number(2)):
            r.caveat(f"only the square of {name.text} is defined")
            return meaning_of(r, fact, name, {}) ** HALF
    if name.text.endswith("^{+}") and not is_declared(r, name.text):
        base = Node("symbol", name.text.removesuffix("^{+}"))
        if r.term(base).sort.shape[1:] not in ((), (ONE,)):
            return r.term(tree("dagger", base))
        r.caveat(f"{name.text} is read as a symbol of its own")
    if signature := r.known.latest(name.text, "function"):
        return sets.function_variable(r, signature)
    if name.args[1:] and not is_declared(r, name.text) and is_declared(r, key(name.args[0]) + "_"):
        return r.term(tree("lower", *name.args))
    labels = [symbol for part in name.args[1:] for symbol in part.walk() if key(symbol)]
    is_typed = labels and all(r.known.about(key(part), "type") or part in r.bound for part in (name.args[0], *labels))
    if is_typed and r.term(name.args[0]).sort.shape and all(r.term(part).sort == INT for part in name.args[1:]):
        return r.term(tree("lower", *name.args))
    if label := labelled(r, name):
        return varying_value(r, name, *label)
    if len(name.args) == 2 and name.args[0].text in IDENTITIES and key(name.args[1]) and not is_declared(r, name.text):
        return identity(r.integer(name.args[1], "the size of I"))
    has_relative = name.args[1:] and any(is_declared(r, name.args[0].text + mark) for mark in ("", "_"))
    if has_relative and not is_declared(r, name.text):
        r.caveat(f"{name.text} is read as a symbol of its own")
    return free_variable(r, name.text)


def _constant(r: Reading, name: Node) -> Term | None:
    if name.text == "e":
        is_variable = r.known.about("e", "random", "vector") or "e" in r.usage.transposed or is_bounded(r, "e")
        if is_variable or any(not _EULER.search(fact.text) for fact in r.known.about("e", "described")):
            return None
        r.caveat("e is Euler's number", default=True, routine=True)
        return node("exp", 1)
    if name.text == "\\pi":
        if r.known.about("\\pi") or {"\\pi", "\\pi_"} & (r.usage.called | r.known.called):
            return None
        return node("pi")
    if name.text in IDENTITIES and (name.text != "I" or "I" in r.guesses.shapes or r.usage.transposed):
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
    if key(name) == "e^" and not r.known.about("e^"):
        return r.term(tree("power", *name.args))
    if key(name) and (meaning := defined(r, name)) is not None:
        return _as_iterate(r, name, meaning) if r.guesses.folded and name.op == "upper" else meaning
    if is_part_of_parameter(r, name) and r.bound[name.args[0]].op == "var" and not r.known.about(key(name)):
        want_matrix(r, r.bound[name.args[0]])
    return tied(r, name, undefined_member(r, name))


def _as_iterate(r: Reading, name: Node, folded: Term) -> Term:
    """x^{(k+1)}, where it stands for itself, is a member of the sequence that x^{(k)} is in."""
    is_recursive = any(is_recursion(r, fact) for fact in r.known.about(key(name), "definition"))
    if not is_recursive or folded.op != "apply" or folded.args[0].op != "var":
        return folded
    member = undefined_member(r, name)
    return member if (member.sort, member.random) == (folded.sort, folded.random) else folded


def undefined_member(r: Reading, name: Node) -> Term:
    base, family = name.args[0], key(name)
    if name.op == "lower" and (not is_declared(r, family) or base in r.bound and r.bound[base].sort.shape):
        if base.text in (*IDENTITIES, *_ONES, "1") and not is_declared(r, base.text) and len(name.args) == 2:
            size = r.integer(name.args[1], "a size")
            return identity(size) if base.text in IDENTITIES else ones(size)
        if (entry := _entry(r, name)) is not None:
            return entry
    if not family:
        raise Unreadable("a subscript on what is no vector or matrix is not read")
    if name.op == "lower" and len(name.args) == 3 and _has_vector_members(r, family):
        return entry_of(r, r.term(name._replace(args=name.args[:2])), name.args[2:])
    root = base.args[0] if base.op == "upper" else base
    indices = [r.integer(index, f"the index of {root.text}") for index in indices_of(name)]
    if label := labelled(r, root):
        holes = ",".join(HOLE * len(indices))
        shown = f"{label[0]}^{{({holes})}}" if "^" in family[-2:] else f"{{{label[0]}}}_{{{holes}}}"
        return varying_value(r, root, shown, [*label[1], *indices])
    others = [fact for fact in r.known.about(family, "definition") if fact not in r.unfolding]
    lacking = [f for f in others if name not in f.tree.walk() and (index_letters(name) or index_letters(f.subject))]
    recursion = next((fact for fact in r.known.about(family, "definition") if is_recursion(r, fact)), None)
    if recursion and len(indices) == 1:
        if recursion in lacking and not r.is_assuming:
            r.trace.members[recursion, indices[0]] = None
    elif lacking:
        r.caveat(f"only some members of {spelled(family)} are defined")
    if name.op == "upper" and r.known.latest(root.text, "function", "definition"):
        r.caveat(f"{spelled(family)} may be a derivative")
    if signature := r.known.latest(family, "function"):
        return apply(sets.function_variable(r, signature, len(indices)), *indices)
    sequence = free_variable(r, family, len(indices), name)
    if sequence.sort.kind != "function":
        raise Unreadable(f"{root.text} is {described(sequence)}, and has no index")
    paired = sequence.sort.parts[0].kind == "tuple"
    return apply(sequence, node("tuple", *indices)) if paired else apply(sequence, *indices)


def _has_vector_members(r: Reading, family: str) -> bool:
    """So that x_{ij} is an entry of x_i."""
    if any(len(fact.subject.args) != 2 for fact in r.known.about(family, "type", "definition", "vector")):
        return False
    if (sort := sort_of(r, family)) is not None:
        return sort.shape[1:] == (ONE,)
    return family in r.usage.transposed and "\\mathbf" not in family and suspected_shape(r, family) == "vector"


def _entry(r: Reading, name: Node) -> Term | None:
    base = name.args[0]
    is_listed = any(key(name) in free_keys(fact.tree) for fact in r.known.about(key(base), "definition"))
    if is_listed or key(name) in r.guesses.sequences:
        return None
    if key(name) in r.guesses.from_zero:
        r.caveat(f"{spelled(key(name))} is counted from 0, and so is not read as an entry of {key(base)}")
        return None
    if (bold := bold_whole(r, name)) is not None:
        if not any(_starts_below_one(r, r.integer(index, "an index")) for index in name.args[1:]):
            return entry_of(r, bold, name.args[1:])
        r.guesses.from_zero.add(key(name))
        raise Revised
    known = is_declared(r, key(base)) and not r.known.latest(key(base), "function")
    is_open = key(base) and base not in r.bound and not known
    is_sequence = "\\mathbf" in key(base)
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
            r.caveat(
                f"{spelled(key(name))} may be a part of {text(whole)}", f"{spelled(key(name))} \\in \\mathbb{{R}}^d"
            )
            return None
        r.caveat(f"{spelled(key(name))} is read as an entry", f"{spelled(key(name))} \\in \\mathbb{{R}}^d")
    if name.args[1] == number(0):
        r.caveat(f"{key(base)}_0 is read as a symbol of its own")
        r.guesses.shapes.setdefault(key(name), "vector")
        return None
    if any(_starts_below_one(r, r.integer(index, "an index")) for index in name.args[1:]):
        if not key(name):
            raise Unreadable("entries are counted from 1")
        r.guesses.from_zero.add(key(name))
        raise Revised
    return entry_of(r, whole, name.args[1:])


def _starts_below_one(r: Reading, index: Term) -> bool:
    """Whether the first term of an enclosing sum would be no entry."""
    first = substitute(index, {name: r.ranges[name][0] for name in index.free if name in r.ranges})
    parts = first.args if first.op == "add" else (first,)
    return all(part.op == "num" for part in parts) and sum(part.data for part in parts) < 1


def _of_bold(r: Reading, name: Node) -> Term | None:
    """Authors write the entries of a bold vector in a light letter."""
    bold = f"\\mathbf{{{key(name.args[0])}}}"
    if is_declared(r, bold) and not r.known.about(key(name)):
        r.caveat(f"{spelled(key(name))} may be an entry of {bold}", f"{spelled(key(name))} \\in \\mathbb{{R}}")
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


RULES.update(symbol=_symbol, lower=_indexed, upper=_indexed)
