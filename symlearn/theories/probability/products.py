"""Product laws: independent parts have the joint law that their own laws give them, and such laws exist."""

from ...kernel.binding import apply, bind, fresh, lam, open_with
from ...kernel.build import eq, forall, provided
from ...kernel.errors import require
from ...kernel.signature import common_sort
from ...kernel.terms import BOOL, INT, Term, function_sort, node
from ...kernel.theorem import Sequent, Theorem, parts, rule
from .measurability import components, reads_only


def _pair(term: Term) -> tuple[Term, ...]:
    require(len(parts(term, "tuple")) == 2, "{} is no pair", term)
    return term.args


def columns(family: Term) -> Term:
    """Z, for i ↦ Z(i); and the sequences (X, Y), for i ↦ (X(i), Y(i))."""
    i = fresh(INT)

    def column(member: Term) -> Term:
        if member.op == "tuple":
            return node("tuple", *map(column, member.args))
        is_read = member.op == "apply" and member.args[0].op == "var" and member.args[1] == i
        return member.args[0] if is_read and member.args[0].sort.parts[0] == INT else bind(i, member, "i")

    return column(open_with(family, i))


@rule
def law_by_events(term: Term, other: Term) -> Term:
    """Variables have one law if they give each set one probability. Warrant: definition of a law."""
    sets = function_sort(common_sort(term, other), BOOL)
    agree = forall(sets, lambda A: eq(node("prob", apply(A, term)), node("prob", apply(A, other))), "A")
    return agree >> node("same_law", term, other)


@rule
def independent_pairs(independence: Theorem) -> Term:
    """If A ⊥ B, C ⊥ D and (A, B) ⊥ (C, D), then (A, C) ⊥ (B, D). Warrant: products of measures are associative."""
    (a, b), (c, d) = map(_pair, parts(independence.conclusion, "independent"))
    within = node("independent", a, b) & node("independent", c, d)
    return within >> node("independent", node("tuple", a, c), node("tuple", b, d))


@rule
def paired_families(first: Theorem, second: Theorem) -> Term:
    """Two independent families that are independent of each other make an independent family of pairs.
    Warrant: products of measures are associative."""
    (f,), (g,) = parts(first.conclusion, "mutual"), parts(second.conclusion, "mutual")
    pairs = lam(INT, lambda i: node("tuple", open_with(f, i), open_with(g, i)), "i")
    return node("independent", columns(f), columns(g)) >> node("mutual", pairs)


@rule
def grouping(independence: Theorem, owner: Term, other: Term) -> Term:
    """Functions of an independent family are independent, if the i-th reads only the members that i owns. The owner of
    a member is not random. Warrant: the grouping lemma."""
    (family,) = parts(independence.conclusion, "mutual")
    require(not owner.random, "the owner of a member is random")
    own = forall(INT, lambda i: reads_only(open_with(other, i), family, lambda index: eq(apply(owner, index), i)))
    return provided(own, node("mutual", other))


@rule
def redrawn(independence: Theorem, other: Term) -> Term:
    """A family stays independent when one fixed member is replaced by a variable that is independent of the family.
    Warrant: products of measures are associative."""
    (family,) = parts(independence.conclusion, "mutual")
    i = fresh(INT)
    case, value, kept = parts(open_with(other, i), "ite")
    index, place = parts(case, "eq")
    require(index == i and i not in place.free and not place.random, "more than one fixed member may be replaced")
    require(i not in value.free and kept == open_with(family, i), "the other members are not those of the family")
    return node("independent", value, columns(family)) >> node("mutual", other)


@rule
def sequence_law(independence: Theorem, other: Term) -> Term:
    """A sequence has the law of an independent one just when it is independent, and its members have those laws.
    Warrant: the product measure is unique."""
    (family,) = parts(independence.conclusion, "mutual")
    alike = forall(INT, lambda i: node("same_law", open_with(other, i), open_with(family, i)), "i")
    return eq(node("same_law", columns(other), columns(family)), node("mutual", other) & alike)


@rule
def independent_copy(theorem: Theorem, copy: Term, original: Term, others: Term) -> Sequent:
    """Drop the hypotheses that new variables have the law of the original, and are independent of the others.

    They must occur nowhere else in the theorem. Warrant: the product of the probability space with itself has such
    variables, and nothing else changes there.
    """
    names = components(copy)
    require(all(name.op == "var" and name.random for name in names), "a copy is a random variable, or several")
    require(len(set(names)) == len(names) and copy.sort == original.sort, "the copy does not fit the original")
    rest = theorem.hypotheses - {node("same_law", copy, original), node("independent", copy, others)}
    elsewhere = (original, others, theorem.conclusion, *rest)
    require(all(term.free.isdisjoint(names) for term in elsewhere), "the copy is not new: it occurs elsewhere")
    return rest, theorem.conclusion
