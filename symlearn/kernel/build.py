"""Short ways to write common terms."""

from collections.abc import Callable, Iterable

from . import signature as signature
from .binding import lam
from .terms import INT, Operand, Sort, Term, lift, matrix_sort, node, num

TRUE, FALSE = node("true"), node("false")
ZERO, ONE = num(0), num(1)


def _joined(op: str, unit: Term, parts: Iterable[Term]) -> Term:
    kept = [part for part in parts if part != unit]
    return unit if not kept else kept[0] if len(kept) == 1 else node(op, *kept)


def flattened(term: Term, *ops: str) -> tuple[Term, ...]:
    """The operands of a nest of these operators: a, b and c of (a & b) & c."""
    return tuple(part for arg in term.args for part in flattened(arg, *ops)) if term.op in ops else (term,)


def in_order(terms: Iterable[Term]) -> list[Term]:
    """Sorted in the same way in every process."""
    return sorted(terms, key=lambda term: term.order)


def all_of(parts: Iterable[Term]) -> Term:
    flat = dict.fromkeys(inner for part in parts for inner in (part.args if part.op == "and" else (part,)))
    return FALSE if FALSE in flat else _joined("and", TRUE, flat)


def any_of(parts: Iterable[Term]) -> Term:
    kept = dict.fromkeys(parts)
    return TRUE if TRUE in kept else _joined("or", FALSE, kept)


def provided(condition: Term, claim: Term) -> Term:
    """The implication, unless it is plainly the claim."""
    return claim if TRUE in (condition, claim) else condition >> claim


def total(parts: Iterable[Term], sort: Sort = INT) -> Term:
    return _joined("add", zero(sort), parts)


def times(parts: Iterable[Term]) -> Term:
    return _joined("mul", ONE, parts)


def eq(left: Operand, right: Operand) -> Term:
    return node("eq", left, right)


def ne(left: Operand, right: Operand) -> Term:
    return ~eq(left, right)


def ite(condition: Term, then: Operand, otherwise: Operand) -> Term:
    return node("ite", condition, then, otherwise)


def between(low: Operand, value: Term, high: Operand) -> Term:
    return (lift(low) <= value) & (value <= high)


def forall(sort: Sort, claim: Callable[[Term], Term], hint: str = "") -> Term:
    function = lam(sort, claim, hint)
    return TRUE if function.args[0] == TRUE else node("forall", function)


def exists(sort: Sort, claim: Callable[[Term], Term], hint: str = "") -> Term:
    return node("exists", lam(sort, claim, hint))


def for_range(low: Operand, high: Operand, claim: Callable[[Term], Term], hint: str = "i") -> Term:
    """The claim for each integer from low to high."""
    return forall(INT, lambda i: provided(between(low, i, high), claim(i)), hint)


def index_range(index: Term, condition: Term) -> tuple[Term, Term] | None:
    """low and high, if the condition says just that low ≤ index ≤ high, of an integer and two whole terms."""
    parts = flattened(condition, "and")
    if index.sort != INT or len(parts) != 2 or any(part.op not in ("le", "ge") for part in parts):
        return None
    orders = [part.args if part.op == "le" else part.args[::-1] for part in parts]
    for (low, middle), (same, high) in (orders, orders[::-1]):
        if middle == same == index and not any(end.loose or index in end.free for end in (low, high)):
            return low, high
    return None


def range_of(formula: Term) -> tuple[Term, Term] | None:
    """The ends, if the formula is about all integers in a range."""
    if formula.op != "forall" or (body := formula.args[0].args[0]).op != "implies":
        return None
    return index_range(node("bound", data=(0, formula.args[0].data)), body.args[0])


def surely(claim: Term) -> Term:
    """The claim, said to hold almost surely if it is random."""
    return node("almost_surely", claim) if claim.random else claim


def zero(sort: Sort) -> Term:
    return ZERO if sort.scalar else node("zero", data=sort)


def identity(size: Operand) -> Term:
    return node("identity", data=matrix_sort(size, size))


def exp(x: Operand) -> Term:
    return node("exp", x)


def log(x: Operand) -> Term:
    return node("log", x)


def magnitude(x: Term) -> Term:
    """The absolute value of a scalar, the norm of a matrix."""
    return node("abs" if x.sort.scalar else "norm", x)


def expect(x: Operand) -> Term:
    return node("expect", x)


def integrable(x: Operand) -> Term:
    return node("integrable", x)
