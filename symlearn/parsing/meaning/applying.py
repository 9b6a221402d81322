"""A function that has no definition, at its arguments, which give it its sort if nothing else does."""

from __future__ import annotations

from ...kernel.binding import apply, bind
from ...kernel.build import ONE
from ...kernel.terms import INT, REAL, Sort, Term, function_sort, node, variable
from ...render.layout.names import HOLE, tagged
from ...render.text import text
from ..errors import IllTyped, Unreadable
from ..syntax import writing
from ..syntax.tree import Node, key, separators, spelled
from . import sets
from .customs import note_weight
from .definitions import definition_of, indices_of, meaning_of
from .facts import Fact, name_of, variable_name
from .labels import labelled
from .reading import Reading, Revised, described, is_bound
from .relatives import tied
from .sorts import guessed_sort, head_of, is_made_of_random, shaped, sort_of, stem, uninterpreted, want_matrix
from .stretches import note_lists, runs_as_lists

_ORDERS = ("O", "o", "\\mathcal{O}", "\\tilde{O}", "\\Theta", "\\Omega")


def argument(r: Reading, written: Node) -> Term:
    """A defined function may be handed to another."""
    found = definition_of(r, written) if key(written) and written not in r.bound else None
    if found is None or not found[0].parameters:
        return r.term(written)
    fact, values = found
    names = [parameter_variable(r, parameter) for parameter in fact.parameters]
    body = meaning_of(r, fact, written, values, dict(zip(fact.parameters, names, strict=True)))
    for name, parameter in zip(names[::-1], fact.parameters[::-1], strict=True):
        body = bind(name, body, name_of(parameter))
    return body


def parameter_variable(r: Reading, name: Node) -> Term:
    """A variable to bind, of the sort that the letter would have."""
    signature = r.known.latest(name_of(name), "function") if name.op == "symbol" else None
    declared = sets.function_variable(r, signature).sort if signature else sort_of(r, name_of(name), name)
    sort = declared or (REAL if name.op == "call" else guessed_sort(r, name_of(name)))
    return r.fresh(name, sort, guessed=declared is None and name.op != "call")


def undefined_function(r: Reading, head: Node, bracket: Node) -> Term:
    """A function that has no definition."""
    name, given = key(head), [argument(r, part) for part in runs_as_lists(r, head, bracket)]
    fact = None if head in r.bound else r.known.latest(name, "function")
    is_variable = head in r.bound or name in r.known.variables or (head.op == "symbol" and bool(sort_of(r, name)))
    if is_variable or fact and sets.is_typed(r, fact):
        declared = r.known.latest(name, "function", "type")
        try:
            return apply_checked(r, name, r.term(head), given)
        except Unreadable as error:
            if not r.guesses.opaque or declared and declared.origin == "comment" and isinstance(error, IllTyped):
                raise
            if head in r.bound or not fact:
                raise Unreadable(str(error)) from error
            fact = None  # with other arguments it is another symbol
    r.trace.names.add(name)
    note_lists(r, head, bracket, given)
    if fact is None and name in _ORDERS:
        r.caveat(f"{name}(...) may be another quantity each time", f"{name} function", grave=True)
    elif fact is None:
        r.caveat(f"nothing is known of the function {spelled(name)}", f"{spelled(name)} function", routine=True)
    indices = [r.integer(index, "an index") for index in indices_of(head)]
    values = f"{spelled(name)}(\\cdot)"
    declared_result = sets.element_sort(r, fact.tree.args[1]) if fact and fact.tree.args else None
    result = declared_result or REAL
    if declared_result is None and values in r.guesses.shapes:
        r.caveat(f"the shape of {values} is not stated")
        result = shaped(r, values, r.guesses.shapes[values])
    term = _undefined_call(r, head, fact, bracket, [*indices, *given], result)
    note_weight(r, name, term)
    if declared_result is None and r.guesses.opaque and result == REAL:
        is_of_matrix = any(part.sort.shape and ONE not in part.sort.shape for part in given)
        (r.unshaped if is_of_matrix else r.results)[head_of(term)] = values
    return tied(r, head, term)


def counted(count: int) -> str:
    return f"{count} argument{'s' * (count != 1)}"


def arity(sort: Sort) -> int:
    return 1 + arity(sort.parts[1]) if sort.kind == "function" else 0


def _undefined_call(r: Reading, head: Node, fact: Fact | None, bracket: Node, given: list[Term], result: Sort) -> Term:
    """`given` starts with the indices of the function's name."""
    name, marks, count = key(head), separators(bracket).rstrip(","), len(indices_of(head))
    indices, given = given[:count], given[count:]
    root = head.args[0] if count else head
    if varying := labelled(r, root):
        shown = f"{{{varying[0]}}}" + f"_{{{','.join(HOLE * count)}}}" * bool(count) + with_holes(bracket)
        return uninterpreted(r, shown, [*varying[1], *indices, *given], result)
    sort = curried(given, result)
    first = r.guesses.functions.get(name) if name in r.applied and not marks else None
    if first and arity(first) == len(given) == 1:  # f(w) beside f(w_t), where no size is stated
        for mine, wanted in zip(given[0].sort.shape[:1], first.parts[0].shape, strict=False):
            r.match_sizes(mine, wanted)
    for _ in indices:
        sort = function_sort(INT, sort)
    if indices and not marks:
        _expects(r, name, curried(given, result))  # for the facts about it
    if not indices and not marks:
        if _expects(r, name, sort) and any(origin == name and term.sort != sort for term, origin in r.origins.items()):
            raise Revised
        if fact and r.guesses.functions.get(name) == sort:
            return apply(sets.function_variable(r, fact), *given)
    label = variable_name(name)
    if marks:
        below = f"_{{{','.join(HOLE * len(indices))}}}" * bool(indices)
        label = tagged(stem(name) + below + with_holes(bracket), name)
    is_relative = is_made_of_random(r, name)
    is_random = bool(r.known.about(name, "random")) or is_relative and name in r.guesses.random
    function = variable(label, sort, random=is_random)
    if is_relative:
        r.of_random[function] = name
    return apply(function, *indices, *given)


def with_holes(bracket: Node) -> str:
    return writing.written(
        bracket._replace(text=f"({separators(bracket)})"), lambda part: HOLE if part in bracket.args else None
    )


def _expects(r: Reading, name: str, sort: Sort) -> bool:
    """Give an undeclared function the sort of its first call, and say whether that is news."""
    is_news = name not in r.applied and r.guesses.functions.get(name) != sort
    r.applied.add(name)
    if is_news:
        r.guesses.functions[name] = sort
    return is_news


def curried(given: list[Term], result: Sort) -> Sort:
    for term in reversed(given):
        result = function_sort(REAL if term.sort == INT else term.sort, result)
    return result


def _takes_numbers(sort: Sort) -> bool:
    """As a function is taken to if nothing is known of its domain."""
    return sort.kind != "function" or sort.parts[0] == REAL and _takes_numbers(sort.parts[1])


def _accepts(sort: Sort, given: list[Term]) -> bool:
    if not given or sort.kind != "function":
        return not given and sort.kind != "function"
    return given[0].sort.fits(sort.parts[0]) and _accepts(sort.parts[1], given[1:])


def apply_checked(r: Reading, name: str, function: Term, given: list[Term]) -> Term:
    origin = r.origins.get(function, name)
    is_loose = is_bound(function) and (origin in r.guesses.functions or _takes_numbers(function.sort))
    misfits = (function in r.open or is_loose) and not _accepts(function.sort, given)
    if misfits and _expects(r, origin, curried(given, REAL)):
        raise Revised
    r.applied.add(origin)
    if function.sort.kind != "function":
        raise Unreadable(f"{name} is {described(function)}, but is written as a function")
    domain = function.sort.parts[0]
    if domain.kind == "tuple" and len(given) > 1:
        given = [node("tuple", *given)]
    elif domain.kind == "matrix" and domain.shape[0].op == "num" and len(given) == domain.shape[0].data > 1:
        given = [node("table", *given, data=domain)]
    if len(given) != arity(function.sort):
        raise IllTyped(f"{name} takes {counted(arity(function.sort))}, but is given {len(given)}")
    for term in given:
        if not term.sort.fits(function.sort.parts[0]):
            if function.sort.parts[0].kind == "matrix":
                want_matrix(r, term)
            for mine, wanted in zip(term.sort.shape, function.sort.parts[0].shape, strict=False):
                r.match_sizes(mine, wanted)
            wrong = IllTyped if function.sort.parts[0].kind == "matrix" else Unreadable
            raise wrong(f"{name} is given {text(term)}, {described(term)}, which is not what it takes")
        function = apply(function, term)
    return function
