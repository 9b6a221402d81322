"""The rules of polynomial arithmetic, of scalars and of matrices."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from types import MappingProxyType
from typing import NamedTuple

from . import solver
from .build import all_of, eq, ne, provided
from .errors import RuleError, require, spend
from .polynomials import expand, normal_form
from .quotients import Field
from .smt import Script
from .terms import Term
from .theorem import Theorem, rule

_TACTICS = {
    "linearise": "(then simplify propagate-values solve-eqs smt)",
    "cells": "(then simplify propagate-values solve-eqs elim-term-ite simplify tseitin-cnf simplify nlsat)",
    "integers": "smt",
}
TACTICS = MappingProxyType(_TACTICS)
# Z3's own count of work makes the answer the same on every machine. The seconds only stop a run that ignores it.
_EFFORTS = ((6_000, 1.0), (60_000, 1.5), (600_000, 3.0), (6_000_000, 30.0))
PATIENT = 3  # the effort for replaying a proof on a slow or busy machine
# A new context costs Z3 more than most queries do, but in a used one its luck depends on the queries before. So that
# gets only a replay or a short linear query, and little work. A new one then has thirty times as much for the latter.
_SHORT, _USED_WORK, _LINEAR_EFFORT = 3_000, 20_000, 2
_replaying = ContextVar("replaying", default=False)


class Unproved(RuleError):
    """Z3 did not show the goal. `satisfiable` says that it never could from these premises."""

    def __init__(self, satisfiable: bool) -> None:
        super().__init__("the goal does not follow by arithmetic" if satisfiable else "Z3 gave up")
        self.satisfiable = satisfiable


@contextmanager
def replaying() -> Iterator[None]:
    """Within the block, each query is first put to a used context. It is not for a search."""
    token = _replaying.set(True)
    try:
        yield
    finally:
        _replaying.reset(token)


def in_used_context(assertions: str, work: int) -> str:
    return (solver.run(f"(push)(set-option :rlimit {work}){assertions}(check-sat)(pop)", 1.0) or "stopped").strip()


@lru_cache(maxsize=8192)
def _decide(assertions: str, tactic: str, effort: int, used_first: bool) -> str:
    if used_first and (answer := in_used_context(assertions, _USED_WORK)) in ("sat", "unsat"):
        return answer
    work, seconds = _EFFORTS[effort]
    script = f"(set-option :rlimit {work}){assertions}(check-sat-using {TACTICS[tactic]})"
    return (solver.run(script, seconds) or "stopped").strip()


class Query(NamedTuple):
    text: str
    is_linear: bool


def query(goal: Term, tactic: str, *support: Theorem | Term) -> Query:
    """The SMT-LIB assertions that are unsatisfiable if the goal follows."""
    premises = tuple([item.conclusion for item in support if isinstance(item, Theorem)])
    return _query(goal, premises, tuple([item for item in support if isinstance(item, Term)]), tactic == "integers")


@lru_cache(maxsize=512)
def _query(goal: Term, premises: tuple[Term, ...], opaque: tuple[Term, ...], integers: bool) -> Query:
    script = Script([~goal, *premises], opaque, integers=integers)
    return Query(script.text, script.is_linear)


@rule
def arithmetic(goal: Term, tactic: str, effort: int, *support: Theorem | Term) -> Term:
    """What follows from the premises in polynomial arithmetic, whatever the atoms mean.

    The support is the premises, and any terms that Z3 need not look inside.
    Warrant: the ordered field of reals and its integers, by Z3.
    """
    require(tactic in TACTICS and effort in range(len(_EFFORTS)), "there is no such tactic or effort")
    text, is_linear = query(goal, tactic, *support)
    if is_linear and len(text) <= _SHORT:
        answer = _decide(text, "linearise", max(effort, _LINEAR_EFFORT), True)
    else:
        answer = _decide(text, tactic, effort, _replaying.get())
    work, seconds = _EFFORTS[effort]
    spend({"unknown": work // 150, "stopped": int(2_000 * seconds)}.get(answer, 5 + work // 2_000))
    if answer != "unsat":
        raise Unproved(satisfiable=answer == "sat")
    return goal


@rule
def expansion(term: Term) -> Term:
    """A scalar or matrix equals its normal form as a polynomial. Warrant: the laws of rings, transpose and trace."""
    require(term.sort.scalar or term.sort.shape, "only a scalar or a matrix has a normal form")
    return eq(term, normal_form(term))


@rule
def ring(left: Term, right: Term) -> Term:
    """Scalars or matrices with the same normal form are equal. Warrant: the laws of rings, transpose and trace."""
    equation = eq(left, right)
    require(left.sort.scalar or left.sort.shape, "only a scalar or a matrix has a normal form")
    require(expand(left) == expand(right), "the sides are different polynomials")
    return equation


@rule
def field(left: Term, right: Term) -> Term:
    """Scalars that are the same rational function are equal where no divisor is 0. Warrant: field laws, by FLINT."""
    functions = Field(left, right)
    require(functions.quotient(left - right)[0].is_zero(), "the sides are different rational functions")
    return provided(all_of(ne(divisor, 0) for divisor in functions.divisors), eq(left, right))
