"""The lines that a derivation works out for itself."""

import math
from functools import partial
from itertools import takewhile

from ..kernel.binding import substitute
from ..kernel.build import all_of, eq
from ..kernel.definedness import defined
from ..kernel.errors import time_left, work_limit
from ..kernel.statement import Statement
from ..kernel.terms import BOOL, Term
from ..kernel.theorem import Theorem
from ..provers import proposals
from ..provers.context import Context
from ..provers.derived_rules import attempt
from ..render.text import text
from . import recall
from .allowance import STEP_WORK
from .errors import CannotCompute
from .inquiry import start
from .lines import Line, Script
from .searches import search_for


def _context(script: Script) -> Context:
    return start(Statement(script.statement.claim, script.in_force(len(script.lines))).assumptions)


def _variable(script: Script, symbol: object) -> Term:
    name = script.translator.term(symbol)
    if name.op != "var" or name not in script.sides[-1].free:
        raise CannotCompute(f"{symbol} is not a variable of {text(script.sides[-1])}")
    return name


def _confirmed(script: Script, claim: Term) -> bool:
    """An answer is always worked out anew, since a forged one could change a statement. Only its proof is kept.

    The search has its own context and work, or what comes after it would depend on whether the store had that proof.
    """
    context = _context(script)
    parts, assumed = (defined(claim), claim), frozenset(context.known).union(*(f.hypotheses for f in context.facts))

    def search() -> list[Theorem | None]:
        with work_limit(STEP_WORK if time_left() == math.inf else math.inf, apart=True):
            return list(takewhile(bool, (context.holds(part) or context.holds(part, 2) for part in parts)))

    def is_whole(found: list[Theorem | None]) -> bool:
        return [theorem and theorem.conclusion for theorem in found] == list(parts)

    def is_fair(found: list[Theorem | None]) -> bool:
        return is_whole(found) and all(theorem and theorem.hypotheses <= assumed for theorem in found)

    job = partial(recall.kept, claim, search)
    return is_whole(recall.in_theorem(lambda: (claim, assumed), job, is_fair))


def _plainly_false(script: Script, claim: Term) -> bool:
    """A counterexample comes far sooner than a search for a proof gives up."""
    return bool(search_for(Statement(claim, script.in_force(len(script.lines))), thorough=False).run(0))


def _same(script: Script, side: Term, why: str) -> Line:
    return Line("iff" if side.sort == BOOL else "eq", side, why)


def differentiated(script: Script, why: str) -> Line:
    last = script.sides[-1]
    result = attempt(proposals.differentiated, _context(script), last)
    if result is None:
        raise CannotCompute(
            f"cannot differentiate in {text(last)}: add hypotheses that keep it away from kinks and poles"
        )
    if result == last:
        raise CannotCompute(f"{text(last)} has no Derivative or Grad to work out")
    return _same(script, result, why)


def simplified(script: Script, why: str) -> Line:
    return _same(script, proposals.tidy(_context(script).normal(script.sides[-1])), why)


def rearranged(script: Script, symbol: object, why: str) -> Line:
    last, x = script.sides[-1], _variable(script, symbol)
    is_system = last.op == "eq" and x.sort.shape and last.args[0].sort.shape
    system = attempt(proposals.linear_system, _context(script), last, x) if is_system else None
    if system is None:
        raise CannotCompute(f"{text(last)} is not a linear equation in a vector or matrix {text(x)}")
    return _same(script, eq(x if system[0].op == "identity" else system[0] @ x, system[1]), why)


def solved(script: Script, symbol: object, why: str) -> Line:
    last, x, context = script.sides[-1], _variable(script, symbol), _context(script)
    candidates = list(proposals.solutions(context, last, x))
    for candidate in candidates:
        is_false = candidate is not candidates[-1] and _plainly_false(script, eq(last, candidate))
        if not is_false and _confirmed(script, eq(last, candidate)):
            return _same(script, candidate, why)
    raise CannotCompute(f"cannot solve {text(last)} for {text(x)}{_lacking(context, candidates)}")


def _lacking(context: Context, candidates: list[Term]) -> str:
    if not candidates:
        return ": it must be linear or quadratic in it, or in one exp, log or root of it"
    conditions = defined(candidates[0])
    if not context.holds(conditions, 2):
        return f": the answer would need the hypothesis {text(conditions)}"
    return f": {text(candidates[0])} could not be confirmed; a hypothesis that fixes a sign may be missing"


def minimised(script: Script, symbol: object, why: str) -> Line:
    last, x, context = script.sides[-1], _variable(script, symbol), _context(script)
    candidates = list(dict.fromkeys(proposals.minimisers(context, last, x)))
    about_x = [hypothesis for hypothesis in script.in_force(len(script.lines)) if x in hypothesis.free]
    for value in candidates:
        there = substitute(last, {x: value})
        least = proposals.shortest(map(proposals.tidy, (there, context.normal(there))))
        allowed = all_of(substitute(hypothesis, {x: value}) for hypothesis in about_x)
        if _confirmed(script, allowed) and _confirmed(script, least <= last):
            return Line("eq", least, why, chosen=(x, value))
    lacking = _lacking(context, [eq(x, value) for value in candidates]).replace(": it must", ": its slope must")
    raise CannotCompute(f"cannot minimise {text(last)} over {text(x)}{lacking}")
