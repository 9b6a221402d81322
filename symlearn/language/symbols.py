"""Which symbol stands for which variable, and which symbols are integers because of how they are used."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

import sympy as sp
from sympy.concrete.expr_with_limits import ExprWithLimits
from sympy.matrices.expressions.matexpr import MatrixElement

from ..kernel.binding import fresh
from ..kernel.errors import check_time
from ..kernel.terms import REAL, Sort, Term, variable
from .binders import Binder, require_bindable
from .errors import InvalidExpression
from .kinds import Expression, describe, kind_of, tag
from .node import Node
from .variables import Head, Independence, Variable, is_random


def _integer_parts(expr: Expression) -> list[Expression]:
    parts = list(kind_of(expr)[1:]) if isinstance(expr, sp.MatrixExpr) else []
    if isinstance(expr, Node):
        kinds = [kind for kind in kind_of(expr).atoms(sp.Tuple) if tag(kind) == "matrix"]
        return [*expr.integer_parts(), *(size for kind in kinds for size in kind[1:])]
    if isinstance(expr, sp.Indexed | MatrixElement):
        return list(expr.args[1:])
    if isinstance(expr, sp.Sum | sp.Product):
        return [end for limits in expr.limits for end in limits[1:]]
    if isinstance(expr, sp.MatrixSlice):
        return [*expr.rowslice, *expr.colslice]
    return parts


def _polynomial_symbols(expr: Expression) -> set[Expression]:
    """The symbols that an integer is added and multiplied from: n in n + 1, but not t in floor(t) or t/2."""
    if expr.is_Symbol:
        declared = expr.is_integer is not None or expr == sp.Symbol(expr.name, real=True) or is_random(expr)
        return set() if declared else {expr}
    ring = expr.is_Add or expr.is_Mul or (expr.is_Pow and expr.exp.is_Integer and expr.exp > 0)
    if not ring or any(part.is_Number and not part.is_Integer for part in expr.args):
        return set()
    return set().union(*map(_polynomial_symbols, expr.args))


def _bound_by(expr: Expression) -> set[Expression]:
    if isinstance(expr, ExprWithLimits | sp.Subs | sp.Lambda):
        return set(expr.variables)
    if isinstance(expr, Binder):
        return {expr.variable}
    return {expr.args[1]} if isinstance(expr, sp.Limit) else set()


@lru_cache(maxsize=4096)
def integer_symbols(expr: Expression) -> frozenset[Expression]:
    """The free symbols, not declared integer or merely real, that are used as a size, an index or a sum's limit."""
    check_time()
    parts = [part for part in expr.args if isinstance(part, sp.Basic)]
    found = frozenset().union(*map(_polynomial_symbols, _integer_parts(expr)), *map(integer_symbols, parts))
    bound = _bound_by(expr)
    return found - (bound - expr.free_symbols) if bound & found else found


def name_of(symbol: Expression) -> str:
    return f"{symbol.name}_{symbol.dummy_index}" if isinstance(symbol, sp.Dummy) else str(symbol.name)


def _declaration(symbol: Expression) -> str:
    if isinstance(symbol, Head):
        return f"{sp.srepr(symbol.symbol)}, a {describe(kind_of(symbol))}"
    if isinstance(symbol, Variable):
        origins = [
            ("i.i.d." if origin.args[0] else "independent") if isinstance(origin, Independence) else repr(origin)
            for origin in symbol.origins
        ]
        kind = "random " * symbol.random + describe(kind_of(symbol))
        return f"the {kind} {symbol} ({', '.join(origins) or 'arbitrary'})"
    return f"MatrixSymbol{(symbol.name, *symbol.shape)}" if symbol.is_Matrix else str(sp.srepr(symbol))


def _require_same(known: Expression, symbol: Expression) -> None:
    if known != symbol or (isinstance(symbol, Head) and known.assumed != symbol.assumed):
        raise InvalidExpression(
            f"two different symbols are named {symbol.name}: {_declaration(known)} and {_declaration(symbol)}. "
            "Use one of them throughout, or rename one"
        )


class SymbolTable:
    """The free variables met so far, and the bound ones in scope."""

    def __init__(self) -> None:
        self.integers: set[Expression] = set()
        self.free: dict[str, tuple[Expression, Term]] = {}
        self.scope: dict[str, tuple[Expression, Term]] = {}
        self.bound: tuple[Expression, ...] = ()  # those that an inner one of the same name hides too
        self.symbols: dict[Term, Expression] = {}
        self.once_bound: dict[tuple[str, Sort], Expression] = {}

    def scan(self, expr: Expression) -> None:
        self._add_integers(integer_symbols(expr), expr)

    def take_as_integer(self, expr: Expression) -> None:
        self._add_integers(frozenset(_polynomial_symbols(expr)), expr)

    def _add_integers(self, found: frozenset[Expression], expr: Expression) -> None:
        for symbol in found - self.integers:
            if self.free.get(name_of(symbol), (None,))[0] == symbol:
                raise InvalidExpression(
                    f"{symbol} was taken for a real number, but {expr} needs an integer: declare it integer=True"
                )
        self.integers |= found

    def require_integers_kept(self, term: Term) -> None:
        """For a term that was made before all the uses of its symbols were known."""
        for symbol in self.integers:
            if variable(name_of(symbol), REAL) in term.free:
                raise InvalidExpression(
                    f"{symbol} was taken for a real number, and is then used as an integer: declare it integer=True"
                )

    def lookup(self, symbol: Expression) -> Term | None:
        entry = self.scope.get(name_of(symbol)) or self.free.get(name_of(symbol))
        if entry is not None:
            _require_same(entry[0], symbol)
        return None if entry is None else entry[1]

    def declare(self, symbol: Expression, sort: Sort) -> Term:
        term = variable(name_of(symbol), sort, random=is_random(symbol))
        self.pair(symbol, term)
        return term

    def pair(self, symbol: Expression, term: Term) -> None:
        self.free[name_of(symbol)] = symbol, term
        self.symbols[term] = symbol

    @contextmanager
    def binding(self, symbol: Expression, sort: Sort) -> Iterator[Term]:
        require_bindable(symbol)
        outer, term = (self.scope, self.bound), fresh(sort)
        self.scope, self.bound = {**self.scope, name_of(symbol): (symbol, term)}, (*self.bound, symbol)
        self.symbols[term] = symbol
        self.once_bound.setdefault((symbol.name, sort), symbol)
        try:
            yield term
        finally:
            self.scope, self.bound = outer
