"""Comparing sums over different sets: member by member, or by the regions of their Venn diagram."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import permutations

from ...kernel import logic
from ...kernel.binding import apply, bind, fresh, lam
from ...kernel.build import FALSE, ONE, TRUE, any_of, eq, in_order
from ...kernel.definitions import plain
from ...kernel.terms import Term, node
from ...kernel.theorem import Theorem
from ...theories import sums
from ..algebra import gap, is_comparison, operators, split, whole_subterms
from ..comparisons.comparison import Comparison
from ..context import Context
from ..derived_rules import attempt, chain, first, follows, need, right
from ..scalars.decide import Problem
from .binders import along_lists, is_listed
from .first_order import by_instances
from .listing import Listing, along, at_member, empty, point_of, supersets
from .sums import as_sum, at_most_preimage, by_logic, combined

MAX_SETS, MAX_REGIONS, MAX_POINTS = 7, 16, 2
_CLOSED = ("lambda", "sum", "product", "expect", "cond", "prob", "variance", "covariance", "expect_given")


def _sums_in(*formulas: Term) -> list[Term]:
    """Not those that only end a range."""
    parts = (part for formula in formulas for part in formula.subterms(lambda part: part.op not in _CLOSED))
    return list(dict.fromkeys(as_sum(part) for part in parts if part.op in ("card", "set_sum")))


def _union(terms: Sequence[Term]) -> Term:
    """Of their sets, less each that plainly lies within the others. The largest formulas go first."""
    x = fresh(terms[0].args[1].data)
    kept = sorted(dict.fromkeys(apply(term.args[1], x) for term in terms), key=lambda inside: inside.weight)
    for inside in kept[::-1]:
        others = [other for other in kept if other != inside]
        within = attempt(follows, inside >> any_of(others), effort=0) if others else None
        kept = others if within else kept
    return bind(x, any_of(kept), "x")


def _inclusions(context: Context, x: Term, terms: Sequence[Term]) -> Context:
    """The context, with what the facts say of x, and the inclusions that arithmetic would not see."""
    inner, insides = at_member(context, x), list(dict.fromkeys(apply(term.args[1], x) for term in terms))
    hidden = [inside for inside in insides if not operators(inside).isdisjoint(("exists", "forall"))]
    pairs = permutations(insides, 2)
    found = [inner.holds(a >> b, 1) for a, b in pairs if a in hidden or b in hidden]
    points = [inside for inside in insides if point_of(x, inside) is not None]
    found += [logic.discharge(logic.rewrite(a, logic.assume(b)), b) for a in insides for b in points if a != b]
    return inner.having(*filter(None, found))


def _member_by_member(task: Comparison) -> Theorem:
    context, ours = task.context, _sums_in(task.written)
    as_sums = logic.rewrite(task.written, *(logic.unfold(p) for p in whole_subterms(task.written) if p.op == "card"))
    coefficients = split(gap(as_sums.conclusion.args[1]), ours.__contains__)
    need(task.written.op != "lt" and len(coefficients) > 1 and coefficients.keys() <= {*ours})
    need(len({term.args[1] for term in ours}) > 1 and len({term.args[1].data for term in ours}) == 1)

    def show(scope: Context, x: Term, claim: Term) -> Theorem:
        plainly = attempt(by_logic, [term.args[0] for term in ours], scope, x, claim)
        return plainly or _inclusions(scope, x, ours).prove(claim, task.depth)

    terms = [(c, term) for term, c in coefficients.items()]
    return follows(task.written, combined(context, _union(ours), terms, task.written.op, show))


def _points(context: Context, goal: Term, terms: Sequence[Term]) -> Iterator[Term]:
    """The sums over single members that the goal or the facts name."""
    sort = terms[0].args[1].data
    named = [part.args[1] for part in whole_subterms(goal, *context.known) if part.op == "apply"]
    candidates = dict.fromkeys([*named, *in_order(goal.free.union(*(fact.free for fact in context.known)))])
    for a in (a for a in candidates if a.sort.fits(sort)):
        for term in (term for term in terms if context.holds(apply(term.args[1], a))):
            yield node("set_sum", term.args[0], lam(sort, partial(eq, right=a), "x"))


def _over_supersets(context: Context, term: Term) -> Iterator[Term]:
    """The same sum over each set that a fact puts round its own."""
    value, member = term.args
    x = fresh(member.data)
    for wider in supersets(context, x, logic.assume(apply(member, x))):
        yield node("set_sum", value, bind(x, wider.conclusion, member.hint))


def _regions(context: Context, x: Term, sets: Sequence[Term]) -> tuple[list[Term], Theorem]:
    """The conditions for those that may have a member, and that the others have none."""
    found, denials = [TRUE], list[Theorem]()
    for inside in (apply(member, x) for member in sets):
        parts, found = [node("and", region, side) for region in found for side in (inside, ~inside)], []
        for part in parts:
            denial = attempt(follows, ~part) or attempt(_excluded, context, part)
            found, denials = (found, [*denials, denial]) if denial else ([*found, part], denials)
        need(len(found) <= MAX_REGIONS)
    return found, logic.conjoin(*denials)


def _excluded(context: Context, region: Term) -> Theorem:
    normal = context.simplify(region)
    return follows(~region, normal, Problem(context, ~normal.conclusion.args[1]).solve(0))


def _diagram(context: Context, terms: Sequence[Term]) -> Iterator[Theorem | None]:
    """Each sum as that of its regions, and the sign of the sum over each region."""
    whole, sets = _union(terms), list(dict.fromkeys(term.args[1] for term in terms))
    x, scope = context.fresh(whole.data)
    inner = _inclusions(scope.assuming(apply(whole, x)), x, terms)
    regions, others = _regions(inner, x, sets)
    regions = [r for r in regions if any(apply(member, x) in _sides(r) for member in sets)]
    used: dict[Term, None] = {}
    for term in terms:
        value, member = term.args
        parts = [node("set_sum", value, bind(x, region)) for region in regions if apply(member, x) in _sides(region)]
        used |= dict.fromkeys(parts)

        def adds_up(_: Context, x: Term, claim: Term, value: Term = value) -> Theorem:
            return follows(claim, others, *[apply(value, x)] * (value.args[0].op != "num"))

        yield combined(context, whole, [(-ONE, term), *((ONE, part) for part in parts)], "eq", adds_up)

    def has_sign(part: Term, _: Context, x: Term, claim: Term) -> Theorem:
        inside, value = apply(part.args[1], x), apply(part.args[0], x)
        if value == ONE:
            return follows(claim, inside)
        return follows(claim, logic.discharge(inner.assuming(inside).prove(value >= 0), inside), inside)

    yield from (attempt(combined, context, whole, [(ONE, part)], "le", partial(has_sign, part)) for part in used)


def _sides(region: Term) -> list[Term]:
    return [] if region == TRUE else [*_sides(region.args[0]), region.args[1]]


def _by_diagram(task: Comparison) -> Theorem:
    context = task.context
    need(not is_listed(context))
    stated = [claim for claim in context.known if is_comparison(claim) and not claim.free.isdisjoint(task.goal.free)]
    terms = _sums_in(task.written, *stated)
    terms = list(dict.fromkeys([*terms, *(wider for term in terms for wider in _over_supersets(context, term))]))
    terms = [term for term in terms if context.holds(node("finite", term.args[1]))]
    facts = [attempt(at_most_preimage, context, term) for term in terms if term.args[0].args[0] != ONE]
    terms = list(dict.fromkeys([*terms, *_sums_in(*(fact.conclusion for fact in facts if fact))]))
    for sort in dict.fromkeys(term.args[1].data for term in terms):
        alike = [term for term in terms if term.args[1].data == sort]
        alike += list(dict.fromkeys(_points(context, plain(task.written), alike)))[:MAX_POINTS]
        if 1 < len({term.args[1] for term in alike}) <= MAX_SETS:
            facts += attempt(list, _diagram(context, alike)) or []
            terms += alike
    need(any(facts))
    normal = [context.simplify(term) for term in dict.fromkeys(terms)]
    problem = Problem(context, task.goal, everything=True)
    for equation in normal:
        problem.include(equation.conclusion.args[1])
    problem.relate()
    return task.done(problem.solve(1, *normal, *filter(None, facts)))


def _without_members(task: Comparison) -> Theorem:
    """A sum is 0 over a set that the facts leave empty."""
    context = task.context

    def vanishes(term: Term) -> Theorem:
        never = by_instances(context, ~node("exists", term.args[1]))

        def find(_: Context, y: Term, inside: Theorem) -> Listing:
            return empty(y, follows(FALSE, never, logic.witness(never.conclusion.args[0], y), inside))

        listed = along(context, term, find)
        return context.simplified(chain(listed, context.use(sums.empty_range(right(listed)))))

    facts = [fact for term in _sums_in(task.goal) if (fact := attempt(vanishes, term))]
    need(facts)
    return task.by_arithmetic(facts)


def by_regions(task: Comparison) -> Theorem:
    """Failing that, as a comparison of sums over ranges."""
    ways = [_member_by_member, *[_by_diagram, _without_members] * (task.depth == 1)]
    ways *= bool(_sums_in(task.written, task.goal))
    found = attempt(task.context.once, "regions", partial(first, *(partial(way, task) for way in ways)))
    return found or along_lists(task.context, task.written, task.depth)
