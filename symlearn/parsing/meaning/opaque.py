"""What is well formed and not understood: a function, named by its text, of the letters or the values in it."""

from __future__ import annotations

from ...kernel.binding import bind
from ...kernel.build import ONE
from ...kernel.terms import BOOL, INT, REAL, Sort, Term
from ...render.layout.names import HOLE, tagged
from ..errors import IllTyped, Unreadable
from ..syntax.progressions import DOTS, INDEX
from ..syntax.tree import Node, bound_names, free_keys, key, symbol
from ..syntax.writing import written
from . import sets
from .applying import argument
from .definitions import varying
from .facts import name_of
from .reading import RULES, Reading, is_bound
from .sorts import head_of, is_declared, shaped, uninterpreted

# These act on values, so that equal operands give equal results.
_OF_VALUES = ("function", "power", "root", "fraction", "bars", "transpose", "dagger", "factorial", "binomial")
_OF_VALUES_TOO = ("product", "add", "minus", "operation", "chain")
_ENTRYWISE = ("function", "power", "root", "operation")
_NUMBER_SETS = tuple(f"\\mathbb{{{name}}}" for name in "RNZQC")
_LITERAL = ("number", "times", "nothing", "infinity", "empty")


class _Template:
    """The text of a tree with holes for its operands, and all that its value depends on."""

    def __init__(self, r: Reading, whole: Node) -> None:
        self.r, self.whole = r, whole
        self.shown: list[Term] = []
        self.unshown: dict[Node, Term] = {}
        self.has_dots = any(part.op == "dots" for part in whole.walk())
        self.own = {name_of(name) for part in whole.walk() for name in _introduced(part)}
        self.by_value = whole.op in (*_OF_VALUES, *_OF_VALUES_TOO) and all(part.op != "dots" for part in whole.args)
        self.heads = {part.args[0] for part in whole.walk() if part.op == "call"}
        self.text = written(whole, self._part)

    def _part(self, part: Node) -> str | None:
        if part.op == "opaque":
            for name in part.args:
                if key(name):
                    self._depend(name)
            return part.text
        if part.op == "symbol" and part is not self.whole and part.text.startswith(_NUMBER_SETS) and not part.args:
            return part.text
        if part is self.whole and key(part):
            for index in part.args[1:]:
                self._depend(index)
            self._depend(symbol(key(part).rstrip("_^'")), only_if_bound=True)
            return written(part)
        if part is self.whole or part.op in _LITERAL or not (self.by_value or key(part)):
            return None
        if self.by_value or not (part in self.heads or self._is_ranging(part) or part.args and part.op == "symbol"):
            self.shown.append(argument(self.r, part))
            return HOLE
        self._depend(part)
        return written(part)

    def _is_ranging(self, name: Node) -> bool:
        return bool(self.own & free_keys(name)) or self.has_dots and name.op != "symbol"

    def _depend(self, name: Node, *, only_if_bound: bool = False) -> None:
        r = self.r
        is_plain = name not in r.bound and not is_declared(r, key(name)) and not r.known.about(key(name), "random")
        if only_if_bound and name not in r.bound or name in self.unshown:
            return
        for inner in (part for index in name.args[1:] for part in index.walk() if part.op == "symbol"):
            self._depend(inner)
        if name.op == "symbol" and is_plain and (name in self.heads or name.text in self.own):
            return
        indices = name.args[1:] if name.op in ("lower", "upper") and self._is_ranging(name) else ()
        slots = {symbol(f"index {at}"): r.fresh(symbol("i"), INT) for at in range(len(indices))}
        try:
            with r.binding(slots):
                term = argument(r, name._replace(args=(name.args[0], *slots)) if slots else name)
        except IllTyped:
            return
        for slot in slots.values():
            term = bind(slot, term, "i")
        if term.op != "var" or term.sort.kind != "function" or term.random or is_bound(term):
            self.unshown[name] = term


def _introduced(part: Node) -> list[Node]:
    if part.op == "stretch":
        return [INDEX]
    if part.op == "binder":
        return bound_names(part)
    if part.op == "bracket" and part.text[:2] == "\\{" and set(part.text) & set(":|"):
        return [name for item in part.args for name in (item.args[:1] if "\\in" in item.text else [item]) if key(name)]
    return list(part.args[1:]) if part.op in ("derivative", "gradient") else []


def _unread(r: Reading, unread: Node, result: Sort | None = None) -> Term:
    whole, reason = unread.args[0], unread.text
    template = _Template(r, whole)
    name, operands = template.text, [*template.shown, *template.unshown.values()]
    unshown = [*map(written, template.unshown)]
    is_hidden = not template.by_value and (bool(key(whole)) or any(part.op == "opaque" for part in whole.walk()))
    if key(whole):
        more = {label: term for label, term in varying(r, whole).items() if term not in operands}
        unshown, operands = [*unshown, *more], [*operands, *more.values()]
    name = tagged(name, ",".join(unshown), len(unshown))
    r.caveat(reason, grave=_is_indefinite(r, whole))
    r.trace.names.update([key(whole)] if key(whole) else ())
    random = name in r.guesses.random or is_hidden and any(r.known.about(k, "random") for k in r.known.reached(whole))
    term = uninterpreted(r, name, operands, result or _sort(r, name, whole, operands), random=random)
    head = head_of(term)
    r.origins[head] = name
    r.hidden.update([head] * (is_hidden or result == BOOL and not term.random))
    if term.sort == REAL and whole.op != "bars" and (is_hidden or any(part.sort.shape for part in operands)):
        r.unshaped[head] = name
    return term


def _is_indefinite(r: Reading, whole: Node) -> bool:
    """Whether the text may be another value each time, or no real number at all."""
    is_open_ended = whole.op in ("add", "product") and any(part.op == "dots" for part in whole.args[-1].walk())
    if whole.op in ("add", "product") and DOTS in whole.args[1:-1]:  # a + ... + a does not show how many
        at = whole.args.index(DOTS, 1)
        is_open_ended |= whole.args[at - 1] == whole.args[at + 1]
    types = r.known.about(key(whole), "type") if whole not in r.bound else []
    is_unreal = any(sets.is_unreal(fact.tree) for fact in types)
    return (
        whole.op in ("dots", "infinity") or is_open_ended or is_unreal or whole.op == "opaque" and "\\pm" in whole.text
    )


def _sort(r: Reading, name: str, whole: Node, operands: list[Term]) -> Sort:
    """A function of a matrix is taken for a matrix, so that it does not commute."""
    shapes = [term.sort for term in operands if term.sort.shape]
    is_matrix = any(ONE not in sort.shape for sort in shapes)
    reduces = whole.text in ("max", "min") and len(whole.args) == 1 or whole.op == "power" and not is_matrix
    if shapes and whole.op in _ENTRYWISE and not reduces and whole.text not in ("\\otimes", "\\oplus"):
        return shapes[0]
    if whole.op == "gradient" and whole.text == "1" and not is_matrix:
        return shaped(r, name, "vector")
    is_array = whole.op in ("grid", "gradient") or whole.op in ("derivative", "operation") and shapes
    if (is_array or is_matrix and whole.op in ("add", "product", "transpose", "dagger")) and not reduces:
        return shaped(r, name, "matrix")
    return shaped(r, name, r.guesses.shapes[name]) if name in r.guesses.shapes else REAL


def _refuse(r: Reading, opaque: Node) -> Term:
    reasons = [part.text for part in opaque.args if part.op == "reason"]
    raise Unreadable(reasons[0] if reasons else f"{opaque.text} is not read")


RULES.update({"opaque": _refuse, "unread": _unread, "unread condition": lambda r, unread: _unread(r, unread, BOOL)})
