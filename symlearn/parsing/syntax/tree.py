r"""The untyped tree of a formula.

| Operator | Text | Arguments |
|---|---|---|
| number, infinity, dots | the digits | |
| symbol | its LaTeX | if it has a label such as `_\theta`: the symbol without it, and what the label names |
| lower, upper | | `x_{i,j}` and `x^{(i)}`: the base and the indices |
| power, transpose, prime, dagger, factorial | `T` for a transpose that may be a power | the base, the exponent |
| fraction | `/` if it is on one line | |
| add, minus, product, root, binomial | | a product holds `times` where a sign was written |
| call | `tight` if reading it as a product would be ambiguous | the symbol, and the bracket with its scripts |
| bracket | the brackets and the separators within, as in `(,\|)` | |
| bars | `\|` or `\\|`, then any subscript | |
| function, moment | the name, then for a moment any subscript | for a moment the bracket, and any subscript |
| stretch | | of `x_1, ..., x_n`: the pattern, its ends, and the place and value of a member that is replaced |
| either sign | `\pm` or `\mp` | |
| binder | the name | the body, what stands below, what stands above |
| between | `or power` if b may be one | of `[F(x)]_a^b`: the body, the two ends, and any variable that is named |
| derivative | | the body, then each variable |
| gradient | the order, `Jacobian` or `Hessian` | the body, any variable |
| chain | the relations, with spaces between | the sides |
| guess | why it may be meant otherwise | the likelier reading |
| default | what a proof rests on | the likelier reading |
| opaque | its LaTeX | a `reason` why it is not parsed, and the names in it |
| operation | a sign such as `\odot` | |
| union, intersection, without | `disjoint` if a dot says so | |
| is | the property | what has it, then its constant or what it is said in relation to, then any `on` or `in` |
| eigenvalue | | of those that words list: the matrix, the index and the last index |
| on, in | | the set on which a function has a property, or the argument in which |
| and, or, not, implies, iff, list, such | | `such` holds a range and the condition after its colon |
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple


class Node(NamedTuple):
    op: str
    text: str = ""
    args: tuple[Node, ...] = ()

    def walk(self) -> Iterator[Node]:
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += node.args[::-1]


NOTHING = Node("nothing")


def tree(op: str, *args: Node, text: str = "") -> Node:
    return Node(op, text, args)


def symbol(name: str) -> Node:
    return Node("symbol", name)


def number(value: int) -> Node:
    return Node("number", str(value))


def chain(left: Node, relation: str, right: Node) -> Node:
    return Node("chain", relation, (left, right))


def counting(low: Node, high: Node) -> Node:
    """The set {low, ..., high}."""
    return Node("bracket", "\\{,\\}", (low, Node("dots"), *[high] * (high.op != "infinity")))


def guess(node: Node, reason: str) -> Node:
    return Node("guess", reason, (node,))


def key(node: Node) -> str:
    """What facts are filed under: `x`, `x_` for all of x_i, `x^` for all of x^{(i)}. Empty for what is no name."""
    if node.op == "symbol":
        return node.text
    base = key(node.args[0]) if node.op in ("lower", "upper", "prime") else ""
    return base and base + {"lower": "_", "upper": "^", "prime": "'"}[node.op]


def spelled(name: str) -> str:
    """A key as the author might write it."""
    if name.endswith("'"):
        return spelled(name[:-1]) + "'"
    return name.replace("^_", "^{(i)}_j").removesuffix("^") + {"_": "i", "^": "^{(i)}"}.get(name[-1:], "")


def keys(node: Node) -> set[str]:
    """Of every name in the tree, bound ones too."""
    return {name for part in node.walk() if (name := key(part))}


def unbracketed(node: Node) -> Node:
    while node.op == "bracket" and node.text in ("()", "[]"):
        node = node.args[0]
    return node


def called(call: Node) -> Node:
    """The bracket of a call, under its scripts."""
    tail = call.args[1]
    while tail.op != "bracket":
        tail = tail.args[0]
    return tail


def separators(bracket: Node) -> str:
    return "".join(mark for mark in bracket.text if mark in ",;:|")


def is_argument(bracket: Node) -> bool:
    """Nobody writes a(x) or a(x, y) for a product."""
    inner = bracket.args[0]
    return len(bracket.args) > 1 or bool(key(inner)) or inner.op in ("number", "call", "chain", "union", "intersection")


def bound_names(binder: Node) -> list[Node]:
    """The variables that what stands under a sum or the like introduces."""
    below = binder.args[1].args[0] if binder.args[1].op == "such" else binder.args[1]
    parts = below.args if below.op == "list" else (below,)
    names = []
    for part in parts:
        sides = part.args if part.op == "chain" else (part,)
        inner = [side for side in sides[1:-1] if key(side)] if len(sides) > 2 else []
        first = inner or [next((side for side in sides if side.op != "number"), sides[0])]
        names += [name for side in first for name in (side.args if side.op == "bracket" else (side,)) if key(name)]
    if not names and below.op == "chain" and binder.text not in ("sum", "prod"):  # as in ‖w‖ ≤ 1
        used = keys(binder.args[0])
        names = [part for side in below.args for part in side.walk() if key(part) in used][:1]
    return list(dict.fromkeys(names))


@lru_cache(maxsize=4096)
def free_keys(node: Node) -> frozenset[str]:
    """Of the names that no sum or the like binds. Of x_i they are x_ and i."""
    name = key(node)
    if name and node.op in ("lower", "upper"):
        base = node.args[0]
        indices = (*node.args[1:], *(base.args[1:] if base.op == "upper" else ()))
        return frozenset([name]).union(*map(free_keys, indices))
    if name:
        return frozenset([name]) | (free_keys(node.args[0]) - {key(node.args[0])} if node.op == "prime" else set())
    found = frozenset[str]().union(*map(free_keys, node.args))
    return found - {key(name) for name in bound_names(node)} if node.op == "binder" else found


def replaced(whole: Node, old: Node, new: Node) -> Node:
    return new if whole == old else whole._replace(args=tuple(replaced(part, old, new) for part in whole.args))


def multiplied(factors: list[Node] | tuple[Node, ...]) -> Node:
    return factors[0] if len(factors) == 1 else tree("product", *factors)


def tight(node: Node) -> Node:
    return node._replace(text="tight") if node.op == "call" else node
