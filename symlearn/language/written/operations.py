"""Python's operators as functions, each with what it stands for when it is written between formulas."""

import ast
import itertools
import math
import operator
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any

import sympy as sp

PARTS = ("T", "I", "lhs", "rhs", "expr")
METHODS = ("subs", "xreplace", "replace", "inv", "inverse", "det", "transpose", "contains", "dot", "has")


@dataclass(frozen=True)
class Attribute:
    name: str

    def __call__(self, owner: Any) -> Any:
        return getattr(owner, self.name)


@dataclass(frozen=True)
class Method:
    name: str

    def __call__(self, owner: Any, *arguments: Any, **options: Any) -> Any:
        return getattr(owner, self.name)(*arguments, **options)


def both(*parts: Any) -> Any:
    return reduce(lambda first, second: first and second, parts)


def either(*parts: Any) -> Any:
    return reduce(lambda first, second: first or second, parts)


def total(start: Any, *terms: Any) -> Any:
    return sum(terms, start)  # which, since Python 3.12, rounds less than adding one by one


def product(*factors: Any) -> Any:
    return reduce(operator.mul, factors)


def call(function: Any, *arguments: Any) -> Any:
    return function(*arguments)


def among(item: Any, items: Any) -> bool:
    return item in items


def not_among(item: Any, items: Any) -> bool:
    return item not in items


def joined(*pieces: Any) -> str:
    return "".join(map(str, pieces))


def pi() -> float:
    return math.pi


def e() -> float:
    return math.e


def builtin_for(function: Any) -> Any:
    """Python's own sum or product, for SymPy's or NumPy's."""
    numpy = sys.modules.get("numpy")
    if function is sp.prod or (numpy and function is numpy.prod):
        return math.prod
    return sum if numpy and function is numpy.sum else function


def is_listing(function: object) -> bool:
    return any(builtin_for(function) is known for known in (sum, math.prod, list, tuple, *ARRANGING))


SIGNS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.MatMult: operator.matmul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.RShift: operator.rshift,
    ast.LShift: operator.lshift,
    ast.Invert: operator.invert,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.In: among,
    ast.NotIn: not_among,
    ast.And: both,
    ast.Or: either,
    ast.Not: operator.not_,
}
SYMBOLIC: dict[Any, Callable[..., Any]] = {
    operator.eq: sp.Eq,
    operator.ne: sp.Ne,
    operator.not_: sp.Not,
    both: sp.And,
    either: sp.Or,
    max: sp.Max,
    min: sp.Min,
}
REPEATED = (sp.diff, sp.expand, Method("diff"), Method("expand"))  # computations that search for nothing
ROUNDING = (float, sp.Float, sp.N, Method("evalf"), Method("n"))
ARRANGING: tuple[Any, ...] = (zip, enumerate, reversed, itertools.chain, itertools.pairwise, itertools.product)
ARRANGING += (itertools.combinations, itertools.combinations_with_replacement, itertools.permutations)
CONSTANTS = {pi: sp.pi, e: sp.E}
