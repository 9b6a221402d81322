"""The converter between SymPy expressions and terms."""

import math
from collections.abc import Iterable
from fractions import Fraction

import sympy as sp
from sympy.logic.boolalg import BooleanAtom

from ..kernel.binding import transform, unnamed
from ..kernel.build import flattened, in_order
from ..kernel.errors import SortError, TooLarge
from ..kernel.spaces import with_sorts
from ..kernel.statement import Statement
from ..kernel.terms import BOOL, INT, MAX_DEPTH, REAL, Term, num
from .assumptions import CONDITIONS
from .backward import Backward
from .binders import Abstraction, Exists, ForAll
from .copies import Copying, copying_of
from .errors import ContradictoryHypotheses, Unsupported, collapsed
from .forward import Forward
from .kinds import Expression
from .node import Cases, Hold, expression
from .nodes import AlmostSurely, Named
from .roles import WRITTEN, role_of
from .sizes import size_conventions
from .symbols import integer_symbols
from .variables import Head

_LOGICAL = ("and", "or", "not", "implies", "forall", "exists", "lambda", "named", "eq", "ne", "ite")


class Translator:
    """Converts the expressions of one job, so that a symbol means the same in all of them.

    Give it them all at the start: a symbol that any of them uses as an integer is one everywhere.
    A `numerical` job computes in floats itself, so it does not mind a float that was rounded on the way.
    """

    def __init__(self, expressions: Iterable[object] = (), *, numerical: bool = False) -> None:
        self._forward = Forward(numerical=numerical)
        self.has_void_hypothesis = False  # one that SymPy had made true
        self.other_readings: dict[Term, str] = {}  # by variable, why a string that has it may mean something else
        self._scan(expressions)

    def _scan(self, expressions: Iterable[object]) -> None:
        for expr in expressions:
            if isinstance(expr, sp.Basic | sp.MatrixBase):
                _require_shallow(expression(expr))
                self._forward.table.scan(expression(expr))

    def term(self, expr: object) -> Term:
        """The term for an expression or a number. A float is the decimal that it prints as."""
        if isinstance(expr, Term):
            self._forward.table.require_integers_kept(expr)
            return expr
        if isinstance(expr, float) and math.isfinite(expr):
            return num(Fraction(str(expr)))
        converted = expression(expr)
        self._scan([converted])
        return self._forward.term(converted)

    def condition(self, expr: object) -> Term:
        """The term for a condition that SymPy has not already decided."""
        whole = body = expr if isinstance(expr, bool | Term) else expression(expr)
        while isinstance(body, ForAll | Exists | AlmostSurely | Hold | Named):
            body = body.expr if isinstance(body, Named) else body.args[0]
        if isinstance(body, bool | BooleanAtom):
            raise collapsed(body, "the claim" if body is whole else f"the condition in {expr}")
        return self._condition(expr)

    def _condition(self, expr: object) -> Term:
        term = self.term(expr)
        if term.sort != BOOL:
            raise SortError(f"{expr} is a {term.sort}, not a condition: write a relation, such as Eq(a, b) or a <= b")
        if any(map(_may_mean_a_constant, term.subterms(lambda part: part.op in _LOGICAL))):
            raise Unsupported(
                f"{expr} does not say whether what exists may depend on the outcome: write AlmostSurely(Exists(...)) "
                "if it may, and Exists(AlmostSurely(...), ...) if it is a constant"
            )
        return term

    def implicit(self, *terms: Term) -> tuple[Term, ...]:
        """The hypotheses that come with the variables and sizes of these terms, and with theirs in turn."""
        found: dict[Term, None] = {}
        seen: set[Term] = set()
        waiting = list(terms)
        while waiting:
            variables = frozenset().union(*(term.free for term in waiting)) - seen
            seen |= variables
            declared = [fact for free in in_order(variables) for fact in self._facts(free)]
            waiting = [fact for fact in dict.fromkeys([*declared, *size_conventions(*waiting)]) if fact not in found]
            found.update(dict.fromkeys(waiting))
        return tuple(found)

    def hidden_integers(self, expressions: Iterable[object], *terms: Term) -> list[Term]:
        """That a variable of the terms is an integer, where its use in these expressions does not show it."""
        table = self._forward.table
        hidden = table.integers.difference(*(integer_symbols(e) for e in expressions if isinstance(e, sp.Basic)))
        variables = in_order(frozenset().union(*(term.free for term in terms)))
        return [CONDITIONS["integer"](variable) for variable in variables if table.symbols.get(variable) in hidden]

    def copies(self, variables: Iterable[Term]) -> list[Copying]:
        """The independent copies among the variables, each before those from which it is kept apart."""
        found = dict.fromkeys(filter(None, (copying_of(name, self._forward) for name in in_order(variables))))
        return sorted(found, key=lambda copying: -len(self.implicit(copying.copy)))

    def _facts(self, variable: Term) -> list[Term]:
        symbol = self._forward.table.symbols.get(variable)
        return [] if symbol is None else self._forward.hypotheses(symbol, variable)

    def statement(self, claim: object, given: object = ()) -> Statement:
        """The claim under the implicit hypotheses and then the written ones, of which there may be one or several."""
        written = listed(given)
        self._scan([claim, *written])
        for place, hypothesis in enumerate(written, 1):
            if hypothesis is False or hypothesis is sp.false:
                raise ContradictoryHypotheses(f"a hypothesis is false: {collapsed(hypothesis, f'hypothesis {place}')}")
            if hypothesis is True:
                raise collapsed(hypothesis, f"hypothesis {place}")
        self.has_void_hypothesis |= any(part is sp.true for part in written)
        hypotheses = [self._condition(part) for part in written if part is not sp.true]
        goal = self.condition(claim)
        return Statement(goal, tuple(dict.fromkeys([*self.implicit(goal, *hypotheses), *hypotheses])))

    def sympy(self, term: Term) -> Expression:
        """An expression that means the term and has a value where it does, in the symbols met so far."""
        return Backward(self._forward).expression(transform(term, _in_any_order))

    def symbol(self, variable: Term) -> Expression:
        """What the user wrote for a variable: for a function, the Function or IndexedBase itself."""
        symbol, own = self._forward.table.free.get(variable.data[0] if variable.op == "var" else "", (None, variable))
        is_case = own != variable and with_sorts(own, lambda _: REAL) == variable  # as in a counterexample
        written = symbol if is_case else self.sympy(variable)
        return written.symbol if isinstance(written, Head) else written

    def value(self, term: Term) -> Expression:
        """The expression for a term, ready to compute with: SymPy's own Lambda and Piecewise."""
        written, variables = self.sympy(term), []
        while isinstance(written, Abstraction):
            variables.append(written.variable)
            written = written.body
        written = written.replace(Cases, lambda *branches: sp.Piecewise(*map(tuple, branches)))
        return sp.Lambda(tuple(variables), written) if variables else written


def _in_any_order(part: Term, *_: object) -> Term | None:
    """SymPy keeps no order of writing."""
    return transform(part.args[0], _in_any_order) if role_of(part) == WRITTEN else None


def listed(given: object) -> tuple[object, ...]:
    """One hypothesis or several, as a tuple."""
    return tuple(given) if isinstance(given, Iterable) and not isinstance(given, str | sp.MatrixBase) else (given,)


def _may_mean_a_constant(term: Term) -> bool:
    """As in "|X| ≤ M for some M" or "Y = h(X) for some h", which all variables meet at each outcome.

    An index is not so taken, nor is a predictor that is judged on a sample.
    """
    if term.op != "exists" or not term.random:
        return False
    (function,) = term.args
    if function.data.kind == "function":
        random = (part for part in unnamed(term).subterms(lambda part: part.random) if part.random)
        return function.data.parts[0] == INT or any(part.op == "var" and not part.sort.parts for part in random)
    ends = [part for part in flattened(function.args[0], "and")[:2] if part.op == "le" and not part.random]
    return function.data.kind in ("real", "matrix", "space") or (function.data == INT and len(ends) < 2)


def _require_shallow(expr: Expression) -> None:
    level = {id(expr): expr}
    for _ in range(MAX_DEPTH):
        level = {id(arg): arg for part in level.values() for arg in part.args if isinstance(arg, sp.Basic)}
        if not level:
            return
    raise TooLarge(f"the expression is nested more than {MAX_DEPTH} deep")


def to_term(expr: object) -> Term:
    """The term for one expression, without the hypotheses that its symbols carry."""
    return Translator().term(expr)
