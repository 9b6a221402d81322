"""Expectations, probabilities and events."""

from __future__ import annotations

from functools import partial

from ...kernel.build import FALSE, ONE, TRUE, all_of
from ...kernel.terms import BOOL, INT, Term, node
from ..errors import Unreadable
from ..syntax.progressions import DOTS, INDEX, run_in
from ..syntax.tree import NOTHING, Node, chain, counting, key, number, symbol, tree
from .averages import Subscript, note_plain_mean
from .calls import applied
from .randomness import randomised
from .reading import RULES, Reading
from .sorts import is_capital, is_declared, letter
from .stretches import as_known

_P = symbol("\\mathbb{P}")


def event(r: Reading, written: Node) -> Term:
    if written.op in ("union", "intersection", "without"):
        first, second = (event(r, part) for part in written.args)
        return first | second if written.op == "union" else first & (second if written.op != "without" else ~second)
    if written.op == "bracket" and len(written.args) == 1:
        return event(r, written.args[0])
    if written.op == "power" and written.args[1] in (
        symbol("c"),
        symbol("C"),
        symbol("\\mathrm{c}"),
        symbol("\\mathsf{c}"),
    ):
        return ~event(r, written.args[0])
    if written == symbol("\\Omega"):
        return TRUE
    if written.op == "symbol" and written.text.startswith("\\bar{") and not is_declared(r, written.text):
        return ~event(r, symbol(written.text[5:-1]))
    if written.op == "binder" and written.text in ("bigcup", "bigcap"):
        low, high = written.args[1], written.args[2]
        if key(low) and high == NOTHING:
            low, high = chain(low, "=", number(1)), tree("last", low)
        if low.text == "=" and high != NOTHING:
            written = written._replace(
                args=(written.args[0], chain(low.args[0], "\\in", counting(low.args[1], high)), high)
            )
        return r.term(written._replace(text="exists" if written.text == "bigcup" else "forall"))
    return r.condition(written)


def _is_event(r: Reading, written: Node) -> bool:
    name = key(written)
    if not name:
        return written.op not in ("add", "product", "call", "number", "fraction", "dots", "stretch")
    return (
        bool(r.known.about(name, "event", "definition"))
        or name in r.guesses.events
        or is_capital(name)
        and not r.known.about(name, "random", "type")
    )


def _moment(r: Reading, moment: Node) -> Term:
    name, bare, *subscript = moment.text.split(" ", 2)
    bracket, over = moment.args[0], Subscript(r, moment, subscript[0]) if subscript else None
    if bare != "-" and (is_declared(r, bare) or bare in r.usage.bare):
        return r.term(tree("product", symbol(bare), bracket))
    marks = bracket.text.removeprefix("\\{").strip("([")
    count = marks.index("|") + 1 if "|" in marks else len(bracket.args)
    parts, given = bracket.args[:count], (*bracket.args[count:], *(over.given if over else ()))
    if name == "P" and DOTS in parts and (run := run_in(parts)) and run.pattern.op == "chain":
        among = chain(INDEX, "\\in", counting(run.low, run.high))
        parts = (*parts[: run.start], tree("binder", run.pattern, among, NOTHING, text="forall"), *parts[run.end :])
    given = tuple(as_known(given))
    if name == "P" and not all(_is_event(r, part) for part in parts):
        head = Node("symbol", f"\\mathbb{{P}}_{{{subscript[0]}}}", (_P, *moment.args[1:])) if subscript else _P
        return applied(r, head, bracket)  # a mass function or a density
    if over is None:
        values, known = _operands(r, name, parts, given)
        randomised(r, *values)
        note_plain_mean(r, values)
        return _combined(name, values, known)
    with over.averaging():
        values, known = _operands(r, name, parts, given)
    return over.mean(values, known, partial(_combined, name))


def _operands(r: Reading, name: str, parts: tuple[Node, ...], given: tuple[Node, ...]) -> tuple[list[Term], list[Term]]:
    """What a moment is taken of, and what it is conditioned on."""
    values = [node("indicator", all_of(event(r, part) for part in parts))] if name == "P" else [*map(r.value, parts)]
    if len(values) != 1 + (name == "Cov") and (name, len(values)) != ("Cov", 1):
        raise Unreadable(f"{name} is given {len(values)} arguments")
    is_event = [
        part.op != "symbol" and not key(part) and _is_event(r, part) or name == "P" and _is_event(r, part)
        for part in given
    ]
    is_event = [found and not (key(p) and letter(key(p)) in "XYZ") for found, p in zip(is_event, given, strict=True)]
    known = [event(r, part) if found else r.term(part) for part, found in zip(given, is_event, strict=True)]
    for term in known:
        if term.sort != BOOL and term.op in ("var", "apply"):
            r.guess(r.guesses.random, [v for v in term.free if v in r.origins and v.sort != INT and not term.random])
        randomised(r, term)
    return values, known


def _combined(name: str, values: list[Term], known: list[Term]) -> Term:
    events, variables = ([term for term in known if (term.sort == BOOL) == wanted] for wanted in (True, False))

    def mean(term: Term) -> Term:
        if not known:
            return node("expect", term)
        if not variables:
            return node("expect_given", term, all_of(events))
        given = variables[0] if len(variables) == 1 else node("tuple", *variables)
        if not events:
            return node("cond", term, given)
        inside = node("indicator", all_of(events))
        return node("cond", inside * term, given) / node("cond", inside, given)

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
