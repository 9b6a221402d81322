"""Expectations, probabilities and events."""

from __future__ import annotations

import re

from ...kernel.binding import bind, substitute
from ...kernel.build import FALSE, ONE, TRUE, all_of, in_order
from ...kernel.terms import BOOL, INT, Term, node
from ..errors import Unreadable
from ..syntax.tree import Node, key, symbol, tree
from .calls import applied
from .reading import RULES, Reading, is_bound
from .sorts import is_capital, is_declared, letter, uninterpreted

_CHANCY = re.compile(r"noise|estimat(?:or|e)\b|gaussian|random|stochastic|sampled|drawn", re.IGNORECASE)


def _sounds_random(r: Reading, name: str) -> bool:
    return any(_CHANCY.search(fact.text) for fact in r.known.about(name, "described"))


def _randomised(r: Reading, *terms: Term) -> None:
    """Take for random what must be, if an expectation of these is to make sense."""
    free = {name for term in terms for name in term.free}
    candidates = [
        name
        for name in free
        if name in r.origins and not name.random and not is_bound(name)
        if not r.known.about(r.origins[name], "constant", "function", "class")
        if name.sort.kind != "function" or name.sort.parts[0] == INT
        if name.sort != INT or name not in r.open and name.data[0] not in "nmNdkij"
    ]
    r.guess(r.guesses.random, [name for name in free if name in r.hidden and not name.random])
    inside = [name for name in candidates if r.origins[name] not in r.usage.outside]
    capitals = [name for name in candidates if name in r.open and is_capital(r.origins[name])]
    r.guess(r.guesses.random, [name for name in capitals if name in inside or letter(r.origins[name]) in "XYZ"])
    r.guess(r.guesses.random, [name for name in candidates if name in r.open and _sounds_random(r, r.origins[name])])
    if not any(name.random for name in free):
        undeclared = [name for name in inside if name in r.open]
        r.guess(
            r.guesses.random, [name for name in undeclared if letter(r.origins[name]) in "xyz"] or undeclared or inside
        )
        if not any(fact.kind == "random" for facts in r.known.facts.values() for fact in facts):
            r.guess(r.guesses.random, [name for name in candidates if name in r.open])


def event(r: Reading, written: Node) -> Term:
    if written.op in ("union", "intersection", "without"):
        first, second = (event(r, part) for part in written.args)
        return first | second if written.op == "union" else first & (second if written.op != "without" else ~second)
    if written.op == "bracket" and len(written.args) == 1:
        return event(r, written.args[0])
    if written.op == "power" and written.args[1] in (symbol("c"), symbol("C")):
        return ~event(r, written.args[0])
    if written == symbol("\\Omega"):
        return TRUE
    if written.op == "symbol" and written.text.startswith("\\bar{") and not is_declared(r, written.text):
        return ~event(r, symbol(written.text[5:-1]))
    if written.op == "binder" and written.text in ("bigcup", "bigcap"):
        low, high = written.args[1], written.args[2]
        if low.text == "=" and high.op != "nothing":
            among = tree("bracket", low.args[1], Node("dots"), high, text="\\{,\\}")
            written = written._replace(args=(written.args[0], tree("chain", low.args[0], among, text="\\in"), high))
        return r.term(written._replace(text="exists" if written.text == "bigcup" else "forall"))
    return r.condition(written)


def _is_event(r: Reading, written: Node) -> bool:
    name = key(written)
    if not name:
        return written.op not in ("add", "product", "call", "number", "fraction")
    return (
        bool(r.known.about(name, "event", "definition"))
        or is_capital(name)
        and not r.known.about(name, "random", "type")
    )


def _moment(r: Reading, moment: Node) -> Term:
    name, bare, *subscript = moment.text.split(" ", 2)
    bracket = moment.args[0]
    if bare != "-" and (is_declared(r, bare) or bare in r.usage.bare):
        return r.term(tree("product", symbol(bare), bracket))
    marks = bracket.text.removeprefix("\\{").strip("([")
    count = marks.index("|") + 1 if "|" in marks else len(bracket.args)
    parts, given = bracket.args[:count], bracket.args[count:]
    if name == "P" and not all(_is_event(r, part) for part in parts):
        return applied(r, symbol("\\mathbb{P}"), bracket)  # a mass function or a density
    values = [node("indicator", all_of(event(r, part) for part in parts))] if name == "P" else [*map(r.value, parts)]
    if len(values) != 1 + (name == "Cov") and (name, len(values)) != ("Cov", 1):
        raise Unreadable(f"{name} is given {len(values)} arguments")
    is_event = [
        part.op != "symbol" and not key(part) and _is_event(r, part) or name == "P" and _is_event(r, part)
        for part in given
    ]
    is_event = [found and not (key(p) and letter(key(p)) in "XYZ") for found, p in zip(is_event, given, strict=True)]
    known = [event(r, part) if found else r.term(part) for part, found in zip(given, is_event, strict=True)]
    _randomised(r, *values)
    for term in known:
        if term.sort != BOOL and term.op in ("var", "apply"):
            r.guess(r.guesses.random, [v for v in term.free if v in r.origins and v.sort != INT and not term.random])
        _randomised(r, term)
    if len({term.sort == BOOL for term in known}) > 1:
        raise Unreadable("conditioning on an event and a variable at once is not read")
    if subscript:
        r.doubt(f"the subscript on {name} is not read")
        if r.subscript not in ("", subscript[0]):
            return _partial(r, f"\\mathrm{{{name}}}_{{{subscript[0]}}}", [*values, *known])
        r.subscript = subscript[0]
        _take_as_whole(r, name, subscript[0], values)
    return _combined(name, values, known)


def _take_as_whole(r: Reading, name: str, subscript: str, values: list[Term]) -> None:
    """A subscript is passed over. That is wrong if the law varies, or if it names only some of the variables."""
    letters = set(re.findall(r"\\[A-Za-z]+|[A-Za-z]", re.sub(r"\\mathrm\{\w+\}", "", subscript)))
    random = {letter(r.origins[v]) for term in values for v in term.free if v.random and v in r.origins}
    if varying := sorted(key(slot) for slot in r.bound if letter(key(slot)) in letters and not r.is_itself(slot)):
        r.doubt(f"the law under {name} may depend on {varying[0]}", grave=True)
    elif random & letters and random - letters:
        r.doubt(f"the subscript on {name} leaves out {min(random - letters)}", grave=True)
    r.trace.assumed[TRUE] = f"{name} is over all that is random, whatever its subscript"


def _partial(r: Reading, name: str, terms: list[Term]) -> Term:
    """A mean over only some of the randomness: a function, of which nothing is known, of the whole integrand."""
    if any(term.random for term in terms):
        names = in_order({v for term in terms for v in term.free if v.random})
        slots = [r.fresh(symbol("x"), v.sort) for v in names]
        body = substitute(node("tuple", *terms), dict(zip(names, slots, strict=True)))
        for slot, v in zip(slots[::-1], names[::-1], strict=True):
            body = bind(slot, body, v.data[0])
        return uninterpreted(r, name + "".join(v.data[0] for v in names), [body, *names], terms[0].sort)
    return uninterpreted(r, name, terms, terms[0].sort)


def _combined(name: str, values: list[Term], known: list[Term]) -> Term:
    def mean(term: Term) -> Term:
        if not known:
            return node("expect", term)
        if known[0].sort == BOOL:
            return node("expect_given", term, all_of(known))
        return node("cond", term, known[0] if len(known) == 1 else node("tuple", *known))

    if name == "P" and not known:
        return node("prob", values[0].args[0])
    if name in ("E", "P"):
        return mean(values[0])
    first, second = values[0], values[-1]
    if first.sort.scalar and second.sort.scalar and not known:
        return node("covariance", *values) if len(values) == 2 else node("variance", first)
    left, right = first - mean(first), second - mean(second)
    if first.sort.scalar and second.sort.scalar:
        return mean(left**2 if len(values) == 1 else left * right)
    if first.sort.shape[1:] != (ONE,) or second.sort.shape[1:] != (ONE,):
        raise Unreadable(f"{name} is read of numbers and of columns")
    return mean(left @ right.T)


RULES.update(
    moment=_moment,
    indicator=lambda r, of: node("indicator", all_of(event(r, part) for part in of.args)),
    empty=lambda r, _: FALSE,
    without=event,
    union=event,
    intersection=event,
)
