"""A defined letter: what its definition says, or else a symbol that varies with whatever that does."""

from __future__ import annotations

from collections.abc import Callable, Collection

from ...kernel.binding import apply, bind
from ...kernel.errors import RuleError
from ...kernel.terms import INT, REAL, Sort, Term, function_sort, variable
from ...render.layout.names import HOLE, tagged
from ..errors import Unreadable
from ..syntax.labels import made_from
from ..syntax.progressions import split_index
from ..syntax.tree import NOTHING, Node, called, free_keys, key, separators, spelled
from .customs import coefficients_of_model
from .facts import Fact, name_of, variable_name
from .reading import Reading, Trace
from .relatives import is_used_whole, owners
from .sorts import guessed_sort, is_capital, sort_of, stem, unfolding, uninterpreted

MAX_UNFOLDING = 25  # definitions within each other; a deeper one is folded
MOST_LETTERS = 80  # past which the letters that a definition reaches may not all have been found
Values = dict[Node, Term]


def indices_of(name: Node) -> tuple[Node, ...]:
    return (*indices_of(name.args[0]), *name.args[1:]) if name.op in ("lower", "upper") else ()


def is_recursion(r: Reading, fact: Fact) -> bool:
    """Whether it defines w_{t+1} or w_t by earlier members, and for no particular t."""
    indices = indices_of(fact.subject)
    letters, ahead = split_index(indices[0]) if len(indices) == 1 else ((), 0)
    if [letter.op for letter in letters] != ["symbol"] or letters[0].text in fact.particular:
        return False
    shifts = [split_index(indices_of(part)[0]) for part in fact.tree.walk() if key(part) == fact.name]
    descends = all(others == letters and shift < ahead or not others for others, shift in shifts)
    is_fixed = letters[0].text.isupper() or r.known.about(letters[0].text, "definition")  # T is the last step
    return descends and not is_fixed and fact.name in r.known.unfolded(fact.tree)


def is_part_of_parameter(r: Reading, name: Node) -> bool:
    """Whether it is x_i in the definition of an f(x) that has no x alone."""
    slot = name.args[0] if name.op == "lower" else NOTHING
    is_parameter = slot in r.bound and slot in r.scopes and any(slot in fact.parameters for fact in r.unfolding)
    return is_parameter and not r.is_itself(slot) and not is_used_whole(r, slot)


def _is_outlived(r: Reading, fact: Fact) -> bool:
    """Whether it is the p(x) of an earlier section, where the formula has p as a value and has no x."""
    has_point = any(slot in r.bound or slot in r.usage.varied or key(slot) in r.usage.bare for slot in fact.parameters)
    return bool(fact.parameters) and not fact.certain and fact.name in r.usage.bare - r.usage.called and not has_point


def definition_of(r: Reading, name: Node, call: Node = NOTHING) -> tuple[Fact, Values] | None:
    """The definition of a letter, a member of a sequence or a function, with the values of the indices in it."""
    if name in r.bound or key(name) in r.guesses.redrawn or is_part_of_parameter(r, name):
        return None
    count = len(called(call).args) if call.op == "call" else 0
    for fact in sorted(r.known.about(key(name), "definition"), key=lambda fact: len(fact.parameters) != count):
        is_another = count and len(fact.parameters) not in (0, count) and fact.origin != "comment"
        if is_another or not fact.is_for(call) or not count and _is_outlived(r, fact):
            continue
        head = fact.subject.args[0] if fact.subject.op == "call" else fact.subject
        if head == name:
            return fact, {}
        pattern, given = indices_of(head), indices_of(name)
        general = all(index.op == "symbol" and index.text in free_keys(fact.tree) for index in pattern)
        is_recursive = fact.name in free_keys(fact.tree)
        if pattern and not is_recursive and len(pattern) == len(given) == len(set(pattern)) and general:
            return fact, {slot: r.integer(index, "an index") for slot, index in zip(pattern, given, strict=True)}
    return None


def defined(r: Reading, name: Node) -> Term | None:
    """What a name without arguments is defined as. L may be short for L(w), unless L(w) is written beside it."""
    found = definition_of(r, name)
    if found is None:
        return None
    fact, values = found
    if fact.parameters and r.guesses.opaque and not set(fact.parameters) & {*r.bound, *r.usage.varied}:
        if fact.name in r.usage.called:
            return None
        r.caveat(f"{fact.name} alone is short for the left side of {fact.text}", default=True)
    if varied := [slot for slot in coefficients_of_model(r, fact) if not r.is_itself(slot)]:
        r.caveat(f"{spelled(fact.name)} is held fixed while {name_of(varied[0])} varies", default=True)
        outer, r.bound = r.bound, {slot: value for slot, value in r.bound.items() if slot not in varied}
        try:
            return meaning_of(r, fact, name, values)
        finally:
            r.bound = outer
    if r.bound or values:
        return meaning_of(r, fact, name, values)
    return r.once(fact, lambda: meaning_of(r, fact, name, values))


def meaning_of(r: Reading, fact: Fact, name: Node, indices: Values, arguments: Values | None = None) -> Term:
    arguments = arguments or {}
    if fact in r.unfolding or not (r.guesses.opaque or r.guesses.folded):
        return _unfolded(r, fact, indices, arguments)
    is_only_named = fact.tree.op == "opaque" and all(part.op != "reason" for part in fact.tree.args)
    if is_only_named or _is_too_deep(r):
        return _folded(r, fact, name, arguments, None)
    try:
        if not r.guesses.folded or not _can_fold(r, fact, arguments):
            return _unfolded(r, fact, indices, arguments)
        slots = {slot: r.fresh(slot, term.sort) if term.random else term for slot, term in arguments.items()}
        model = _aside(r, lambda: _unfolded(r, fact, indices, slots))
    except (Unreadable, RuleError):
        model = None
    return _folded(r, fact, name, arguments, model)


def _is_too_deep(r: Reading) -> bool:
    return len(r.unfolding) >= MAX_UNFOLDING or not r.has_room


def _aside(r: Reading, read: Callable[[], Term]) -> Term:
    """A reading that nothing will rest on but its sort."""
    outer, r.trace = r.trace, Trace()
    try:
        return read()
    finally:
        outer.facts |= {fact: None for fact in r.trace.facts if fact.kind != "definition"}
        outer.caveats |= {caveat: None for caveat in r.trace.caveats if caveat.grave}
        r.trace = outer


def _unfolded(r: Reading, fact: Fact, indices: Values, arguments: Values) -> Term:
    # A predictor that depends on the data is held fixed under the expectation that defines its risk.
    held = {slot: r.fresh(slot, t.sort) for slot, t in arguments.items() if t.random and not _is_for_random(r, slot)}
    with unfolding(r, fact, indices | arguments | held):
        body = _with_unseen(r, fact, r.term(fact.tree), list(arguments))
    for slot, name in held.items():
        body = apply(bind(name, body, key(slot)), arguments[slot])
    return body


def _with_unseen(r: Reading, fact: Fact, body: Term, slots: list[Node]) -> Term:
    """In L(θ) = Σ r_i², the r_i must depend on θ, though nothing says how."""
    moving = [slot for slot in slots if not r.is_itself(slot)]
    if not moving or fact.origin == "comment":
        return body
    names = r.known.reached(fact.tree)
    seen = names.union(*map(made_from, names))
    unseen = [slot for slot in moving if name_of(slot) not in seen]
    others = names - {name_of(slot) for slot in slots}
    if not unseen or not body.free or all(r.known.about(name, "constant", "definition") for name in others):
        return body
    r.caveat(f"nothing says how {stem(fact.name)} depends on {name_of(unseen[0])}")
    name = tagged(HOLE, " ".join([fact.name, *map(name_of, unseen)]), len(unseen))
    return uninterpreted(r, name, [body, *(r.bound[slot] for slot in unseen)], body.sort)


def _is_for_random(r: Reading, parameter: Node) -> bool:
    """Whether a definition takes a random variable as such, as V(Z) = E[Z²] does."""
    name = name_of(parameter)
    return is_capital(name) or "hat" in name or name in r.guesses.random or bool(r.known.about(name, "random"))


def _can_fold(r: Reading, fact: Fact, arguments: Values) -> bool:
    """Not if it depends on the law of an argument, on a letter that is averaged, or on one entry that is varied."""
    if any(term.random and _is_for_random(r, slot) for slot, term in arguments.items()):
        return False
    parts = {stem(name_of(name)) for name in r.usage.varied if name.op != "symbol"} | r.guesses.averaged_here
    return not parts or parts.isdisjoint(map(stem, r.known.reached(fact.tree)))


def varying(r: Reading, whole: Node, given: Collection[Node] = ()) -> dict[str, Term]:
    """The values of the letters that a tree reaches and that are bound, here or by a derivative nearby."""
    slots = [
        slot for slot in (*r.bound, *(name for name in r.usage.varied if name.op == "symbol")) if slot not in given
    ]
    names = r.known.reached(whole) if slots else set()
    stems = {*map(stem, names), *(slot.text for name in names for slot in owners(r, name))}
    is_cut_short = len(stems) > MOST_LETTERS
    found = {name_of(slot): slot for slot in slots if (stem(name_of(slot)) in stems or is_cut_short) and slot != whole}
    return {name: r.term(found[name]) for name in sorted(found)}


def _folded(r: Reading, fact: Fact, name: Node, arguments: Values, model: Term | None) -> Term:
    """`model` is the definition as read, if it could be."""
    head = fact.subject.args[0] if fact.subject.op == "call" else fact.subject
    indices = [r.integer(index, "an index") for index in indices_of(name)]
    counted = [index.args[0] if _is_shifted(index) else index for index in indices_of(head)]
    others = varying(r, fact.tree, [*arguments, *counted])
    marks = separators(called(fact.subject)).rstrip(",") if arguments else ""
    label = variable_name(fact.name) + marks + "^2" * (head.op == "power")
    if others or "^" in fact.name[-2:]:
        holes = [",".join(HOLE * len(part)) for part in (indices, arguments)]
        below = (f"^{{({holes[0]})}}" if "^" in fact.name[-2:] else f"_{{{holes[0]}}}") * bool(indices)
        label = tagged(
            stem(fact.name) + below + f"({holes[1]})" * bool(arguments), " ".join([label, *others]), len(others)
        )
    r.trace.names.add(fact.name)
    r.caveat(f"the definition of {stem(fact.name)} is not {'read' if model is None else 'used'}")
    if model is None:
        r.trace.opaque, sort = True, sort_of(r, fact.name) or guessed_sort(r, fact.name)
        random = any(r.known.about(other, "random") or other in r.guesses.random for other in _own(r, fact, arguments))
    else:
        sort, random = model.sort, model.random
    given = [*arguments.values(), *others.values()]
    function = variable(label, _taking(len(indices), given, sort), random=random)
    if model is None:
        r.origins.setdefault(function, fact.name)
        r.hidden.add(function)
        r.open.update([function] * (not given))
    return apply(function, *indices, *given)


def _is_shifted(index: Node) -> bool:
    """Whether it is t + 1, and so gives t."""
    return index.op == "add" and not any(map(free_keys, index.args[1:]))


def _own(r: Reading, fact: Fact, arguments: Values) -> set[str]:
    return {fact.name} | r.known.unfolded(fact.tree) - set(map(name_of, arguments))


def _taking(indices: int, given: list[Term], result: Sort) -> Sort:
    for term in reversed(given):
        result = function_sort(REAL if term.sort == INT else term.sort, result)
    for _ in range(indices):
        result = function_sort(INT, result)
    return result
