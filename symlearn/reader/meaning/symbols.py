"""Letters, with their indices and their definitions."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ...kernel.binding import apply, lam
from ...kernel.build import ONE, identity, total
from ...kernel.functions import HALF
from ...kernel.terms import BOOL, INT, REAL, Sort, Term, function_sort, matrix_sort, node, num, variable
from ...render.text import text
from ..errors import IllTyped, Unreadable
from ..syntax.tree import Node, free_keys, key, number, spelled, tree
from . import sets
from .facts import Fact, variable_name
from .reading import RULES, Reading, Revised, described
from .usage import usage_of

DECLARING = ("type", "function", "class", "event", "definition")
_IDENTITIES = ("I", "\\mathbf{I}", "\\mathbb{I}", "\\mathrm{Id}")
_ONES = ("\\mathbf{1}", "\\mathbb{1}")


def letter(name: str) -> str:
    """Without its fonts, accents and scripts."""
    found = re.match(r"(?:\\\w+\{)*(\\?[^\W_]+)", name)
    return found[1] if found else name


def is_capital(name: str) -> bool:
    return letter(name).lstrip("\\").istitle() and ("\\mathrm" not in name[:8] and "\\mathcal" not in name[:9])


def is_declared(r: Reading, name: str) -> bool:
    return name in r.known.variables or r.known.latest(name, *DECLARING) is not None


def suspected_shape(r: Reading, name: str) -> str | None:
    """vector or matrix, for a letter that has no declaration."""
    if name in r.guesses.shapes:
        return r.guesses.shapes[name] or None
    if said := r.known.latest(name, "vector", "matrix"):
        return r.use(said).kind
    shape = "matrix" if is_capital(name) else "vector"
    if any(
        {"<", ">", "\\le", "\\ge"} & set(fact.tree.text.split()) and name in map(key, fact.tree.args)
        for fact in r.known.about(name, "condition")
    ):
        return None
    if name in r.usage.transposed:
        return shape
    if r.guesses.shapes.get("") == "":  # the reading with the looser signs has failed
        return None
    bold = "\\mathbf" in name.partition("_")[0] and name[-1] != "_"
    among_matrices = (
        is_capital(name) and bool(r.usage.transposed or r.known.speaks_of_matrices) and letter(name) not in "NTK"
    )
    return shape if bold or name in r.known.transposed or among_matrices and name[-1] != "_" else None


def sort_of(r: Reading, name: str, subject: Node | None = None) -> Sort | None:
    """Of the values of a letter or a sequence, if a fact gives it."""
    for fact in r.known.about(name, "type", "event"):
        if fact.kind == "event":
            return r.use(fact) and BOOL
        if is_particular(fact) and fact.subject != subject:
            continue
        with unfolding(r, fact, {}):
            sort = sets.element_sort(r, fact.tree)
        if sort is not None:
            return sort
    return None


def is_particular(fact: Fact) -> bool:
    """W_1 and W_2 may have shapes of their own."""
    indices = fact.subject.args[1:] if fact.subject.op in ("lower", "upper") else ()
    return bool(indices) and all(index.op == "number" for index in indices) and fact.tree.op == "power"


def guessed_sort(r: Reading, name: str) -> Sort:
    if name in r.guesses.events:
        return BOOL
    if name in r.guesses.integers:
        return INT
    if name in r.guesses.functions:
        return r.guesses.functions[name]
    shape = suspected_shape(r, name)
    if shape is None:
        return REAL
    sizes = "d" if shape == "vector" else "m \\times d"
    r.doubt(f"the shape of {spelled(name)} is not stated", f"{spelled(name)} \\in \\mathbb{{R}}^{{{sizes}}}")
    label = re.sub(r"[^A-Za-z0-9]+", "", name.replace("\\mathbf", "b").replace("_", "i").replace("^", "k"))
    rows = r.size(f"rows{label}")
    return matrix_sort(rows, ONE if shape == "vector" else r.size(f"cols{label}"))


def free_variable(r: Reading, name: str, indices: int = 0, subject: Node | None = None) -> Term:
    """The variable for a letter, or for a sequence with so many indices."""
    r.trace.names.add(name)
    if name in r.known.variables:
        return r.known.variables[name]
    declared = sort_of(r, name, subject)
    sort = declared or guessed_sort(r, name)
    for _ in range(indices):
        sort = function_sort(INT, sort)
    random = r.known.latest(name, "random", "event")
    if random:
        r.use(random)
    elif name in r.guesses.random:
        r.doubt(f"{spelled(name)} is taken to be random", f"{spelled(name)} random")
    is_random = bool(random) or name in r.guesses.random or name in r.guesses.events
    term = variable(name if name in r.guesses.apart else variable_name(name), sort, random=is_random)
    if r.origins.get(term, name) != name:  # x_i beside x^{(i)}
        r.guesses.apart.add(max(name, r.origins[term], key=lambda either: "^" in either[-2:]))
        raise Revised
    r.origins[term] = name
    if declared is None:
        r.open.add(term)
        if sort == INT:
            r.trace.assumed[node("ge", term, 1)] = f"{name} is a positive integer, by its use"
    return term


@contextmanager
def unfolding(r: Reading, fact: Fact, values: dict[Node, Term]) -> Iterator[None]:
    """Read the tree of a fact in place of its subject."""
    if fact in r.unfolding:
        raise Unreadable(f"{spelled(fact.name)} is defined by means of itself")
    r.trace.names.add(r.use(fact).name)
    usage = r.usage
    r.notice(usage_of(fact.tree))
    r.unfolding.append(fact)
    try:
        with r.binding(values):
            yield
    except IllTyped as error:
        raise Unreadable(f"{fact.text} (line {fact.place.line}) is ill-typed: {error}") from error
    finally:
        r.usage = usage
        r.unfolding.pop()


def indices_of(name: Node) -> tuple[Node, ...]:
    return (*indices_of(name.args[0]), *name.args[1:]) if name.op in ("lower", "upper") else ()


def definition_of(r: Reading, name: Node) -> tuple[Fact, dict[Node, Term]] | None:
    """The definition of a letter, a member of a sequence or a function, with the values of the indices in it."""
    for fact in r.known.about(key(name), "definition"):
        head = fact.subject.args[0] if fact.subject.op == "call" else fact.subject
        if head == name:
            return fact, {}
        pattern, given = indices_of(head), indices_of(name)
        general = all(index.op == "symbol" and index.text in free_keys(fact.tree) for index in pattern)
        if pattern and len(pattern) == len(given) == len(set(pattern)) and general:
            return fact, {slot: r.integer(index, "an index") for slot, index in zip(pattern, given, strict=True)}
    return None


def defined(r: Reading, name: Node) -> Term | None:
    found = definition_of(r, name)
    if found is None:
        return None
    with unfolding(r, *found):
        return r.term(found[0].tree)


def label_arguments(r: Reading, name: Node) -> list[Term]:
    """A label is part of a name, unless something binds a letter in it."""
    if name.op != "symbol" or not name.args[1:]:
        return []
    if name.text not in r.guesses.parametric and any(part in r.bound for arg in name.args[1:] for part in arg.walk()):
        r.guesses.parametric.add(name.text)
        raise Revised
    return [r.term(part) for part in name.args[1:]] if name.text in r.guesses.parametric else []


def uninterpreted(r: Reading, name: str, arguments: list[Term], result: Sort = REAL) -> Term:
    """A function of which nothing is known, at these arguments."""
    sort, r.trace.opaque = result, True
    for argument in reversed(arguments):
        sort = function_sort(REAL if argument.sort == INT else argument.sort, sort)
    return apply(variable(name, sort), *arguments)


def _symbol(r: Reading, name: Node) -> Term:
    if (meaning := defined(r, name)) is not None:
        return meaning
    if not is_declared(r, name.text) and (constant := _constant(r, name)) is not None:
        return constant
    for fact in r.known.about(name.text, "definition"):
        if fact.subject == tree("power", name, number(2)):
            r.doubt(f"only the square of {name.text} is defined")
            with unfolding(r, fact, {}):
                return r.term(fact.tree) ** HALF
    if name.text.endswith("^{+}") and not is_declared(r, name.text):
        base = Node("symbol", name.text.removesuffix("^{+}"))
        if r.term(base).sort.shape[1:] not in ((), (ONE,)):
            return r.term(tree("dagger", base))
        r.doubt(f"{name.text} is read as a symbol of its own")
    if signature := r.known.latest(name.text, "function"):
        return sets.function_variable(r, signature)
    if name.args[1:] and not is_declared(r, name.text) and is_declared(r, key(name.args[0]) + "_"):
        return r.term(tree("lower", *name.args))
    if len(name.args) > 1 and all(r.known.about(key(part), "type") or part in r.bound for part in name.args):
        if r.value(name.args[0]).sort.kind == "matrix" and all(r.term(part).sort == INT for part in name.args[1:]):
            return r.term(tree("lower", *name.args))
    if arguments := label_arguments(r, name):
        r.trace.names.add(name.text)
        r.doubt(f"nothing is known of how {name.text} depends on its subscript")
        return uninterpreted(r, name.args[0].text + "_\\cdot", arguments)
    if name.args and name.args[0].text in _IDENTITIES and key(name.args[-1]) and not is_declared(r, name.text):
        return identity(r.integer(name.args[1], "the size of I"))
    if name.args[1:] and any(is_declared(r, base) for base in (name.args[0].text, name.args[0].text + "_")):
        if not is_declared(r, name.text):
            r.doubt(f"{name.text} is read as a symbol of its own")
    return free_variable(r, name.text)


def _constant(r: Reading, name: Node) -> Term | None:
    if name.text == "e" and not r.known.about("e", "random", "vector") and "e" not in r.usage.transposed:
        return node("exp", 1)
    if name.text == "\\pi":
        if r.known.about("\\pi") or {"\\pi", "\\pi_"} & (r.usage.called | r.known.called):
            return None
        return node("pi")
    if name.text in _IDENTITIES and (name.text != "I" or "I" in r.guesses.shapes or r.usage.transposed):
        return identity(r.size())
    return ones(r.size()) if name.text in _ONES else None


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
    if not is_declared(r, family) and name.op == "lower":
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
        return uninterpreted(r, root.args[0].text + "_\\cdot", [*arguments, *indices])
    if r.known.about(family, "definition"):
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
    if key(base) and base not in r.bound and not known:
        if not suspected_shape(r, key(base)) or suspected_shape(r, key(name)) or "\\mathbf" in key(base):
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


def want_matrix(r: Reading, term: Term) -> None:
    """Take the undeclared letter that can make a scalar term a vector or matrix for one, if there is such a letter."""
    if term.op in ("add", "mul", "expect", "apply", "sum", "lambda") or term.op == "pow" and term.args[1] == num(-1):
        parts = term.args[::-1] if term.op == "mul" else term.args if term.op == "add" else term.args[:1]
        for part in parts:
            want_matrix(r, part)
    elif term in r.open and term.sort in (REAL, function_sort(INT, REAL)) and r.origins[term] not in r.guesses.shapes:
        r.guesses.shapes[r.origins[term]] = "matrix" if is_capital(r.origins[term]) else "vector"
        raise Revised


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
