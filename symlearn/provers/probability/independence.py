"""Showing that two variables are independent, or the members of a family."""

from collections.abc import Iterator
from itertools import combinations

from ...kernel import logic
from ...kernel.binding import bind, lam, open_with, substitute
from ...kernel.build import ONE, ZERO, any_of, between, eq
from ...kernel.polynomials import normal_form
from ...kernel.terms import INT, Term, node
from ...kernel.theorem import Theorem
from ...theories.probability import conditioning, independence, products
from ...theories.probability.measurability import determined_by, index_in
from ..algebra import operators
from ..context import Context
from ..derived_rules import attempt, first, first_of, need
from ..knowledge import facts_about
from .determination import states_functions
from .sources import pieces, random_variables, together


def members_read(family: Term, term: Term) -> list[Term]:
    """The indices, free of the term's own bound variables, at which it reads the family."""
    parts = term.subterms(lambda part: part.random)
    found = (index_in(family, part) for part in parts if part.random and not part.loose)
    return list(dict.fromkeys(index for index in found if index is not None))


def prove_independent(context: Context, goal: Term) -> Theorem:
    a, b = goal.args
    ways = _of_a_pair, _in_a_family, _constant, _pair_by_pair, _by_functions
    return first_of(lambda way: way(context, a, b), ways)


def _of(context: Context, fact: Theorem, a: Term, b: Term) -> Theorem:
    """For functions of the two sides of the fact, in either order."""
    return first(
        lambda: logic.conjunct(context.use(independence.independent_functions(fact, a, b)), 0),
        lambda: logic.conjunct(context.use(independence.independent_functions(fact, b, a)), 1),
    )


def _stated(context: Context, a: Term, b: Term) -> Iterator[Theorem]:
    return facts_about(context, "independent", node("tuple", a, b))


def _of_a_pair(context: Context, a: Term, b: Term) -> Theorem:
    return first_of(lambda fact: _of(context, fact, a, b), _stated(context, a, b))


def _in_a_family(context: Context, a: Term, b: Term) -> Theorem:
    def apart(fact: Theorem) -> Theorem:
        return context.use(independence.disjoint_blocks(fact, _block(fact.conclusion.args[0], a), a, b))

    return first_of(apart, context.facts_of("mutual"))


def _block(family: Term, term: Term) -> Term:
    """The set of indices that the term reads."""
    singles, ranges = members_read(family, term), [part.args[1:] for part in pieces(term) if part.op == "stretch"]
    if not {"stretch", "recursion"} & operators(term):  # a family such as i ↦ Z(2i) is read over a sum's own range
        totals = [part.args[1:] for part in term.subterms() if part.op in ("sum", "product") and part.random]
        plain = any(
            part.op == "stretch" and index_in(family, open_with(part.args[0], ONE)) == ONE for part in pieces(term)
        )
        ranges = ranges if plain else [ends for ends in totals if not any(end.loose for end in ends)]
    return lam(INT, lambda k: any_of([*(eq(k, i) for i in singles), *(between(low, k, high) for low, high in ranges)]))


def _constant(context: Context, a: Term, b: Term) -> Theorem:
    def constant(pair: tuple[Term, Term]) -> Theorem:
        need(all(piece.op == "stretch" for piece in pieces(pair[0])))
        return _of(context, context.use(conditioning.constant_independent(*pair)), a, b)

    return first_of(constant, [(a, b), (b, a)])


def _pair_by_pair(context: Context, a: Term, b: Term) -> Theorem:
    """If each of the two reads both sides of an independent pair, what they read on either side is independent."""

    def split(fact: Theorem) -> Theorem:
        sides = fact.conclusion.args
        need(all(not set(random_variables(side)).isdisjoint(a.free | b.free) for side in sides))
        parts = [[_read_from(context, side, term) for term in (a, b)] for side in sides]
        need(all(len(parts[0][k]) + len(parts[1][k]) == len(pieces(term)) for k, term in enumerate((a, b))))
        need(all(map(any, ([len(part) for part in pair] for pair in parts))) and any(map(all, parts)))
        pairs = _of(context, fact, *(node("tuple", *map(together, pair)) for pair in parts))
        return _of(context, context.use(products.independent_pairs(pairs)), a, b)

    need(len(pieces(a)) + len(pieces(b)) > 2)
    return first_of(split, _stated(context, a, b))


def _read_from(context: Context, side: Term, term: Term) -> list[Term]:
    own = (piece for piece in pieces(term) if side.free.issuperset(random_variables(piece)))
    return [piece for piece in own if context.holds(determined_by(piece, side))]


def _by_functions(context: Context, a: Term, b: Term) -> Theorem:
    """With what the facts say that a piece is a function of, in place of the piece."""
    need(states_functions(context))

    def behind(piece: Term) -> tuple[Term, ...]:
        last = open_with(piece.args[0], piece.args[2]) if piece.op == "stretch" else piece
        stated = (fact.conclusion.args for fact in facts_about(context, "determined", last))
        return next((pieces(given) for term, given in stated if last in pieces(term)), (piece,))

    def through(pair: tuple[Term, Term]) -> Theorem:
        term, other = pair
        origins = tuple(dict.fromkeys(origin for piece in pieces(term) for origin in behind(piece)))
        need(origins != pieces(term))
        known = context.prove(node("independent", together(origins), other))
        return _of(context, context.use(conditioning.independence_passes(known, term)), a, b)

    return context.once(
        ("independent functions", len(pieces(a)), len(pieces(b)), a.free), lambda: first_of(through, [(a, b), (b, a)])
    )


def prove_mutual(context: Context, goal: Term) -> Theorem:
    (family,) = goal.args
    ways = _memberwise, _shifted
    found = attempt(first_of, lambda way: first_of(lambda f: way(context, f, family), _families(context, family)), ways)
    return found or _redrawn(context, family)


def _families(context: Context, wanted: Term) -> Iterator[Theorem]:
    """Those of the facts, and then two of them side by side."""
    yield from context.facts_of("mutual")
    read = [
        fact for fact in context.facts_of("mutual") if not wanted.free.isdisjoint(random_variables(fact.conclusion))
    ]
    yield from filter(None, (attempt(context.use, products.paired_families(*two)) for two in combinations(read, 2)))


def _memberwise(context: Context, fact: Theorem, family: Term) -> Theorem:
    return context.use(independence.memberwise_functions(fact, family))


def _shifted(context: Context, fact: Theorem, family: Term) -> Theorem:
    """For a family that reads another at i + c, or at c − i."""
    i, _ = context.fresh(INT)
    indices = members_read(fact.conclusion.args[0], open_with(family, i))
    need(len(indices) == 1 and indices[0] != i)
    start = substitute(indices[0], {i: ZERO})
    step = normal_form(substitute(indices[0], {i: ONE}) - start)
    return context.use(products.grouping(fact, bind(i, step * (i - start)), family))


def _redrawn(context: Context, family: Term) -> Theorem:
    """For a family with a new variable in place of one member."""
    body = family.args[0]
    need(body.op == "ite")
    return context.use(products.redrawn(context.prove(node("mutual", family.with_args(body.args[2]))), family))
