"""What a value must still need, when all that is known of its making is an outline with stand-ins.

`top/bottom` cancels nothing for two stand-ins, but may have for the real ones. The value then shows it: it no longer
has the divisor, or the root or logarithm, that the outline has.
"""

from collections.abc import Iterable, Iterator
from types import FunctionType
from typing import Any

import sympy as sp

from ..domains import Need, is_evident, needs
from ..node import exact
from .purity import has_symbols
from .recipe import RESULT, Closure, Recipe, behind, is_count, is_same, reached, suspects

_EXPONENTS = {"nonzero": sp.S.NegativeOne, "nonnegative": sp.S.Half}  # of a power that has each need


def lacks_a_need(recipe: Recipe) -> bool:
    value, first = recipe.value, suspects(recipe)
    if any(one.known and is_same(one.value, value) for one in first):
        return False
    outlines = [one for one in reached(first, _further) if _is_outline(one)]
    wanted = [(need, outline) for outline in outlines for need in needs(exact(outline.value))]
    shown = needs(exact(sp.sympify(value))) if wanted else frozenset()
    unexplained = shown - {need for need, _ in wanted}
    wanted = [(need, one) for need, one in wanted if not (one in first and _is_intact(one, value, need, shown))]
    return not all(_is_shown(need, outline, shown, unexplained) for need, outline in wanted if not is_evident(need))


def _is_intact(outline: Recipe, value: Any, need: Need, shown: frozenset[Need]) -> bool:
    """In a + b/D, with one stand-in D, the value tells what 1/D was, and so what it needs. Likewise √D and log D."""
    if not all(isinstance(one, sp.Expr) and one.is_commutative for one in (outline.value, value)):
        return False
    own = [one.value for one in _stand_ins(outline)]
    if len(own) != 1 or need[1:] != (own[0],):
        return False
    rest, term = exact(outline.value).as_independent(own[0], as_Add=True)
    factor, core = term.as_independent(own[0], as_Add=False)
    if core not in (1 / own[0], sp.sqrt(own[0]), sp.log(own[0])):
        return False
    real = sp.factor_terms(exact(value) - rest) / sp.factor_terms(factor)
    inverse = 1 / real if core == 1 / own[0] else real  # 1/(1/x) is x
    return all(is_evident(one) or one in shown for one in needs(real) | needs(inverse))


def _is_outline(recipe: Recipe) -> bool:
    return not recipe.known and recipe.function is not None and isinstance(recipe.value, sp.Expr | sp.MatrixBase)


def _stand_ins(outline: Recipe) -> Iterator[Recipe]:
    parts = reached([outline], lambda one: one.parts if _is_outline(one) else ())
    return (part for part in parts if not (part.known or _is_outline(part) or is_count(part)))


def _further(recipe: Recipe) -> Iterable[Recipe]:
    if _is_outline(recipe):
        return _stand_ins(recipe)
    is_result = isinstance(recipe.value, sp.Dummy) and recipe.value.name == RESULT
    if is_result and recipe.parts and recipe.parts[0].known:  # the first part is what was called
        # What SymPy is asked to compute is taken as it comes, but not what a function that it is given returns.
        return [part for part in recipe.parts if type(part.value) in (FunctionType, Closure)]
    if recipe.value is None or (recipe.known and isinstance(recipe.value, sp.Basic | sp.MatrixBase)):
        return ()
    return suspects(recipe)


def _is_shown(need: Need, outline: Recipe, shown: frozenset[Need], unexplained: frozenset[Need]) -> bool:
    word, subject = need[:2]
    if not any(part.has(sp.Dummy) for part in need[1:]):
        return need in shown
    if word not in _EXPONENTS:
        return True
    stand_ins = [one for one in _stand_ins(outline) if isinstance(one.value, sp.Dummy) and subject.has(one.value)]
    sources = list(behind(*stand_ins))
    options = dict.fromkeys(sp.sympify(one.value) for one in sources if one.known and has_symbols(one.value))
    is_choice = len(stand_ins) == 1 and not any(one.parts for one in sources if not one.known)
    if is_choice and all(isinstance(option, sp.Expr) and not option.is_Matrix for option in options):
        cases = (subject.xreplace({stand_ins[0].value: exact(option)}) for option in options)
        return all(is_evident(own) or own in shown for case in cases for own in _needs_of(case, word))
    return not options or any(other[0] in (word, "value") for other in unexplained)


def _needs_of(subject: Any, word: str) -> frozenset[Need]:
    return needs(sp.Pow(subject, _EXPONENTS[word], evaluate=False)) - needs(subject)
