"""A letter before a bracket: a function at its arguments, or else a factor."""

from __future__ import annotations

import re

from ...kernel.binding import apply, bind
from ...kernel.terms import INT, REAL, Sort, Term, function_sort, node, variable
from ...render.layout.names import HOLE, tagged
from ...render.text import text
from ..errors import IllTyped, Unreadable
from ..syntax import writing
from ..syntax.operators import MEAN_OF_SQUARE
from ..syntax.tree import Node, bound_names, called, free_keys, key, number, separators, spelled, symbol, tree
from ..syntax.vocabulary import kernel_function
from . import sets
from .definitions import definition_of, indices_of, meaning_of
from .facts import Fact, name_of, variable_name
from .reading import RULES, Reading, Revised, described
from .sorts import guessed_sort, is_declared, letter, sort_of, uninterpreted, want_matrix
from .symbols import label_arguments, labelled

_MOMENTS = {"E": "E", "P": "P", "\\mathbf{E}": "E", "\\mathbf{P}": "P"}
_USUAL = {"f", "g", "\\ell", "\\Gamma", "\\Phi", "\\mathcal{L}", "\\mathcal{O}", "O", "o"}
_DENSITIES = ("p", "q", "P", "\\mathbb{P}")
_ORDERS = ("O", "o", "\\mathcal{O}", "\\tilde{O}", "\\Theta", "\\Omega")
_EVENTS = ("chain", "and", "or", "not", "union", "intersection", "without", "binder")


def _moment(r: Reading, call: Node) -> str:
    """The label of the moment that a bare E or P stands for, if it does."""
    head = call.args[0].args[0] if call.args[0].op == "power" else call.args[0]
    root, bracket = head.args[0] if head.args else head, called(call)
    name = _MOMENTS.get(root.text, "")
    is_event = any(part.op in _EVENTS for part in bracket.args[:1])
    if not name or (is_declared(r, key(head)) or key(head) in r.usage.bare or head in r.bound) and not is_event:
        return ""
    if name == "P" and not is_event and head is not root:
        return ""
    return " ".join([name, "-", *(part.text for index in head.args[1:] for part in index.walk())])


def mean_bracket(r: Reading, written: Node) -> Node | None:
    """The bracket of an expectation, if that is what is written."""
    is_call = written.op == "call" and written.args[1].op == "bracket"
    label = _moment(r, written) if is_call else written.text if written.op == "moment" else ""
    return written.args[-1] if label.startswith("E ") else None


def is_function(r: Reading, head: Node, bracket: Node) -> bool:
    name = key(head)
    if head in r.bound:
        value = r.bound[head]
        return value.sort.kind == "function" or value in r.open and name in r.usage.called - r.usage.bare
    if name in r.known.variables:
        return r.known.variables[name].sort.parts[:1] not in ((), (INT,))
    if any(len(fact.parameters) == len(bracket.args) for fact in r.known.about(name, "definition")):
        return True
    if fact := r.known.latest(name, "function", "definition", "type"):
        if fact.kind == "definition" and not fact.parameters:  # L = ..., and then L(w)
            if len(bracket.args) > 1 or _may_be_function(fact.tree) and name in r.usage.called:
                return True
            return name not in r.usage.bare and all(key(part) in free_keys(fact.tree) for part in bracket.args)
        sort = sort_of(r, name) if fact.kind == "type" else None
        if fact.kind != "type" or sort:
            return sort is None or sort.kind == "function" or len(bracket.args) > 1
    if head.op == "prime" and is_function(r, head.args[0], bracket) or _is_subscripted(r, head, bracket):
        return True
    if len(bracket.args) > 1 or name.startswith("\\mathrm"):
        return True
    if name in r.usage.bare or r.known.about(name, "constant", "vector", "matrix", "random"):
        return False
    has_bound = any(fact.tree.op == "chain" and head in fact.tree.args for fact in r.known.about(name, "condition"))
    return not has_bound and (name in r.usage.called or name in r.known.called or name.rstrip("'") in _USUAL)


def _may_be_function(value: Node) -> bool:
    return value.op == "opaque" or value.op == "binder" and value.text.startswith(("arg", "map"))


def as_factors(r: Reading, call: Node) -> list[Node] | None:
    if call.op != "call" or call.text == "function" or call in r.bound or _moment(r, call):
        return None
    head = call.args[0]
    name = head.args[0] if head.op == "power" else head
    if is_function(r, name, called(call)):
        return None
    if call.text == "tight":
        r.doubt(f"it is not plain whether the bracket after {key(name)} belongs with it: add brackets")
    is_unknown = not r.known.about(key(name)) and key(name) not in r.usage.bare and name not in r.bound
    if is_unknown and not r.known.annotated:
        r.doubt(
            f"{spelled(key(name))} is read as a factor, and may be a function",
            f"{spelled(key(name))} \\in \\mathbb{{R}}",
            routine=True,
        )
    return list(call.args)


def _call(r: Reading, call: Node) -> Term:
    if factors := as_factors(r, call):
        return r.term(tree("product", *factors))
    head, tail = call.args
    if tail.op != "bracket":
        if _moment(r, call)[:1] == "E" and tail.op == "power" and tail.args[0].args[0].op == "add":
            r.doubt(MEAN_OF_SQUARE)
            return r.term(tree("moment", tree("bracket", tail, text="[]"), text=_moment(r, call)))
        return r.term(tail._replace(args=(tree("call", head, tail.args[0], text="function"), *tail.args[1:])))
    if head.op == "power":
        if head.args[1] == tree("minus", number(1)):
            return _unknown(r, symbol(key(head.args[0]) + "^{-1}"), tail)
        if head.args[1].op != "number":
            raise Unreadable("a superscript on a function may be a power, a derivative or a name")
        return r.term(head._replace(args=(tree("call", head.args[0], tail, text="function"), head.args[1])))
    if label := _moment(r, call):
        return r.term(tree("moment", tail, text=label))
    return applied(r, head, tail)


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


def applied(r: Reading, head: Node, bracket: Node) -> Term:
    if head not in r.bound and (found := definition_of(r, head, tree("call", head, bracket))):
        return _by_definition(r, *found, head, bracket)
    if head.op == "prime" and not is_declared(r, key(head)) and head not in r.bound:
        if len(bracket.args) != 1:
            raise Unreadable("a prime on a function of several arguments is not read")
        slot = symbol("prime of " + key(head))
        point, x = r.scalar(bracket.args[0], f"the argument of {key(head)}"), r.fresh(slot, REAL)
        with r.binding({slot: x}):
            body = applied(r, head.args[0], bracket._replace(args=(slot,)))
        return node("derivative", bind(x, body, "x"), point)
    if name := _built_in(r, head):
        return r.term(tree("function", *bracket.args, text=name))
    if _is_subscripted(r, head, bracket):
        return _unknown(r, head.args[0], bracket._replace(args=(*bracket.args, *head.args[1:])))
    return _unknown(r, head, bracket)


def _built_in(r: Reading, head: Node) -> str:
    """The kernel's function for a name such as \\arctan, unless the document gives the name a meaning."""
    found = re.fullmatch(r"\\mathrm\{(\w+)\}", key(head))
    return kernel_function(found[1]) if found and not is_declared(r, key(head)) and head not in r.bound else ""


def _is_subscripted(r: Reading, head: Node, bracket: Node) -> bool:
    """Whether it is l_y(p), for a function l that is declared with both arguments."""
    fact = r.known.latest(key(head.args[0]), "function") if head.args[1:] and not is_declared(r, key(head)) else None
    return bool(fact and _arity(sets.function_variable(r, fact).sort) == len(bracket.args) + len(head.args) - 1)


def _by_definition(r: Reading, fact: Fact, values: dict[Node, Term], head: Node, bracket: Node) -> Term:
    if not fact.parameters:
        return _at_arguments(r, fact, meaning_of(r, fact, head, values), bracket)
    if len(bracket.args) != len(fact.parameters):
        r.use(fact)
        raise IllTyped(f"{fact.name} takes {_counted(len(fact.parameters))}, but is given {len(bracket.args)}")
    marks = separators(bracket), separators(called(fact.subject))
    if any({mine, theirs} == {"|", ","} for mine, theirs in zip(*marks, strict=True)):
        return _unknown(r, head, bracket)  # p(x, y) is not p(x | y)
    if fact.name in _DENSITIES and fact.origin != "comment" or "|" in marks[1]:
        _doubt_density(r, fact, bracket)
    given = dict(zip(fact.parameters, (argument(r, part) for part in bracket.args), strict=True))
    for slot in given:
        if slot.op == "call" and slot not in bracket.args or key(slot)[-1:] in ("_", "^") and slot not in bracket.args:
            r.doubt(f"{fact.text} holds for any argument", default=True)
    return meaning_of(r, fact, head, values, given)


def _at_arguments(r: Reading, fact: Fact, value: Term, bracket: Node) -> Term:
    """A letter that was defined without arguments may be a function, or else be written with those that it has."""
    if value.sort.kind != "function" and all(key(part) in free_keys(fact.tree) for part in bracket.args):
        return value
    given = [argument(r, part) for part in bracket.args]
    if value.sort.kind == "function":
        return _apply_checked(r, fact.name, value, given)
    if fact.tree.op == "binder" and fact.tree.text.startswith("arg") and value.sort == REAL:
        for name in {key(name) for name in bound_names(fact.tree)} - r.guesses.functions.keys():
            r.guesses.functions[name] = _curried(given, REAL)
            raise Revised
    r.doubt(f"nothing is known of the function {spelled(fact.name)}")
    holes = writing.written(bracket, lambda part: None if part is bracket else HOLE)
    return uninterpreted(r, tagged(HOLE + holes, fact.name), [value, *given])


def _doubt_density(r: Reading, fact: Fact, bracket: Node) -> None:
    """A density goes by the letters of its arguments: p(θ | x) is not p(x | θ) at other values."""
    for slot, given in zip(fact.parameters, bracket.args, strict=True):
        if given.op == "symbol" and letter(given.text) != letter(name_of(slot)) and given not in r.bound:
            reason = f"{fact.name} at {given.text} may be another function than {fact.name} at {name_of(slot)}"
            r.doubt(reason, grave=given in fact.parameters, routine=given not in fact.parameters)


def _counted(count: int) -> str:
    return f"{count} argument{'s' * (count != 1)}"


def _arity(sort: Sort) -> int:
    return 1 + _arity(sort.parts[1]) if sort.kind == "function" else 0


def _unknown(r: Reading, head: Node, bracket: Node) -> Term:
    """A function that has no definition."""
    name, given = key(head), [argument(r, part) for part in bracket.args]
    fact = None if head in r.bound else r.known.latest(name, "function")
    is_variable = head in r.bound or name in r.known.variables or (head.op == "symbol" and bool(sort_of(r, name)))
    if is_variable or fact and sets.is_typed(r, fact):
        declared = r.known.latest(name, "function", "type")
        try:
            return _apply_checked(r, name, r.term(head), given)
        except Unreadable as error:
            if not r.guesses.opaque or declared and declared.origin == "comment" and isinstance(error, IllTyped):
                raise
            if head in r.bound or not fact:
                raise Unreadable(str(error)) from error
            fact = None  # with other arguments it is another symbol
    r.trace.names.add(name)
    if fact is None and name in _ORDERS:
        r.doubt(f"{name}(...) may be another quantity each time", f"{name} function", grave=True)
    elif fact is None:
        r.doubt(f"nothing is known of the function {spelled(name)}", f"{spelled(name)} function", routine=True)
    marks = separators(bracket).rstrip(",")
    indices = [r.integer(index, "an index") for index in indices_of(head)]
    if labels := label_arguments(r, head):
        holes = writing.written(bracket, lambda part: None if part is bracket else HOLE)
        return uninterpreted(r, labelled(head) + holes, [*labels, *given])
    result = REAL if fact is None or not fact.tree.args else sets.element_sort(r, fact.tree.args[1]) or REAL
    sort = _curried(given, result)
    for _ in indices:
        sort = function_sort(INT, sort)
    is_new = name not in r.guesses.functions
    if not indices and not marks and r.guesses.functions.setdefault(name, sort) == sort:
        if fact:
            return apply(sets.function_variable(r, fact), *given)
        if is_new and any(origin == name and term.sort != sort for term, origin in r.origins.items()):
            raise Revised
    function = variable(variable_name(name) + marks, sort, random=bool(r.known.about(name, "random")))
    return apply(function, *indices, *given)


def _curried(given: list[Term], result: Sort) -> Sort:
    for term in reversed(given):
        result = function_sort(REAL if term.sort == INT else term.sort, result)
    return result


def _apply_checked(r: Reading, name: str, function: Term, given: list[Term]) -> Term:
    if function in r.open and function.sort.kind != "function" and r.origins[function] not in r.guesses.functions:
        r.guesses.functions[r.origins[function]] = _curried(given, REAL)
        raise Revised
    if function.sort.kind != "function":
        raise Unreadable(f"{name} is {described(function)}, but is written as a function")
    domain = function.sort.parts[0]
    if domain.kind == "tuple" and len(given) > 1:
        given = [node("tuple", *given)]
    elif domain.kind == "matrix" and domain.shape[0].op == "num" and len(given) == domain.shape[0].data > 1:
        given = [node("table", *given, data=domain)]
    if len(given) != _arity(function.sort):
        raise IllTyped(f"{name} takes {_counted(_arity(function.sort))}, but is given {len(given)}")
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


RULES.update(call=_call)
