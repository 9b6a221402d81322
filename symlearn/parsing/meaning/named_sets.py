"""A set of which nothing is known but its name: who is in it, how many they are, and a list of them."""

from __future__ import annotations

from ...kernel.binding import apply
from ...kernel.terms import BOOL, INT, REAL, Sort, Term, function_sort, node, variable
from ...render.layout.names import HOLE, tagged
from ...render.text import text
from ..errors import Unreadable
from ..syntax.tree import Node, key, symbol
from ..syntax.writing import written
from .facts import name_of
from .reading import Reading, is_bound


def _named(r: Reading, among: Node) -> tuple[str, list[Term]]:
    """The name, with holes for the indices or the arguments that the set depends on."""
    if r.is_shadowed(among):
        value = r.bound[among]  # the argument of a definition
        return (HOLE, [value]) if is_bound(value) or value.args else (r.origins.get(value) or text(value), [])
    is_call = among.op == "call" and among.args[1].op == "bracket"
    if not key(among.args[0] if is_call else among):
        raise Unreadable("this set is not read")
    labels = among.args[1].args if is_call else among.args[1:] if among.op in ("lower", "upper") else ()
    if any(map(r.is_shadowed, (among.args[0] if labels else among).walk())):
        raise Unreadable("a set that depends on a label is not read")
    values: list[Term] = []

    def hole(part: Node) -> str | None:
        if not any(part is label for label in labels):
            return None
        values.append(r.term(part) if is_call else r.integer(part, "an index"))
        return HOLE

    r.trace.names.add(name_of(among))
    return _twin(r, among) or written(among, hole), values


def _twin(r: Reading, among: Node) -> str:
    """The 𝓗 that the text has introduced, for an H of which it says nothing."""
    twin = f"\\mathcal{{{among.text}}}"
    if among.op != "symbol" or r.known.annotated or r.known.about(among.text) or not r.known.about(twin):
        return ""
    if r.known.about(twin, "definition", "type", "function", "random"):
        return ""
    r.caveat(f"{among.text} is the set {twin}", default=True)
    return written(symbol(twin))


def _is_random(r: Reading, among: Node) -> bool:
    return not r.is_shadowed(among) and bool(r.known.about(name_of(among), "random"))


def _of(name: str, values: list[Term], result: Sort, *, random: bool = False) -> Term:
    for value in reversed(values):
        result = function_sort(REAL if value.sort == INT else value.sort, result)
    return apply(variable(name, result, random=random), *values)


def predicate(r: Reading, among: Node, sort: Sort) -> Term:
    name, values = _named(r, among)
    is_described = r.known.says(name_of(among), "closed", "compact", "finite")
    if not (r.known.about(name_of(among), "class") or is_described):
        r.caveat(f"nothing is known of the set {written(among)}")
    r.member_sorts.setdefault(among, REAL if sort == INT else sort)
    return _of(name, values, function_sort(REAL if sort == INT else sort, BOOL), random=_is_random(r, among))


def is_set(r: Reading, among: Node) -> bool:
    name = name_of(among) if among.op != "power" else ""
    is_script = name.startswith(("\\mathcal", "\\mathscr")) and among.op != "call"
    is_declared = name in r.known.variables or r.known.latest(name, "type", "function", "event", "definition")
    is_summed = name in map(name_of, r.usage.summed)
    is_said = r.known.about(name, "class") or r.known.says(name, "finite")
    return bool(name) and bool(is_said or is_summed or is_script and not is_declared)


def cardinality(r: Reading, among: Node) -> Term:
    name, values = _named(r, among)
    size = _of(f"|{name}|", values, INT)
    r.trace.usual[r.closed(node("ge", size, 1))] = f"{written(among)} is finite and not empty"
    return size


def enumeration(r: Reading, among: Node, sort: Sort, part: str = "") -> Term:
    """The sequence of its members, or of one part of each if they are pairs."""
    name, values = _named(r, among)
    name = tagged(f"{{{name}}}" + f"^{{({part})}}" * bool(part), "members")
    return _of(name, values, function_sort(INT, sort), random=_is_random(r, among))
