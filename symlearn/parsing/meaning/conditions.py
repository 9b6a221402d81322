"""Relations and connectives."""

from __future__ import annotations

from itertools import pairwise

from ...kernel.binding import bind
from ...kernel.build import ONE, TRUE, all_of, any_of, between, eq, forall, provided, surely
from ...kernel.errors import RuleError
from ...kernel.terms import INT, Term, node
from ...language.infinity import is_finite
from ..errors import IllTyped, Unreadable
from ..syntax.progressions import DOTS, apart
from ..syntax.tree import Node, free_keys, key, symbol, tree, unbracketed
from . import finite_sets, sets
from .analysis import limit_parts
from .applying import argument
from .arithmetic import alike, as_column, square
from .extrema import is_optimiser, optimises, same_optimisers
from .facts import index_letters
from .integrals import with_means_as_totals
from .laws import has_law
from .probability import event
from .properties import OF_SEQUENCES, independent
from .reading import RULES, PastLimit, Reading
from .sorts import is_capital
from .symbols import IDENTITIES

ORDERS = {"<": "lt", "\\le": "le", ">": "gt", "\\ge": "ge"}
_DEFINITE = {"\\succeq": "positive_semidefinite", "\\succ": "positive_definite"}
_MIRRORED = {"\\preceq": "\\succeq", "\\prec": "\\succ"}
CHECKED = ("=", "\\equiv", ":=", "=:", "\\ne", "\\in", "\\notin", *ORDERS, *_DEFINITE, *_MIRRORED)
_SIZES = ("n", "m", "d", "N", "M", "T", "K")
_INFINITIES = {Node("infinity"): "grows", tree("minus", Node("infinity")): "falls"}


def relation(r: Reading, left: Node, sign: str, right: Node) -> Term:
    try:
        return _relation(r, left, sign, right)
    except (IllTyped, PastLimit):
        raise
    except (Unreadable, RuleError) as error:
        whole = tree("chain", left, right, text=sign)
        return r.unread(whole, r.reason(whole, error), condition=True)


def _relation(r: Reading, left: Node, sign: str, right: Node) -> Term:
    if r.upper_sign is None and sign != "\\in" and (_has_two_signs(left) or _has_two_signs(right)):
        return _for_each_sign(r, left, sign, right)
    if sign in ("=", "\\in", "\\equiv") and is_optimiser(left) and is_optimiser(right):
        return same_optimisers(r, left, right)
    if is_optimiser(right) and sign in ("=", "\\in", ":=") or is_optimiser(left) and sign == "=":
        point, problem = (left, right) if is_optimiser(right) else (right, left)
        return optimises(r, argument(r, point), problem)
    if sign in ("\\in", "\\notin"):
        inside = sets.member(r, argument(r, left), right)
        return inside if sign == "\\in" else ~inside
    if sign == "\\sim":
        return has_law(r, left, right)
    if sign == "\\perp":
        return independent(r, [left, right])
    if sign in ("=", "\\subseteq", "\\supseteq") and (said := finite_sets.compared(r, left, sign, right)) is not None:
        return said
    if sign in ("\\subseteq", "\\supseteq"):
        return _included(r, *(left, right)[:: 1 if sign == "\\subseteq" else -1])
    if sign not in CHECKED:
        raise Unreadable(f"{sign} is not a relation that can be checked")
    if right in _INFINITIES:
        return _infinite(r, unbracketed(left), sign, right)
    left, right = with_means_as_totals(r, left, right) if r.guesses.opaque else (left, right)
    return compared(r, r.term(left), sign, r.term(right))


def _included(r: Reading, part: Node, whole: Node) -> Term:
    """Of events, or of sets whose members the formula has shown."""
    names = free_keys(part) | free_keys(whole)
    if any(name in r.guesses.events or r.known.about(name, "event") for name in names):
        if not all(is_capital(name) for name in names - index_letters(tree("list", part, whole))):
            raise Unreadable("an inclusion between an event and what is none is not read")
        return event(r, part) >> event(r, whole)
    sort = r.member_sorts.get(part) or r.member_sorts.get(whole)
    if sort is None:
        raise Unreadable("an inclusion is read only if something is said to be in one of the sets")
    return forall(sort, lambda x: provided(sets.member(r, x, part), sets.member(r, x, whole)), "x")


def _has_two_signs(side: Node) -> bool:
    is_set = side.op == "bracket" and side.text[:2] == "\\{"
    return side.op == "either sign" or not is_set and any(map(_has_two_signs, side.args))


def _for_each_sign(r: Reading, left: Node, sign: str, right: Node) -> Term:
    """Both signs, taken together. But x = ±1 says only that one of them holds."""
    cases = []
    try:
        for r.upper_sign in (True, False):
            cases.append(relation(r, left, sign, right))
    finally:
        r.upper_sign = None
    plain = [side for side in (left, right) if not _has_two_signs(side)]
    if sign == "=" and plain and (free_keys(plain[0]) or r.is_assuming):
        r.caveat("± stands for one sign or the other", default=not r.is_assuming)
        return any_of(cases)
    return all_of(cases)


def _infinite(r: Reading, left: Node, sign: str, right: Node) -> Term:
    if sign == "=" and left.op == "binder" and left.text == "lim":
        side, function, point = limit_parts(r, left)
        return node(_INFINITIES[right], function, point, data=side)
    if (sign, _INFINITIES[right]) not in (("<", "grows"), (">", "falls")):
        raise Unreadable("∞ is read only as a limit, or to say that something is finite")
    return is_finite(r.scalar(left, "what is finite"))


def compared(r: Reading, left: Term, sign: str, right: Term) -> Term:
    if sign in _MIRRORED:
        left, sign, right = right, _MIRRORED[sign], left
    if "matrix" in (left.sort.kind, right.sort.kind):
        left, right = as_column(left), as_column(right)
    if "tuple" in (left.sort.kind, right.sort.kind) and left.sort.kind != right.sort.kind:
        raise Unreadable("a tuple is compared with what is none")
    if "function" in (left.sort.kind, right.sort.kind) and left.sort.kind != right.sort.kind:
        raise Unreadable("a function is compared with what is none")
    if not all(side.sort.scalar or side.sort.kind == "matrix" for side in (left, right)):
        return node("ne" if sign == "\\ne" else ORDERS.get(sign, "eq"), left, right)
    left, right = alike(r, [left, right], "compared with")
    if sign in _DEFINITE:
        difference = left if right.op == "zero" else left - right
        return node(_DEFINITE[sign], square(r, difference, f"{sign} is said of"))
    if sign in ORDERS and not left.sort.scalar:
        r.want_number(left - right)
        raise Unreadable(f"{sign} between vectors or matrices is not read: compare entries, or write \\succeq")
    return node("ne" if sign == "\\ne" else ORDERS.get(sign, "eq"), left, right)


def _chain(r: Reading, chain: Node) -> Term:
    links = zip(pairwise(chain.args), chain.text.split(), strict=True)
    return all_of(relation(r, left, sign, right) for (left, right), sign in links)


def generalised(r: Reading, condition: Node, particular: frozenset[str] = frozenset()) -> Term:
    """A fact about Z_i holds for every i, unless i is one of the `particular` letters."""
    r.is_assuming = True
    try:
        return _generalised(r, condition, particular)
    finally:
        r.is_assuming = False


def _generalised(r: Reading, condition: Node, particular: frozenset[str]) -> Term:
    letters = sorted(name for name in index_letters(condition) & free_keys(condition) if _is_dummy(r, name))
    letters = [name for name in letters if name not in _particular(condition) | particular | _lengths(condition)]
    abbreviations = (fact for name in free_keys(condition) for fact in r.known.about(name, "definition")[:1])
    hidden = {name for fact in abbreviations if fact.subject.op == "symbol" for name in free_keys(fact.tree)}
    letters = [name for name in letters if name not in hidden]  # B = x_i − y_i is of one i
    if condition.text == "determined":  # Y is a function of Z_1, ..., Z_n for that n alone
        letters = [name for name in letters if name in index_letters(condition.args[0])]
    if (
        not letters
        or condition.op == "is"
        and condition.text in OF_SEQUENCES
        and (len(condition.args) == 1 or condition.text in ("copies", "copy"))
    ):
        return r.condition(condition)
    indices = {symbol(name): r.fresh(symbol(name), INT) for name in letters}
    with r.binding(indices):
        claim = r.condition(condition)
    for name, index in indices.items():
        extent = r.extent(index)
        within = between(ONE, index, extent) if extent is not None else TRUE
        if name.text in free_keys(_without_indices(condition)):  # as in a_i ≤ 1/i
            within = all_of([within, index >= 1])
        claim = node("forall", bind(index, provided(within, claim), name.text)) if claim != TRUE else claim
    return claim


def _particular(condition: Node) -> set[str]:
    """The indices of x_i ≤ x_j, which for all i and j would make the sequence constant, unless a range ties them."""
    tied: set[str] = set()
    while condition.op == "binder":
        condition, tied = condition.args[0], tied | free_keys(condition.args[1])
    if condition.op != "chain" or condition.text not in ORDERS:
        return set()
    left, right = (index_letters(side) for side in condition.args)
    is_same = _without_letters(condition.args[0], left) == _without_letters(condition.args[1], right)
    return (left ^ right) - tied if is_same else set()


def _lengths(condition: Node) -> set[str]:
    """The n of x_1, ..., x_n, and of I_n."""
    identities = (part for part in condition.walk() if part.op == "lower" and part.args[0].text in IDENTITIES)
    sizes = {name for part in identities for name in index_letters(part) if name in _SIZES}
    lists = (apart(part.args) for part in condition.walk() if part.op == "bracket")
    return sizes | {name for items in lists if DOTS in items for name in index_letters(items[-1])}


def _without_letters(whole: Node, letters: set[str]) -> Node:
    return (
        symbol("")
        if key(whole) in letters
        else whole._replace(args=tuple(_without_letters(part, letters) for part in whole.args))
    )


def _without_indices(whole: Node) -> Node:
    return symbol("") if key(whole) and whole.args else whole._replace(args=tuple(map(_without_indices, whole.args)))


def _is_dummy(r: Reading, name: str) -> bool:
    is_size = name in _SIZES
    return (
        not r.known.about(name, "definition") and not (is_size and r.known.about(name)) and symbol(name) not in r.bound
    )


RULES.update(
    {
        "chain": _chain,
        "and": lambda r, parts: node("and", *map(r.condition, parts.args)),
        "or": lambda r, parts: node("or", *map(r.condition, parts.args)),
        "not": lambda r, negated: ~r.condition(negated.args[0]),
        "implies": lambda r, pair: node("implies", *map(r.condition, pair.args)),
        "iff": lambda r, pair: eq(*map(r.condition, pair.args)),
        "surely": lambda r, claim: surely(r.condition(claim.args[0])),
    }
)
