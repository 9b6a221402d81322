"""What stands side by side and is no product, or is one whose order may matter."""

from __future__ import annotations

from itertools import groupby

from ...kernel.terms import INT, Term
from ..errors import Unreadable
from ..syntax.tree import Node, is_argument, key, spelled, symbol, tree
from ..syntax.writing import written
from .calls import USUAL_FUNCTIONS, is_said_function
from .reading import Reading, is_bounded
from .sorts import head_of, is_capital, is_declared, letter, suspected_shape
from .usage import may_be_applied


def regrouped(r: Reading, factors: tuple[Node, ...]) -> list[Node]:
    """With (f + g)(x) as f(x) + g(x), and an abbreviation as one symbol."""
    found: list[Node] = []
    for _, run in groupby(factors, lambda factor: factor.op == "times"):
        for factor in _abbreviated(r, tuple(run)):
            if found and may_be_applied(found[-1], factor) and (value := _applied(r, found[-1], factor)):
                found[-1] = value
            else:
                found.append(factor)
    return found


def _abbreviated(r: Reading, run: tuple[Node, ...]) -> tuple[Node, ...]:
    """A run of capitals is a name if a fact has it standing alone."""
    names = [factor.text for factor in run]
    if len(run) < 2 or not all(len(name) == 1 and name.isupper() for name in names) or any(part.args for part in run):
        return run
    is_alone = any(tree("product", *run) in fact.tree.args for fact in r.known.about(names[0], "condition"))
    if not is_alone or any(is_declared(r, name) or suspected_shape(r, name) for name in names):
        return run
    if any(symbol(name) in r.bound or is_bounded(r, name) or r.known.about(name, "random") for name in names):
        return run
    r.trace.names.update(names)
    return (symbol(f"\\mathrm{{{''.join(names)}}}"),)


def _is_function(r: Reading, name: Node) -> bool:
    if name in r.bound and r.bound[name].sort.kind == "function" or is_said_function(r, key(name)):
        return True
    is_suggested = key(name) in r.usage.called | r.known.called or key(name) in USUAL_FUNCTIONS
    return is_suggested and key(name) not in r.usage.bare and not is_declared(r, key(name))


def _applied(r: Reading, combination: Node, point: Node) -> Node | None:
    inner = combination.args[0]
    if inner.text == "\\circ" or any(key(part) and _is_function(r, part) for part in inner.walk()):
        return _at(r, combination, point)
    terms = [part.args[0] if part.op == "minus" else part for part in inner.args]
    if inner.op == "add" and is_argument(point) and all(key(t) and not r.known.about(key(t)) for t in terms):
        r.caveat(f"{spelled(key(terms[0]))} is a number, and no function", default=True, routine=True)
    return None


def _at(r: Reading, part: Node, point: Node) -> Node:
    if key(part):
        return tree("call", part, point, text="function")
    if Node("times", "*") in part.args:
        raise Unreadable("a convolution is not read")
    if part.text == "\\circ":
        return _at(r, part.args[0], tree("bracket", _at(r, part.args[1], point), text="()"))
    has_function = [any(key(name) and _is_function(r, name) for name in arg.walk()) for arg in part.args]
    is_scaled = part.op in ("product", "fraction") and any(has_function)
    moving = [
        has if is_scaled else not (key(arg) and is_declared(r, key(arg))) or has
        for arg, has in zip(part.args, has_function, strict=True)
    ]
    if part.op == "product" and not is_scaled:  # the last factor of βh
        moving = [False] * (len(part.args) - 1) + moving[-1:]
    return part._replace(args=tuple(_at(r, a, point) if m else a for a, m in zip(part.args, moving, strict=True)))


def _letter_in(factor: Node) -> str:
    """Of A, A² or e^A."""
    if factor.op == "power":
        return key(factor.args[factor.args[0] == symbol("e")])
    return key(factor.args[0] if (factor.op, factor.text) == ("function", "exp") else factor)


def _may_be_matrix(r: Reading, factor: Node, term: Term) -> bool:
    name = _letter_in(factor)
    if not name or not is_capital(name) or letter(name) in "NTK" or term.sort == INT or term.random:
        return False
    if name in r.usage.numbers or factor.op == "lower" and len(factor.args) > 2:
        return False
    if is_declared(r, name) or is_bounded(r, name) or r.known.about(name, "constant") or factor in r.bound:
        return False
    return r.known.speaks_of_matrices or bool(r.known.about(name, "described", "obscure"))


def note_commuting(r: Reading, numbers: dict[Node, Term], *, among_matrices: bool) -> None:
    """Factors that are read as numbers commute, which they may not if two of them are matrices."""
    if len(numbers) + among_matrices < 2:
        return
    capitals = [factor for factor, term in numbers.items() if _may_be_matrix(r, factor, term)]
    unshaped = [factor for factor, term in numbers.items() if head_of(term) in r.unshaped]
    if len(capitals) > 1:
        names = sorted({spelled(_letter_in(f)) for f in capitals})
        advice = ", ".join(names) + " \\in \\mathbb{R}"
        reason = f"{' and '.join(names)} {'are' if names[1:] else 'stands for'} numbers, which commute"
        r.caveat(reason, advice, grave=r.known.speaks_of_matrices, default=not r.known.speaks_of_matrices)
    elif unshaped and len(unshaped) + len(capitals) + among_matrices > 1:
        r.caveat(f"{written(unshaped[0])} is a number, and no matrix", default=True)
