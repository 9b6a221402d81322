"""The ways to write each operator in SymPy, best first. They are proposals: backward.py checks the one it takes."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

import sympy as sp
from sympy.matrices.expressions.matexpr import MatrixElement

from ..kernel.terms import BOOL, Term
from ..theories.functions import FUNCTIONS
from . import nodes, roles
from .binders import Exists, ForAll, Grad, MatrixSum, OverRange, OverSet
from .kinds import Expression
from .likeness import plainly_total
from .node import NODES, Call, Cases, Hold
from .nodes import E, Indicator, Named, P
from .readings import MATRIX_PREDICATES, RELATIONS, sympy_function
from .sets import Subset
from .variables import Head

Spelling: TypeAlias = Callable[..., Expression]  # from the term, its kind and its arguments in SymPy

MAX_EVALUATED = 1000  # SymPy is not asked for powers and factorials of numbers above this


def _of_args(*builders: Callable[..., Expression]) -> list[Spelling]:
    return [lambda term, kind, *args, build=build: build(*args) for build in builders]


def _arithmetic(evaluated: Callable[..., Expression], raw: Callable[..., Expression]) -> list[Spelling]:
    def cheap(term: Term) -> bool:
        sizes = [abs(part.data) for arg in term.args for part in arg.subterms() if part.op == "num"]
        small = max(sizes, default=0) <= MAX_EVALUATED and (bool(term.free) or term.depth <= 2)
        return term.op in ("add", "mul", "scale", "matmul") or small

    def held(term: Term, kind: Expression, first: Expression, *rest: Expression) -> Expression:
        return None if plainly_total(term) else evaluated(Hold(first), *rest)

    return [
        lambda term, kind, *args: evaluated(*args) if cheap(term) else None,
        lambda term, kind, *args: None if cheap(term) else raw(*args),
        held,
        *_of_args(raw),
    ]


def _unevaluated(build: Callable[..., Expression]) -> Callable[..., Expression]:
    return lambda *args: build(*args, evaluate=False)


def _add(*args: Expression) -> Expression:
    return sp.MatAdd(*args).doit(deep=False) if args[0].is_Matrix else sp.Add(*args)


def _raw_add(*args: Expression) -> Expression:
    return sp.MatAdd(*args) if args[0].is_Matrix else sp.Add(*args, evaluate=False)


def _held(build: Callable[..., Expression]) -> Callable[..., Expression]:
    return lambda *args: build(*map(Hold, args))


def _branches(when: Expression, then: Expression, otherwise: Expression) -> list[tuple[Expression, Expression]]:
    if isinstance(otherwise, Cases):
        return [(then, when), *(tuple(branch) for branch in otherwise.args)]
    return [(then, when)] if otherwise is sp.nan else [(then, when), (otherwise, sp.true)]


def _cases(term: Term, kind: Expression, *args: Expression) -> Expression:
    missing = roles.role_of(term.args[2]) == roles.NO_VALUE
    return Cases(*_branches(args[0], args[1], sp.nan if missing else args[2]))


def _apply(function: Expression, argument: Expression) -> Expression:
    call = Call(function, argument)
    head, *values = call.args
    return head.at(*values) if isinstance(head, Head) and isinstance(call, sp.Expr) else call


def _iterated(build: Callable[..., Expression]) -> Callable[..., Expression]:
    return lambda f, low, high=sp.oo: build(f.body, (f.variable, low, high))


def _limit(term: Term, kind: Expression, function: Expression, point: Expression) -> Expression:
    if term.data.endswith("oo"):
        return sp.Limit(function.body, function.variable, sp.oo if term.data == "oo" else -sp.oo)
    return sp.Limit(function.body, function.variable, point, term.data)


def _infinite_integral(term: Term, kind: Expression, function: Expression, end: Expression) -> Expression:
    return _iterated(sp.Integral)(function, end if term.data == "oo" else -sp.oo, end if term.data == "-oo" else sp.oo)


def _improper(term: Term, kind: Expression, function: Expression, point: Expression) -> Expression:
    if not isinstance(function.body, sp.Product):
        return None
    *inner, last = function.body.limits
    ends = last.xreplace({function.variable: sp.oo if term.data == "oo" else -sp.oo})
    return function.body.func(function.body.function, *inner, ends)


def _diverging(infinity: Expression) -> list[Spelling]:
    return [lambda *parts: sp.Eq(_limit(*parts), infinity, evaluate=False)]


def _derivative(function: Expression, point: Expression) -> Expression:
    slope = sp.Derivative(function.body, function.variable)
    return slope if point == function.variable else sp.Subs(slope, function.variable, point)


def _domains(variable: Expression, inside: Expression) -> Iterator[Expression]:
    """The ways in which a condition on the variable might have been written as its domain."""
    if isinstance(inside, sp.And) and len(inside.args) == 2 and all(isinstance(a, sp.Le) for a in inside.args):
        low, high = sorted(inside.args, key=lambda bound: bound.lhs == variable)
        yield variable, low.lhs, high.rhs
    if isinstance(inside, Call) and inside.args[1:] == (variable,):
        yield variable, inside.args[0]
    yield variable


def _quantified(quantifier: Callable[..., Expression]) -> list[Spelling]:
    def restricted(term: Term, kind: Expression, function: Expression) -> Expression:
        body = function.body
        if not isinstance(body, sp.Implies | sp.And):
            return None
        splits = [body.args] if isinstance(body, sp.Implies) else _splits(body.args)
        return [quantifier(claim, over) for inside, claim in splits for over in _domains(function.variable, inside)]

    return [restricted, *_of_args(lambda function: quantifier(function.body, function.variable))]


def _splits(conjuncts: tuple[Expression, ...]) -> list[tuple[Expression, Expression]]:
    """Each conjunct against the rest, both ways round."""
    pairs = [(one, sp.And(*(other for other in conjuncts if other is not one))) for one in conjuncts]
    return pairs + [pair[::-1] for pair in pairs]


def _extremum(build: Callable[..., Expression]) -> list[Spelling]:
    def spell(value: Expression, member: Expression) -> list[Expression]:
        inside = member.body.xreplace({member.variable: value.variable})
        return [build(value.body, over) for over in (*_domains(value.variable, inside), (value.variable, member))]

    return _of_args(spell)


def _expectation(value: Expression, given: Expression) -> Expression:
    return P(value.args[0], given) if isinstance(value, Indicator) else E(value, given)


def _blocks(term: Term, kind: Expression, meaning: Expression, *blocks: Expression) -> Expression:
    width = int(term.data[2])
    return sp.BlockMatrix([list(blocks[start : start + width]) for start in range(0, len(blocks), width)])


def _from_function(term: Term, kind: Expression, rows: Expression) -> Expression:
    return sp.FunctionMatrix(*kind[1:], sp.Lambda((rows.variable, rows.body.variable), rows.body.body))


def spellings_of(key: str) -> list[Spelling]:
    """An operator that has a node of its own needs no entry below."""
    if key in SPELLINGS or key not in NODES:
        return SPELLINGS.get(key, [])
    build = NODES[key]
    if issubclass(build, OverSet):
        return _extremum(build)
    return _of_args(_iterated(build) if issubclass(build, OverRange) else build)


_CONNECTIVES = {"and": sp.And, "or": sp.Or, "not": sp.Not, "implies": sp.Implies}
_MATRIX_PRODUCT = _arithmetic(lambda *args: sp.MatMul(*args).doit(deep=False), sp.MatMul)

# By operator, or by role for a `named` term. A spelling gives one proposal, a list of them, or None.
SPELLINGS: dict[str, list[Spelling]] = {
    **{name: _arithmetic(build, _unevaluated(build)) for name in FUNCTIONS if callable(build := sympy_function(name))},
    **{op: _of_args(_unevaluated(build), _held(build)) for op, build in (RELATIONS | _CONNECTIVES).items()},
    **dict.fromkeys(MATRIX_PREDICATES, [lambda term, kind, matrix: getattr(sp.Q, term.op)(matrix)]),
    "eq": [
        lambda term, kind, a, b: sp.Equivalent(a, b) if term.args[0].sort == BOOL else sp.Eq(a, b, evaluate=False),
        *_of_args(lambda a, b: sp.Equivalent(Hold(a), b)),
    ],
    "true": _of_args(lambda: sp.true),
    "false": _of_args(lambda: sp.false),
    "pi": _of_args(lambda: sp.pi),
    "add": _arithmetic(_add, _raw_add),
    "mul": _arithmetic(sp.Mul, _unevaluated(sp.Mul)),
    "pow": _arithmetic(sp.Pow, _unevaluated(sp.Pow)),
    "scale": _MATRIX_PRODUCT,
    "matmul": _MATRIX_PRODUCT,
    "ite": [_cases, *_of_args(lambda when, then, otherwise: Cases((then, when), (otherwise, True)))],
    "apply": _of_args(_apply),
    "tuple": _of_args(sp.Tuple),
    "sum": _of_args(_iterated(MatrixSum), _iterated(sp.Sum)),
    "series": _of_args(_iterated(sp.Sum)),
    "product": _of_args(_iterated(sp.Product)),
    "integral": _of_args(_iterated(sp.Integral)),
    "infinite_integral": [_infinite_integral],
    "limit": [_improper, _limit],
    "grows": _diverging(sp.oo),
    "falls": _diverging(-sp.oo),
    "derivative": _of_args(_derivative),
    "gradient": _of_args(lambda function, point: Grad(function.body, function.variable, at=point)),
    "forall": _quantified(ForAll),
    "exists": _quantified(Exists),
    "transpose": _of_args(sp.Transpose),
    "inverse": _of_args(sp.Inverse),
    "trace": _of_args(sp.Trace),
    "det": _of_args(sp.Determinant),
    "entry": _of_args(MatrixElement, lambda matrix, i, j: MatrixElement(Hold(matrix), Hold(i), Hold(j))),
    "zero": [lambda term, kind: sp.ZeroMatrix(*kind[1:])],
    "identity": [lambda term, kind: sp.Identity(kind[1])],
    "table": [lambda term, kind, *entries: sp.ImmutableMatrix(*kind[1:], entries)],
    "matrix": [lambda term, kind, rows: sp.OneMatrix(*kind[1:]), _from_function],
    "expect": _of_args(E),
    "prob": _of_args(P),
    "cond": _of_args(_expectation),
    "expect_given": _of_args(_expectation),
    "independent": _of_args(nodes.Independent),
    roles.GROUP: [lambda term, kind, meaning: Named(term.data[1], meaning)],
    roles.SLICE: _of_args(lambda meaning, whole, *ends: sp.MatrixSlice(whole, ends[:2], ends[2:])),
    roles.SET_RELATION: _of_args(lambda _, a, b: [Subset(a, b), sp.Eq(a, b, evaluate=False)]),
    roles.BLOCKS: [_blocks],
}
