"""The sort of a letter: as declared, or else as its use suggests."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache, partial

from ...kernel.binding import apply
from ...kernel.build import ONE
from ...kernel.terms import BOOL, INT, REAL, Sort, Term, function_sort, matrix_sort, num, variable
from ...language.roles import standard_use
from ..errors import IllTyped, Unreadable
from ..syntax.labels import made_from
from ..syntax.tree import Node, spelled
from ..syntax.vocabulary import commands
from . import sets
from .facts import Fact, variable_name
from .reading import PastLimit, Reading, Revised, is_bounded
from .usage import usage_of

SCALAR_LETTERS = {*commands("alpha gamma delta eta lambda sigma tau rho"), *"nmtk"}
_OF_MATRICES = re.compile(r"covariance|hessian|jacobian|\bgram\b|laplacian|linear (?:map|operator)", re.IGNORECASE)
DECLARING = ("type", "function", "class", "event", "definition")


def letter(name: str) -> str:
    """Without its fonts, accents and scripts."""
    found = re.match(r"(?:\\\w+\{)*(\\?[^\W_]+)", name)
    return found[1] if found else name


def stem(name: str) -> str:
    """A key without its indices."""
    return re.sub(r"[_^]+(?='*$)", "", name)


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
    if is_bounded(r, name):
        return None
    if name in r.usage.transposed:
        return shape
    if is_capital(name) and any(_OF_MATRICES.search(fact.text) for fact in r.known.about(name, "described")):
        r.suspected.add(name)
        return None if r.guesses.plain or name in r.usage.numbers else "matrix"
    if r.guesses.plain:
        return shape if _is_bold(name) and r.usage.transposed else None
    if name in r.usage.numbers or not _may_have_shape(r, name):
        return None
    r.suspected.update([name] * (not _is_bold(name)))
    return shape


def _is_bold(name: str) -> bool:
    return name[-1:] != "_" and any(style in name.partition("_")[0] for style in ("\\mathbf", "\\vec"))


def _may_have_shape(r: Reading, name: str) -> bool:
    """By the weaker signs, which a `plain` reading passes over."""
    if _is_bold(name) or name in r.known.transposed or _is_bold(stem(name)) and r.usage.transposed:
        return True
    is_among_matrices = bool(r.usage.transposed) or r.known.speaks_of_matrices
    return is_among_matrices and is_capital(name) and letter(name) not in "NTK" and name[-1:] != "_"


def sort_of(r: Reading, name: str, subject: Node | None = None) -> Sort | None:
    """Of the values of a letter or a sequence, if a fact gives it."""
    for fact in r.known.about(name, "type", "event"):
        if fact.kind == "event":
            r.use(fact)
            return BOOL
        if is_particular(fact) and fact.subject != subject:
            continue
        sort = r.once(fact, partial(_element_sort, r, fact))
        if sort is not None:
            return sort
    return None


def _element_sort(r: Reading, fact: Fact) -> Sort | None:
    with unfolding(r, fact, {}):
        sort = sets.element_sort(r, fact.tree)
    if sort is None:  # nothing rests on it yet
        del r.trace.facts[fact]
    return sort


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
        is_number = is_bounded(r, name) or r.known.about(name, "random") and not _is_bold(name)
        if r.guesses.plain and (_is_bold(name) or name in r.known.transposed) and not is_number:
            reason = f"{spelled(name)} is read as a number, and may be a vector or a matrix"
            r.caveat(reason, f"{spelled(name)} \\in \\mathbb{{R}}", grave=True)
        return REAL
    sizes = "d" if shape == "vector" else "m \\times d"
    r.caveat(f"the shape of {spelled(name)} is not stated", f"{spelled(name)} \\in \\mathbb{{R}}^{{{sizes}}}")
    return shaped(r, spelled(name), shape)


def shaped(r: Reading, name: str, shape: str) -> Sort:
    return matrix_sort(r.size("rows", name), ONE if shape == "vector" else r.size("cols", name))


def is_made_of_random(r: Reading, name: str) -> bool:
    """As a part, a mean or an inverse of what is random is, and what has a sample for its label. μ_X is not."""
    roots = made_from(name)
    if not roots or r.known.about(name, "constant", "random"):
        return False
    sources = [root for root, way in roots.items() if way == "function" or way != "accent" and name[-1] == "_"]
    sources += [root + "_" for root, way in roots.items() if name.startswith("\\bar") or way == "below" and ":" in name]
    sources += re.findall(r"_\{?((?:\\mathbf\{S\}|S)'*)\}?$", name.replace("^{\\prime}", "'"))
    return any(r.known.about(source, "random") for source in sources)


def free_variable(
    r: Reading, name: str, indices: int = 0, subject: Node | None = None, *, like: Term | None = None
) -> Term:
    """The variable for a letter, or for a sequence with so many indices. A primed copy is `like` the unprimed."""
    r.trace.names.add(name)
    if name in r.known.variables:
        return r.known.variables[name]
    declared = sort_of(r, name, subject)
    sort = declared or (like.sort if like is not None and like.sort != REAL else guessed_sort(r, name))
    if name == "i" and declared is None and sort == REAL and not is_bounded(r, name):
        r.caveat("i is read as a real number", "i \\in \\mathbb{R}", routine=True, has_rival=True)
    for _ in range(indices):
        sort = function_sort(INT, sort)
    random = r.known.latest(name, "random", "event")
    if random:
        r.use(random)
    elif name in r.guesses.random:
        r.caveat(f"{spelled(name)} is taken to be random", f"{spelled(name)} random", routine=True)
    is_random = bool(random) or name in r.guesses.random or name in r.guesses.events
    is_random |= like is not None and like.random
    term = variable(name if name in r.guesses.apart else variable_name(stem(name)), sort, random=is_random)
    if r.origins.get(term, name) != name:  # x_i beside x^{(i)}
        r.guesses.apart.add(max(name, r.origins[term], key=lambda either: "^" in either[-2:]))
        raise Revised
    if indices and any(
        origin == name and _indices(other.sort) not in (0, indices) for other, origin in r.origins.items()
    ):
        r.caveat(f"{spelled(name)} is written with more than one number of indices, and read as several sequences")
    if term not in r.origins and (twin := _twin(r, name)):
        r.caveat(f"{spelled(name)} and {spelled(twin)} are read as two symbols")
    r.origins[term] = name
    if is_made_of_random(r, name):
        r.of_random[term] = name
    if declared is None:
        r.open.add(term)
    return term


@lru_cache(maxsize=1024)
def _faceless(name: str) -> str:
    """The same for letters that authors write one for the other."""
    return re.sub(r"\\math(?:rm|sf|it|tt)\{(.)\}", r"\1", name).replace("\\var", "\\").replace("mathscr", "mathcal")


def _twin(r: Reading, name: str) -> str:
    others = (*r.origins.values(), *r.known.facts)
    return next((other for other in others if other != name and _faceless(other) == _faceless(name)), "")


def _indices(sort: Sort) -> int:
    return 1 + _indices(sort.parts[1]) if sort.parts[:1] == (INT,) else 0


@contextmanager
def unfolding(r: Reading, fact: Fact, values: dict[Node, Term]) -> Iterator[None]:
    """Read the tree of a fact in place of its subject."""
    if fact in r.unfolding:
        raise PastLimit(f"{spelled(fact.name)} is defined by means of itself")
    r.trace.names.add(r.use(fact).name)
    usage = r.usage
    own = usage_of(fact.tree)
    r.usage = replace(r.usage, bare=r.usage.bare - own.called)
    r.notice(own)
    r.unfolding.append(fact)
    try:
        with r.binding(values, fact.tree):
            yield
    except IllTyped as error:
        raise Unreadable(f"{fact.text} (line {fact.place.line}) is ill-typed: {error}") from error
    finally:
        r.usage = usage
        r.unfolding.pop()


def uninterpreted(r: Reading, name: str, arguments: list[Term], result: Sort = REAL, *, random: bool = False) -> Term:
    """A function of which nothing is known, at these arguments. Its name may have holes for them."""
    sort, r.trace.opaque = result, True
    for argument in reversed(arguments):
        sort = function_sort(REAL if argument.sort == INT else argument.sort, sort)
    return apply(variable(name, sort, random=random), *arguments)


def head_of(term: Term) -> Term:
    while term.op == "apply":
        term = term.args[0]
    return term


def want_matrix(r: Reading, term: Term, *, wholly: bool = False) -> None:
    """Take the undeclared letter that can make a scalar term a vector or matrix for one, if there is such a letter.

    `wholly` is for a place where nothing but a vector makes sense, so that what looked like an entry is none.
    """
    if term.op in ("add", "mul", "expect", "apply", "sum", "lambda") or term.op == "pow" and term.args[1] == num(-1):
        parts = term.args[::-1] if term.op == "mul" else term.args if term.op == "add" else term.args[:1]
        if term.op == "mul":
            others = tuple(part for part in parts if letter(r.origins.get(head_of(part), "")) not in SCALAR_LETTERS)
            others = tuple(part for part in others if part.op != "pow") or others
            parts = others if any(part.free for part in others) else parts
        for part in parts:
            want_matrix(r, part, wholly=wholly)
    elif projected := standard_use(term, "projection"):
        want_matrix(r, projected[0], wholly=wholly)
    elif term.op == "pow" and term.args[0] in r.open and term.args[1].free and r.guesses.opaque:  # x^k
        family = r.origins[term.args[0]] + "^"
        if family not in r.guesses.sequences and letter(family) not in SCALAR_LETTERS and not is_capital(family):
            r.guesses.sequences.add(family)
            raise Revised
    elif term.op == "entry" and (family := r.origins.get(term.args[0], "") + "_") not in (*r.guesses.sequences, "_"):
        if r.guesses.opaque and term.args[0].sort.shape[1] == ONE and wholly:  # p_t beside p
            r.guesses.shapes[family] = "vector"
            r.guesses.sequences.add(family)
            raise Revised
    elif (name := r.unshaped.get(term) or r.results.get(term)) and name not in r.guesses.shapes:
        r.guesses.shapes[name] = "matrix" if is_capital(name) else "vector"
        raise Revised
    elif term in r.open and term.sort in (REAL, function_sort(INT, REAL)) and r.origins[term] not in r.guesses.shapes:
        r.guesses.shapes[r.origins[term]] = "matrix" if is_capital(r.origins[term]) else "vector"
        raise Revised
