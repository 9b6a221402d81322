"""A letter before a bracket: a function at its arguments, or else a factor."""

from __future__ import annotations

import re
from functools import partial

from ...kernel.binding import bind
from ...kernel.build import ONE, eq, ite
from ...kernel.terms import INT, REAL, Term, node
from ...render.layout.names import HOLE, tagged
from ..errors import IllTyped, Unreadable
from ..syntax import writing
from ..syntax.operators import MEAN_OF_SQUARE
from ..syntax.progressions import DOTS, apart, stretched
from ..syntax.properties import OF_FUNCTIONS
from ..syntax.tree import (
    Node,
    bound_names,
    called,
    free_keys,
    is_argument,
    key,
    number,
    separators,
    spelled,
    symbol,
    tree,
)
from ..syntax.vocabulary import kernel_function
from . import sets
from .applying import apply_checked, argument, arity, counted, curried, undefined_function, with_holes
from .customs import log_likelihood
from .definitions import definition_of, meaning_of
from .densities import by_joint
from .divergences import divergence
from .facts import Fact, name_of
from .notations import by_label, meaning_of_label
from .reading import RULES, Reading, Revised
from .sorts import is_declared, letter, sort_of, suspected_shape, uninterpreted, want_matrix
from .spectra import eigenvalue
from .symbols import comprehension, entry_of
from .usage import DENSITIES

_MOMENTS = {"E": "E", "P": "P", "\\mathbf{E}": "E", "\\mathbf{P}": "P"}
USUAL_FUNCTIONS = {"\\Delta", "f", "g", "\\ell", "\\Gamma", "\\Phi", "\\mathcal{L}", "\\mathcal{O}", "O", "o"}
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
    return f"{name} - {writing.written(head).removeprefix(root.text).removeprefix('_')}".strip()


def _as_moment(r: Reading, call: Node, bracket: Node) -> Node:
    below = call.args[0].args[1:]
    return tree("moment", bracket, *[tree("list", *below)] * bool(call.args[0].args), text=_moment(r, call))


def mean_bracket(r: Reading, written: Node) -> Node | None:
    """The bracket of an expectation, if that is what is written."""
    is_call = written.op == "call" and written.args[1].op == "bracket"
    label = _moment(r, written) if is_call else written.text if written.op == "moment" else ""
    return written.args[is_call] if label.startswith("E ") else None


def is_said_function(r: Reading, name: str) -> bool:
    """By a signature, a definition with arguments, or a property that only a function has."""
    return bool(
        r.known.about(name, "function")
        or any(fact.parameters for fact in r.known.about(name, "definition"))
        or r.known.says(name, *OF_FUNCTIONS)
    )


def _is_vector(r: Reading, name: Node) -> bool:
    is_known = name in r.bound or is_declared(r, key(name)) or suspected_shape(r, key(name))
    return bool(is_known) and ONE in r.term(name).sort.shape


def is_function(r: Reading, head: Node, bracket: Node) -> bool:
    name = key(head)
    if head in r.bound:
        value = r.bound[head]
        may_be_one = value.op in ("var", "apply") and value.sort == REAL
        return value.sort.kind == "function" or may_be_one and name in r.usage.called - r.usage.bare
    if name in r.known.variables:
        return r.known.variables[name].sort.parts[:1] not in ((), (INT,))
    if bracket.text == "[]" and len(bracket.args) == 1 and is_argument(bracket):
        return True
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
    if len(bracket.args) > 1 or name.startswith("\\mathrm") or is_said_function(r, name):
        return True
    if name in ("f", "g") and name in r.usage.called and not r.known.about(name, "constant", "vector", "random"):
        return True
    if name in r.usage.bare or r.known.about(name, "constant", "vector", "matrix"):
        return False
    if r.known.about(name, "random"):
        return name in r.usage.called
    has_bound = any(fact.tree.op == "chain" and head in fact.tree.args for fact in r.known.about(name, "condition"))
    return not has_bound and (name in r.usage.called or name in r.known.called or name.rstrip("'") in USUAL_FUNCTIONS)


def _may_be_function(value: Node) -> bool:
    return value.op == "opaque" or value.op == "binder" and value.text.startswith(("arg", "map"))


def as_factors(r: Reading, call: Node) -> list[Node] | None:
    if call.op != "call" or call.text == "function" or call in r.bound or _moment(r, call):
        return None
    head = call.args[0]
    name = head.args[0] if head.op == "power" else head
    bracket = called(call)
    if is_function(r, name, bracket) or meaning_of_label(r, name, bracket) or eigenvalue(r, name, bracket) is not None:
        return None
    if call.text == "tight":
        r.caveat(f"it is not plain whether the bracket after {key(name)} belongs with it: add brackets", has_rival=True)
    is_unknown = (
        not r.known.about(key(name)) and key(name) not in r.usage.bare | r.usage.leading and name not in r.bound
    )
    if is_unknown and not r.known.annotated:
        r.caveat(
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
            r.caveat(MEAN_OF_SQUARE, has_rival=True)
            return r.term(_as_moment(r, call, tree("bracket", tail, text="[]")))
        return r.term(tail._replace(args=(tree("call", head, tail.args[0], text="function"), *tail.args[1:])))
    if head.op == "power":
        if head.args[1] == tree("minus", number(1)):
            return undefined_function(r, symbol(key(head.args[0]) + "^{-1}"), tail)
        if head.args[1].op != "number":
            raise Unreadable("a superscript on a function may be a power, a derivative or a name")
        return r.term(head._replace(args=(tree("call", head.args[0], tail, text="function"), head.args[1])))
    if _moment(r, call):
        return r.term(_as_moment(r, call, tail))
    if tail.text == "[]" and (head in r.bound or not is_said_function(r, key(head))) and _is_vector(r, head):
        return entry_of(r, r.term(head), tail.args)
    return applied(r, head, tail)


def applied(r: Reading, head: Node, bracket: Node) -> Term:
    found = None if head in r.bound else definition_of(r, head, tree("call", head, bracket))
    if found and DOTS in apart(found[0].parameters):  # which says nothing of other arguments
        if apart(found[0].parameters) == apart(bracket.args):
            return meaning_of(r, found[0], head, found[1])
    elif found and DOTS not in apart(bracket.args):
        return _by_definition(r, *found, head, bracket)
    bracket = _without_dots(bracket)
    if not found and (density := by_joint(r, head, bracket, partial(undefined_function, r, head))) is not None:
        return density
    if head.op == "prime" and not is_declared(r, key(head)) and head not in r.bound:
        if len(bracket.args) != 1:
            raise Unreadable("a prime on a function of several arguments is not read")
        slot = symbol("prime of " + key(head))
        point = r.value(bracket.args[0])
        if not point.sort.scalar:
            r.want_number(point)
            return r.term(tree("gradient", tree("call", head.args[0], bracket, text="function"), text="1"))
        x = r.fresh(slot, REAL)
        with r.binding({slot: x}):
            body = applied(r, head.args[0], bracket._replace(args=(slot,)))
        return node("derivative", bind(x, body, "x"), point)
    if (value := eigenvalue(r, head, bracket)) is not None:
        return value
    if (value := divergence(r, head, bracket)) is not None:
        return value
    if logarithm := log_likelihood(r, head, bracket):
        return r.term(logarithm)
    if name := meaning_of_label(r, head, bracket):
        return by_label(r, name, head, bracket)
    if name := _built_in(r, head):
        return r.term(tree("function", *bracket.args, text=name))
    if _is_gamma(r, head, bracket):
        if r.guesses.opaque:  # a document may use the letter for something else
            r.caveat("Γ is the gamma function", default=True, has_rival=True)
        return r.term(tree("function", *bracket.args, text="gamma"))
    if key(head) == "\\mathrm{diag}" and not is_declared(r, key(head)) and len(bracket.args) == 1:
        return _diagonal(r, r.value(bracket.args[0]))
    if _is_subscripted(r, head, bracket):
        return undefined_function(r, head.args[0], bracket._replace(args=(*bracket.args, *head.args[1:])))
    return undefined_function(r, head, bracket)


def _without_dots(bracket: Node) -> Node:
    """Each run such as x_1, ..., x_n is one argument."""
    if DOTS not in apart(bracket.args):
        return bracket
    groups, marks = [[bracket.args[0]]], ""
    for mark, item in zip(separators(bracket), bracket.args[1:], strict=False):
        groups += [[]] * (mark != ",")
        marks += mark * (mark != ",")
        groups[-1].append(item)
    groups = [stretched(group) for group in groups]
    if any(DOTS in apart(group) for group in groups):
        raise Unreadable("… is not read among these arguments")
    between = "".join("," * (len(group) - 1) + mark for group, mark in zip(groups, [*marks, ""], strict=True))
    return tree("bracket", *(item for group in groups for item in group), text=f"({between})")


def _diagonal(r: Reading, entries: Term) -> Term:
    want_matrix(r, entries)
    if entries.sort.shape[1:] != (ONE,):
        raise Unreadable("diag is read only of a column")
    size = entries.sort.shape[0]
    return comprehension(size, size, lambda i, j: ite(eq(i, j), node("entry", entries, i, 0), 0))


def _built_in(r: Reading, head: Node) -> str:
    """The kernel's function for a name such as \\arctan, unless the document gives the name a meaning."""
    found = re.fullmatch(r"\\mathrm\{(\w+)\}", key(head))
    return kernel_function(found[1]) if found and not is_declared(r, key(head)) and head not in r.bound else ""


def _is_gamma(r: Reading, head: Node, bracket: Node) -> bool:
    if key(head) != "\\Gamma" or head in r.bound or is_declared(r, "\\Gamma") or is_said_function(r, "\\Gamma"):
        return False
    return len(bracket.args) == 1 and argument(r, bracket.args[0]).sort.scalar


def _is_subscripted(r: Reading, head: Node, bracket: Node) -> bool:
    """Whether it is l_y(p), for a function l that is declared with both arguments."""
    fact = r.known.latest(key(head.args[0]), "function") if head.args[1:] and not is_declared(r, key(head)) else None
    return bool(fact and arity(sets.function_variable(r, fact).sort) == len(bracket.args) + len(head.args) - 1)


def _by_definition(r: Reading, fact: Fact, values: dict[Node, Term], head: Node, bracket: Node) -> Term:
    if not fact.parameters:
        return _at_arguments(r, fact, meaning_of(r, fact, head, values), bracket)
    if len(bracket.args) != len(fact.parameters):
        r.use(fact)
        raise IllTyped(f"{fact.name} takes {counted(len(fact.parameters))}, but is given {len(bracket.args)}")
    marks = separators(bracket), separators(called(fact.subject))
    if any({mine, theirs} == {"|", ","} for mine, theirs in zip(*marks, strict=True)):
        return undefined_function(r, head, bracket)  # p(x, y) is not p(x | y)
    if fact.name in DENSITIES and fact.origin != "comment" or "|" in marks[1]:
        _note_density(r, fact, bracket)
    given = dict(zip(fact.parameters, (argument(r, part) for part in bracket.args), strict=True))
    for slot in given:
        if slot.op == "call" and slot not in bracket.args or key(slot)[-1:] in ("_", "^") and slot not in bracket.args:
            r.caveat(f"{fact.text} holds for any argument", default=True)
    return meaning_of(r, fact, head, values, given)


def _at_arguments(r: Reading, fact: Fact, value: Term, bracket: Node) -> Term:
    """A letter that was defined without arguments may be a function, or else be written with those that it has."""
    if value.sort.kind != "function" and all(key(part) in free_keys(fact.tree) for part in bracket.args):
        return value
    given = [argument(r, part) for part in bracket.args]
    if value.sort.kind == "function":
        return apply_checked(r, fact.name, value, given)
    if fact.tree.op == "binder" and fact.tree.text.startswith("arg") and value.sort == REAL:
        for name in {key(name) for name in bound_names(fact.tree)} - r.guesses.functions.keys():
            r.guesses.functions[name] = curried(given, REAL)
            raise Revised
    r.caveat(f"nothing is known of the function {spelled(fact.name)}")
    return uninterpreted(r, tagged(HOLE + with_holes(bracket), fact.name), [value, *given])


def _note_density(r: Reading, fact: Fact, bracket: Node) -> None:
    """A density goes by the letters of its arguments: p(θ | x) is not p(x | θ) at other values."""
    for slot, given in zip(fact.parameters, bracket.args, strict=True):
        if given.op == "symbol" and letter(given.text) != letter(name_of(slot)) and given not in r.bound:
            reason = f"{fact.name} at {given.text} may be another function than {fact.name} at {name_of(slot)}"
            r.caveat(reason, grave=given in fact.parameters, routine=given not in fact.parameters)


RULES.update(call=_call)
