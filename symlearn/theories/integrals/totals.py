"""What integrals, series and means have in common: linearity, order, and when they may be exchanged.

Each is called a total, and ∫ stands for any of them.
"""

from ...kernel.binding import bind, fresh, open_with, substitute
from ...kernel.build import TRUE, all_of, between, eq, magnitude, provided
from ...kernel.definedness import domain
from ...kernel.errors import require
from ...kernel.terms import INT, REAL, Term, node
from ...kernel.theorem import parts, rule
from ..calculus.limits import partial_sums, tends
from ..linearity import distribute
from .intervals import INTEGRALS, Interval


class Total:
    """An integral, a series or a mean of a scalar, opened at a variable x. The variable of a mean is the outcome."""

    def __init__(self, term: Term, x: Term | None = None) -> None:
        self.term, self.ends = term, parts(term, *INTEGRALS, "series", "expect")[1:]
        self.x = fresh(INT if term.op == "series" else REAL) if x is None else x
        self.body = term.args[0] if term.op == "expect" else open_with(term.args[0], self.x)
        require(self.body.sort.scalar, "the total must be of a scalar")

    def of(self, body: Term) -> Term:
        """The total of something else over the same range."""
        inside = body if self.term.op == "expect" else bind(self.x, body, self.term.args[0].hint)
        return self.term.with_args(inside, *self.ends)

    def exists(self, body: Term) -> Term:
        """That it has a total. A series need not converge absolutely."""
        total = self.of(body)
        return domain(partial_sums(*total.args) if total.op == "series" else total)

    @property
    def guard(self) -> Term:
        """That x is in the range of a series or an integral."""
        return self.ends[0] <= self.x if self.term.op == "series" else Interval.of(self.term).contains(self.x)

    def everywhere(self, claim: Term) -> Term:
        if self.term.op == "expect":
            return node("almost_surely", claim)
        return node("forall", bind(self.x, provided(self.guard, claim)))

    def ordered(self, op: str) -> Term:
        return Interval.of(self.term).ordered(op) if self.term.op in INTEGRALS else TRUE

    def beside(self, other: Term) -> Term:
        """The body of another total over the same range."""
        body = Total(other, self.x).body
        require(self.of(body) == other, "the totals have different ranges")
        return body


@rule
def total_linear(term: Term, *unsplit: Term) -> Term:
    """∫(a f + g) = a ∫f + ∫g, if those exist. The totals listed after it are left whole.
    Warrant: linearity of the integral."""
    total, pieces = Total(term), []

    def whole(part: Term) -> Term:
        pieces.append(total.exists(part))
        return total.of(part)

    spread = distribute(total.body, lambda part: total.x in part.free, whole, set(map(total.beside, unsplit)))
    return all_of(pieces) >> (total.exists(total.body) & eq(term, spread))


@rule
def total_congruent(term: Term, other: Term) -> Term:
    """∫f, and whether it exists, depend only on the values of f in the range. Warrant: definition."""
    total = Total(term)
    f, g = total.body, total.beside(other)
    return total.everywhere(eq(f, g)) >> (eq(total.exists(f), total.exists(g)) & eq(term, other))


@rule
def total_order(order: Term) -> Term:
    """∫f ≤ ∫g if both exist, f ≤ g and the ends are in order; likewise for <. Warrant: monotonicity of the integral."""
    term, other = parts(order, "le", "lt")
    total = Total(term)
    f, g = total.body, total.beside(other)
    below = total.everywhere(order.with_args(f, g))
    return all_of([total.ordered(order.op), total.exists(f), total.exists(g), below]) >> order


@rule
def comparison_test(term: Term, bound: Term) -> Term:
    """What is no larger in size than something that converges absolutely, converges.
    Warrant: monotonicity of the integral; completeness of the reals."""
    total = Total(term)
    f, g = total.body, total.beside(bound)
    below = total.everywhere(magnitude(f) <= (g if term.op == "series" else magnitude(g)))
    return (total.exists(g) & below) >> total.exists(f)


@rule
def tonelli(term: Term) -> Term:
    """∫∫f may be taken in either order, if ∫∫|f| is finite in this one.

    The inner range must not depend on the outer variable. At most one of the two is a mean, and then no range is
    random. Warrant: the theorems of Tonelli and Fubini.
    """
    outer = Total(term)
    inner = Total(outer.body)
    f, ends, means = inner.body, outer.ends + inner.ends, [term.op, outer.body.op].count("expect")
    require(all(outer.x not in end.free for end in ends), "the inner range depends on the outer variable")
    require(means < 2, "there is only one outcome")
    require(not (means and any(end.random for end in ends)), "a range is random")
    finite = outer.everywhere(inner.exists(magnitude(f))) & outer.exists(inner.of(magnitude(f)))
    return finite >> all_of([outer.exists(outer.body), inner.exists(outer.of(f)), eq(term, inner.of(outer.of(f)))])


@rule
def monotone_convergence(term: Term, goal: Term) -> Term:
    """If 0 ≤ f₁ ≤ f₂ ≤ … tend to f and each ∫fₙ exists, then ∫fₙ converges just when ∫f exists, and then to it.
    Warrant: the monotone convergence theorem."""
    sequence, _ = parts(term, "limit")
    require(sequence.data == INT, "the limit must be of a sequence")
    n, total = fresh(INT), Total(goal)
    f, member = total.body, total.beside(open_with(sequence, n))
    rises = total.exists(member) & total.everywhere(between(0, member, substitute(member, {n: n + 1})))
    conditions = node("forall", bind(n, (n >= 1) >> rises)) & total.everywhere(tends(term, bind(n, member), f))
    return conditions >> (eq(domain(term), total.exists(f)) & (total.exists(f) >> eq(term, goal)))
