"""From terms to SymPy expressions.

SymPy rewrites what it builds, so an expression is taken only if it converts back to the term that it was made for.
"""

from collections.abc import Iterator

import sympy as sp
from sympy.core.symbol import Str

from ..kernel.binding import open_with
from ..kernel.build import in_order
from ..kernel.errors import OutOfTime, SymlearnError, check_time
from ..kernel.terms import Sort, Term
from . import roles
from .binders import Abstraction
from .definitions import LIBRARY
from .forward import Forward
from .kinds import INTEGERS, REALS, Expression, Kind, compound, functions
from .likeness import alike
from .node import Cases
from .nodes import Operation
from .spellings import Spelling, spellings_of
from .variables import Head, parameters_of, symbol_of

_REFUSALS = (SymlearnError, TypeError, ValueError, AttributeError, IndexError, NotImplementedError, ArithmeticError)


class Backward:
    def __init__(self, forward: Forward) -> None:
        self._forward, self._table = forward, forward.table
        self._done: dict[Term, Expression] = {}

    def expression(self, term: Term) -> Expression:
        for variable in in_order(term.free):
            self._symbol(variable)
        written = self._written(term)
        return self._with_piecewise(written, term) if written.has(Cases) else written

    def _with_piecewise(self, written: Expression, term: Term) -> Expression:
        """The expression with SymPy's own Piecewise, wherever that changes nothing."""
        try:
            plain = written.replace(Cases, lambda *branches: sp.Piecewise(*map(tuple, branches), evaluate=False))
        except _REFUSALS:
            return written
        return plain if self._means(plain, term) else written

    def _written(self, term: Term) -> Expression:
        if term.op == "num":
            return sp.Rational(*term.data.as_integer_ratio())
        if term.op == "var":
            return self._symbol(term)
        if term.op == "lambda":
            return self._abstraction(term)
        if term not in self._done:
            self._done[term] = self._compound(term)
        return self._done[term]

    def _compound(self, term: Term) -> Expression:
        check_time()
        original = self._forward.originals.get(term)
        if original is not None and self._means(original, term):
            return original
        args, kind = [self._written(arg) for arg in term.args], self._kind(term.sort)
        for proposal in self._proposals(term, kind, args):
            if self._means(proposal, term):
                return proposal
        return Operation(term.op, self._data(term), kind, *args)

    def _proposals(self, term: Term, kind: Kind, args: list[Expression]) -> Iterator[Expression]:
        for spell in self._spellings(term):
            try:
                found = spell(term, kind, *args)
            except OutOfTime:
                raise
            except _REFUSALS:
                continue
            yield from found if isinstance(found, list) else [] if found is None else [found]

    def _spellings(self, term: Term) -> list[Spelling]:
        role = roles.role_of(term)
        if role not in (roles.DEFINED, roles.STANDARD):
            return spellings_of(role or term.op)
        known = filter(None, [self._forward.definitions.get(term.data), LIBRARY.get(term.data[1])])
        return [lambda term, kind, meaning, *parts, use=use: use(*parts) for use in known]

    def _means(self, proposal: Expression, term: Term) -> bool:
        try:
            return alike(self._forward.term(proposal), term)
        except OutOfTime:
            raise
        except SymlearnError:
            return False

    def _data(self, term: Term) -> Expression:
        if isinstance(term.data, Sort):
            return sp.Tuple(self._kind(term.data))
        labels = () if term.data is None else term.data if isinstance(term.data, tuple) else (term.data,)
        return sp.Tuple(*map(Str, labels))

    def _kind(self, sort: Sort) -> Kind:
        if sort.kind == "space":
            return compound("space", Str(sort.name))
        sizes = [sp.expand(self._written(size)) for size in sort.shape]
        for written, size in zip(sizes, sort.shape, strict=True):
            self._forward.sizes.setdefault(written, size)
        return compound(sort.kind, *sizes, *map(self._kind, sort.parts))

    def _symbol(self, variable: Term) -> Expression:
        if variable not in self._table.symbols:
            name, kind = variable.data[0], self._kind(variable.sort)
            while name in self._table.free:
                name += "'"
            self._table.pair(_free_symbol(name, kind, variable.random), variable)
        return self._table.symbols[variable]

    def _abstraction(self, function: Term) -> Expression:
        kind, name = self._kind(function.data), function.hint.lstrip("#") or "x"
        used = [self._symbol(variable) for variable in function.free]
        taken = {symbol.name for whole in used for symbol in (whole, *parameters_of(whole))}
        name = name if name[0].isalpha() else "x"
        while name in taken:
            name += "'"
        symbol = self._table.once_bound.get((name, function.data))
        symbol = symbol_of(name, kind) if symbol is None else symbol
        outer, self._done = self._done, {}
        try:
            with self._forward.binding(symbol, function.data) as x:
                return Abstraction(self._written(open_with(function, x)), (symbol, kind))
        finally:
            self._done = outer


def _free_symbol(name: str, kind: Kind, random: bool) -> Expression:
    if kind == functions(INTEGERS, REALS) and not random:
        return Head(sp.IndexedBase(name, real=True)[0])
    if kind == functions(REALS, REALS) and not random:
        return Head(sp.Function(name, real=True)(0))
    return symbol_of(name, kind, random)
