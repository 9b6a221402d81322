"""From SymPy expressions to terms."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import sympy as sp

from ..kernel.binding import bind
from ..kernel.build import in_order, ite, zero
from ..kernel.errors import ShapeError, SortError, check_time
from ..kernel.terms import BOOL, INT, REAL, Sort, Term, node, num
from . import membership, roles
from .assumptions import CONDITIONS, facts
from .errors import InvalidExpression, Unsupported, taken_for_scalar
from .kinds import Expression, Kind, kind_of, positive_size, tag
from .node import Node
from .readings import read
from .symbols import SymbolTable, integer_symbols, name_of
from .variables import Head, Origin, Variable, parameters_of

NO_VALUE = roles.named((roles.NO_VALUE,), num(0) ** -1)


class Forward:
    """The conversion of one job's expressions, and what the nodes' own conversions are made from."""

    def __init__(self, *, numerical: bool = False) -> None:
        self.table, self.is_numerical = SymbolTable(), numerical
        self.sizes: dict[Expression, Term] = {}
        self.originals: dict[Term, Expression] = {}  # what `named` terms and binders round them came from
        self.definitions: dict[tuple[str, ...], Callable[..., Expression]] = {}  # those met, by their labels
        self.namesakes: dict[object, dict[Expression, int]] = {}  # their bodies, numbered, by label and blanks
        self._done: dict[int, tuple[Expression, Term]] = {}  # by identity: equal Floats can print differently

    def term(self, expr: Expression) -> Term:
        if id(expr) not in self._done:
            check_time()
            term = expr.to_term(self) if isinstance(expr, Node) else read(self, expr)
            if isinstance(expr, Node) and term.sort.shape and expr.is_commutative:
                raise taken_for_scalar(expr)
            self._done[id(expr)] = expr, term
            if term.op == "named" or (term.args and term.args[0].op == "lambda" and expr.has(Origin)):
                self.originals.setdefault(term, expr)
        return self._done[id(expr)][1]

    def scalar(self, expr: Expression) -> Term:
        """The term, with a 1×1 matrix taken for its entry."""
        term = self.term(expr)
        return node("trace", term) if term.sort.shape == (num(1), num(1)) else term

    def integer(self, expr: Expression) -> Term:
        term = self.term(expr)
        if term.sort == INT:
            return term
        if term.sort == REAL and expr.is_integer:  # such as 2**n: SymPy's word is checked, not taken
            return ite(CONDITIONS["integer"](term), node("floor", term), node("floor", NO_VALUE))
        raise SortError(f"{expr} is an index, a limit or a size: declare its symbols integer=True, or use floor")

    def of_sort(self, expr: Expression, sort: Sort) -> Term:
        """The term for an argument that must have this sort."""
        term = self.integer(expr) if sort == INT else self.scalar(expr) if sort == REAL else self.term(expr)
        if not term.sort.fits(sort):
            error = ShapeError if "matrix" in (sort.kind, term.sort.kind) else SortError
            raise error(f"{expr} is a {term.sort}, but a {sort} is needed there")
        return term

    def size(self, expr: Expression) -> Term:
        """A size, expanded so that equal polynomials are equal terms."""
        self._require_unbound(expr.free_symbols, "the size of a matrix")
        expanded = positive_size(sp.expand(expr))
        if expanded not in self.sizes:
            self.sizes[expanded] = self.integer(expanded)
        return self.sizes[expanded]

    def at_least_one(self, count: Expression) -> list[Term]:
        self.table.take_as_integer(count)  # the count may so far have been met only as a bound variable
        return [] if count.is_Integer else [node("ge", self.integer(count), 1)]

    def sort(self, kind: Kind) -> Sort:
        if tag(kind) == "matrix":
            return Sort("matrix", shape=tuple(map(self.size, kind[1:])))
        if tag(kind) == "space":
            return Sort("space", name=kind[1].name)
        return Sort(tag(kind), parts=tuple(map(self.sort, kind[1:])))

    def data(self, op: str, data: Expression) -> object:
        """An operator's data, from the tuple that an Operation keeps it in."""
        if op == "named":
            return tuple(label.name for label in data)
        if not data:
            return None
        return self.sort(data[0]) if isinstance(data[0], sp.Tuple) else data[0].name

    def variable(self, symbol: Expression) -> Term:
        sort = INT if symbol in self.table.integers else self.sort(kind_of(symbol))
        self._require_unbound(parameters_of(symbol), f"a parameter of {name_of(symbol)}")
        known = self.table.lookup(symbol)
        return self.table.declare(symbol, sort) if known is None else known

    def dependant(self, term: Term, parameter: Term) -> Expression | None:
        """A symbol in the term that has this parameter, as a random variable has those of its law."""
        written = self.table.symbols.get(parameter)
        written = getattr(written.symbol, "label", written) if isinstance(written, Head) else written
        symbols = map(self.table.symbols.get, in_order(term.free))
        return next((symbol for symbol in symbols if written in parameters_of(symbol)), None)

    def _require_unbound(self, symbols: set[Expression], what: str) -> None:
        for symbol in self.table.bound:
            if symbol in symbols:
                raise Unsupported(f"{symbol} is {what}, and cannot also be a bound variable: leave it free")

    def hypotheses(self, symbol: Expression, term: Term) -> list[Term]:
        """What the symbol's declaration says of its variable."""
        if isinstance(symbol, Variable):
            return [fact for origin in symbol.origins for fact in origin.hypotheses(term, self)]
        if isinstance(symbol, Head):
            return facts(term, symbol.assumed)
        return facts(term, symbol.assumptions0) if symbol.is_Symbol else []

    def integers_in(self, body: Expression) -> set[Expression]:
        return self.table.integers | integer_symbols(body)

    def bound_sort(self, symbol: Expression, body: Expression) -> Sort:
        if symbol in integer_symbols(body):
            return INT
        if symbol in self.table.integers:
            raise InvalidExpression(
                f"{symbol} is used as an integer elsewhere, so it is unclear what it ranges over where it is bound in "
                f"{body}: declare it integer=True, or use another symbol there"
            )
        return self.sort(kind_of(symbol))

    @contextmanager
    def binding(self, symbol: Expression, sort: Sort) -> Iterator[Term]:
        """Within the block the symbol stands for a fresh variable, of which nothing is assumed."""
        outer, self._done = self._done, {}
        try:
            with self.table.binding(symbol, sort) as term:
                yield term
        finally:
            self._done = outer

    def function(self, symbol: Expression, sort: Sort, body: Expression, *, scalar: bool = False) -> Term:
        with self.binding(symbol, sort) as x:
            return bind(x, self.scalar(body) if scalar else self.term(body), symbol.name)

    def gradient(self, body: Expression, symbol: Expression, point: Expression) -> Term:
        sort = self.sort(kind_of(symbol))
        return node("gradient", self.function(symbol, sort, body, scalar=True), self.of_sort(point, sort))

    def cases(self, expr: Expression) -> Term:
        """A Piecewise, which has no value where no branch applies."""
        values = [None if value is sp.nan else self.term(value) for value, _ in expr.args]
        sort = next((value.sort for value in values if value is not None), REAL)
        result = missing = NO_VALUE * zero(sort) if sort.kind == "matrix" else NO_VALUE
        for value, (_, when) in zip(reversed(values), reversed(expr.args), strict=True):
            chosen = missing if value is None else value
            result = chosen if when is sp.true else ite(self.of_sort(when, BOOL), chosen, result)
        return result

    def member(self, x: Term, domain: Expression) -> Term:
        return membership.member(self, x, domain)
