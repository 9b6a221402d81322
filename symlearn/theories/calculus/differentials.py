"""The sum, product and chain rules."""

from ...kernel.binding import bind, fresh, lam, open_with
from ...kernel.build import FALSE, TRUE, all_of, any_of, eq, for_range, ite, log, ne, range_of, total, zero
from ...kernel.definedness import domain
from ...kernel.definitions import definition
from ...kernel.errors import RuleError, check_time
from ...kernel.terms import INT, REAL, Term, node, num
from ..functions import FUNCTIONS, is_integer
from ..linearity import LINEAR_IN_FIRST, MULTILINEAR
from .limits import continuous

Differential = tuple[Term, Term]  # a condition under which a term is differentiable, and its rate of change


class Differentials:
    """Rates of change as the variable x moves in a direction. Each condition is about the point x alone."""

    def __init__(self, x: Term, direction: Term) -> None:
        self.x = x
        self._known: dict[Term, Differential] = {x: (TRUE, direction)}

    def of(self, term: Term) -> Differential:
        if self.x not in term.free:
            return TRUE, zero(term.sort)
        if term not in self._known:
            check_time()
            self._known[term] = self._compute(term)
        return self._known[term]

    def _compute(self, term: Term) -> Differential:
        op, args = term.op, term.args
        moving = [k for k, arg in enumerate(args) if self.x in arg.free]
        if op == "add" or op in MULTILINEAR or (op in LINEAR_IN_FIRST and moving == [0]):
            conditions, rates = zip(*(self.of(args[k]) for k in moving), strict=True)
            if op != "add":
                rates = tuple(node(op, *args[:k], d, *args[k + 1 :]) for k, d in zip(moving, rates, strict=True))
            return all_of(conditions), total(rates, term.sort)
        if op == "ite":
            return self._of_cases(*args)
        if op == "pow":
            return self._of_power(*args)
        if op in ("sum", "matrix") and moving == [0]:
            return self._of_family(term)
        if op in ("integral", "infinite_integral") and 0 not in moving:
            return self._of_ends(term, moving)
        if (meaning := definition(term)) is not None:
            return self.of(meaning)
        if moving == [len(args) - 1] and (op in ("inverse", "det", "apply") or op in FUNCTIONS):
            condition, rate = self.of(args[-1])
            smooth, change = _chain(term, rate)
            return all_of([condition, smooth]), change
        raise RuleError(f"no rule differentiates {op}")

    def _of_power(self, base: Term, exponent: Term) -> Differential:
        (base_ok, base_rate), (exponent_ok, exponent_rate) = self.of(base), self.of(exponent)
        lower = exponent - 1 if exponent.op != "num" else num(exponent.data - 1)
        rate = exponent * base**lower * base_rate
        if self.x in exponent.free:
            return all_of([base_ok, exponent_ok, base > 0]), rate + base**exponent * log(base) * exponent_rate
        if exponent.op == "num" and exponent.sort == INT:
            return all_of([base_ok, TRUE if exponent.data > 0 else ne(base, 0)]), rate
        whole = all_of([is_integer(exponent), ne(base, 0) | (exponent >= 1)])
        return all_of([base_ok, any_of([base > 0, whole])]), rate

    def _of_cases(self, condition: Term, then: Term, otherwise: Term) -> Differential:
        (then_ok, then_rate), (otherwise_ok, otherwise_rate) = self.of(then), self.of(otherwise)
        inside = all_of([self.persists(condition), then_ok]), all_of([self.persists(~condition), otherwise_ok])
        # Where two branches touch with one slope, it does not matter which is taken. For a matrix variable, one
        # direction does not show that.
        touch = all_of([then_ok, otherwise_ok, eq(then, otherwise), eq(then_rate, otherwise_rate)])
        glued = touch if self.x.sort == REAL else FALSE
        return any_of([*inside, glued]), ite(condition, then_rate, otherwise_rate)

    def _of_family(self, term: Term) -> Differential:
        function = term.args[0]
        i = fresh(INT)
        if term.op == "sum":
            condition, rate = self.of(open_with(function, i))
            everywhere = for_range(term.args[1], term.args[2], lambda k: open_with(bind(i, condition), k))
            return everywhere, term.with_args(bind(i, rate, function.hint), *term.args[1:])
        j = fresh(INT)
        condition, rate = self.of(open_with(open_with(function, i), j))
        rows, columns = term.sort.shape
        in_row = for_range(0, columns - 1, lambda k: open_with(bind(j, condition), k))
        everywhere = for_range(0, rows - 1, lambda k: open_with(bind(i, in_row), k))
        return everywhere, term.with_args(bind(i, bind(j, rate, "j"), "i"))

    def _of_ends(self, term: Term, moving: list[int]) -> Differential:
        """An integral gains its integrand at the upper end, and loses it at the lower, where that is continuous."""
        function, conditions, rates = term.args[0], [domain(term)], []
        for k in moving:
            condition, rate = self.of(term.args[k])
            conditions += [condition, continuous(function, term.args[k])]
            rates.append((1 if k == 2 or term.data == "-oo" else -1) * open_with(function, term.args[k]) * rate)
        return all_of(conditions), total(rates)

    def persists(self, formula: Term, holds: bool = True) -> Term:
        """A condition under which the formula holds (or fails) at x and at all points near it."""
        op, args = formula.op, formula.args
        if self.x not in formula.free:
            return formula if holds else ~formula
        if op == "not":
            return self.persists(args[0], not holds)
        if op == "implies":
            return self.persists(~args[0] | args[1], holds)
        if op in ("and", "or"):
            return (all_of if (op == "and") == holds else any_of)(self.persists(arg, holds) for arg in args)
        if op in ("lt", "le", "eq") and args[0].sort.scalar:
            a, b = args
            apart = (FALSE if holds else ne(a, b)) if op == "eq" else a < b if holds else b < a
            return all_of([apart, self.of(a)[0], self.of(b)[0]])
        if op == "invertible" and holds:
            return all_of([formula, self.of(args[0])[0]])
        if holds and (limits := range_of(formula)) and self.x not in limits[0].free | limits[1].free:
            return for_range(*limits, lambda i: self.persists(open_with(args[0], i).args[1]))
        meaning = definition(formula)
        return FALSE if meaning is None else self.persists(meaning, holds)


def _chain(term: Term, rate: Term) -> Differential:
    """Where the outermost function is smooth, and how its value changes as its argument does at this rate."""
    op, argument = term.op, term.args[-1]
    if op in ("inverse", "det"):
        inverse = node("inverse", argument)
        change = -(inverse @ rate @ inverse) if op == "inverse" else term * node("trace", inverse @ rate)
        return node("invertible", argument), change
    if op == "apply" and term.sort == REAL and (sort := term.args[0].sort.parts[0]).kind in ("real", "matrix"):
        outer = lam(sort, lambda y: node("apply", term.args[0], y), "u")
        slope_there = node("gradient" if sort.shape else "derivative", outer, argument)
        return node("differentiable", outer, argument), node("dot" if sort.shape else "mul", slope_there, rate)
    if op in FUNCTIONS and (slope := FUNCTIONS[op].slope):
        return FUNCTIONS[op].smooth(argument), slope(argument) * rate
    raise RuleError(f"no rule differentiates {op}")
