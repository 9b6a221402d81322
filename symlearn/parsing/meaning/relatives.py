"""A name that is made from a bound letter, as x_1 and x̄ are from x, and so may vary with it.

In f(x) = x_1 + x_2 it does. In f(x) = (x − x_1)², where x itself is used as a number, it is another letter.
"""

from __future__ import annotations

from ...kernel.binding import substitute
from ...kernel.build import in_order
from ...kernel.terms import Term
from ...render.layout.names import tagged
from ..syntax.labels import made_from
from ..syntax.tree import Node, free_keys, key
from ..syntax.writing import written
from .reading import Reading, is_bound
from .sorts import head_of, is_declared, stem, uninterpreted
from .usage import usage_of


def is_used_whole(r: Reading, slot: Node) -> bool:
    return key(slot) in r.known.reached(r.scopes[slot])


def _moving(r: Reading) -> list[Node]:
    return [slot for slot in r.scopes if slot in r.bound and not r.is_itself(slot)]


def owners(r: Reading, name: str, *, is_number: bool = True) -> list[Node]:
    """The bound letters that a key varies with."""
    roots = made_from(name) if r.scopes else {}
    return [
        slot
        for slot in _moving(r)
        if slot.op == "symbol" and slot.text in roots and _follows(r, name, slot, roots[slot.text], is_number)
    ]


def _follows(r: Reading, name: str, slot: Node, way: str, is_number: bool) -> bool:
    if way in ("accent", "above") and name[-1] not in "_^" and r.known.about(name, "type", "definition"):
        return False  # ĥ and h* have been given meanings of their own
    if way == "function" or not is_used_whole(r, slot):
        return True
    value, bare = r.bound[slot], usage_of(r.scopes[slot]).bare
    if way == "above":
        return value.sort.kind == "function" and name.endswith("^")  # a derivative
    if way == "accent" or not is_number:
        return False
    return way == "light" or not is_declared(r, name) and (bool(value.sort.shape) or bare & {name, slot.text} == {name})


def _members(r: Reading, name: Node) -> list[Node]:
    """The bound members of a sequence that x_i runs through, as in f(x_1, x_2) = Σ x_i."""
    running = {key(slot) for slot in r.bound} & free_keys(name)
    members = [slot for slot in _moving(r) if key(slot) == key(name) and running - free_keys(slot)]
    return list(filter(r.is_shadowed, members))


def tied(r: Reading, name: Node, term: Term) -> Term:
    """What a name was read as, made a function of the letters that it varies with."""
    head = head_of(term)
    if not r.scopes or head.op != "var" or name in r.bound:
        return term
    slots = [*owners(r, key(name), is_number=term.sort.scalar), *_members(r, name)]
    if not slots:
        return term
    given, applied = [r.bound[slot] for slot in slots], term
    while applied.op == "apply":
        applied, last = applied.args
        given.insert(0, last)
    r.caveat(f"nothing is known of how {written(name)} depends on {written(slots[0])}")
    shown = written(name) if len(given) == len(slots) or name.op != "symbol" else stem(key(name))
    found = uninterpreted(r, tagged(shown, head.data[0], len(given)), given, term.sort, random=head.random)
    r.results[head_of(found)] = r.results.get(head) or r.unshaped.get(head) or key(name)
    return found


def with_wholes(r: Reading, values: dict[Node, Term], scope: Node, body: Term) -> Term:
    """Where x_1 is bound, the x of f(x) varies with it, and so do a bold x, x̄ and x_{1:n}."""
    for slot, value in values.items():
        if slot.op != "lower" or not value.sort.scalar:
            continue
        wholes = {}
        for name in in_order(body.free):
            if not is_bound(name) and _has_member(r.origins.get(name, ""), name, slot, scope):
                r.caveat(f"nothing is known of how {r.origins[name]} depends on {written(slot)}")
                label = tagged(r.origins[name], f"{name.data[0]} {written(slot)}", 1)
                wholes[name] = uninterpreted(r, label, [value], name.sort, random=name.random)
                r.results[head_of(wholes[name])] = r.origins[name]
        body = substitute(body, wholes) if wholes else body
    return body


def _has_member(name: str, term: Term, member: Node, scope: Node) -> bool:
    root = key(member.args[0])
    if name == root:
        return term.sort.kind == "matrix" or term.sort.scalar and name not in usage_of(scope).bare
    is_stretch = made_from(name).get(root) == "below" and ":" in name
    return is_stretch or name == f"\\bar{{{root}}}" or made_from(key(member)).get(name) == "light"
