"""The arguments of a public function, as they were written."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from sympy.logic.boolalg import BooleanAtom

from ...kernel.terms import Term
from ..domains import unheld
from ..errors import Collapsed
from ..kinds import Expression, kind_of
from ..node import Node, expression, text
from .calls import returned
from .frames import passed_to
from .purity import is_formula, is_number
from .rebuilding import rebuilt
from .recipe import Caveat, Recipe, as_list, as_tuple, confirmed, unknown
from .replay import Replay
from .scope import Progress
from .sources import may_cancel

if TYPE_CHECKING:
    from ..forward import Forward


class Spoiled(Node):
    """An expression that is known not to be what was written. It has no term, so the verdict is `unknown`."""

    def __new__(cls, expr: object, why: object) -> Any:
        return cls.build(kind_of(expression(expr)), expression(expr), text(why))

    def to_term(self, forward: Forward) -> Term:
        if forward.is_numerical and self.args[1].name == Caveat.ROUNDED.value:
            return forward.term(self.args[0])
        raise Collapsed(self.args[1].name)


_reads_source = ContextVar("reads_source", default=True)


@contextlib.contextmanager
def as_sympy_leaves_it() -> Iterator[None]:
    """Within the block, `as_written` reads no source."""
    token = _reads_source.set(False)
    try:
        yield
    finally:
        _reads_source.reset(token)


class Arguments(list[Any]):
    recipes: Sequence[Recipe] = ()  # of those whose source was read


def as_written(**arguments: Any) -> Arguments:
    """These parameters of the calling function, rebuilt from the source of the call to it where that can be had."""
    values = {name: list(value) if isinstance(value, Iterator) else value for name, value in arguments.items()}
    wanted = [
        name for name, value in values.items() if _reads_source.get() and _is_worth_reading(value, name == "given")
    ]
    try:
        recipes = passed_to(sys._getframe(1), Progress(), wanted) if wanted else {}
    except RecursionError:
        recipes = dict.fromkeys(wanted, unknown(caveat=Caveat.DEEP)) if may_cancel(sys._getframe(2).f_code) else {}
    found = Arguments(
        _rebuilt(confirmed(recipes[name], value)) if name in wanted and name in recipes else value
        for name, value in values.items()
    )
    found.recipes = [recipes[name] for name in wanted if name in recipes]
    return found


def evaluated(value: Any) -> Any:
    """What `as_written` gave, for SymPy to compute with: exact, with nothing held."""
    if isinstance(value, Spoiled):
        raise Collapsed(value.args[1].name)
    return unheld(value) if is_formula(value) else value


def result_as_written(function: object, arguments: Sequence[Expression], result: object) -> tuple[Any, list[float]]:
    """What a Python function returned for these symbols, rebuilt from its source, and the numbers that it mentions."""
    scope = Replay(None, [], {})
    with contextlib.suppress(RecursionError):
        result = _rebuilt(confirmed(returned(scope, function, list(map(Recipe, arguments)), {}), result))
    return result, list(scope.progress.numbers)


def _is_worth_reading(value: Any, is_hypothesis: bool) -> bool:
    if type(value) in (list, tuple):
        return any(_is_worth_reading(part, is_hypothesis) for part in value)
    if isinstance(value, BooleanAtom):
        return is_hypothesis  # a whole claim that SymPy has decided is `unknown`
    return (is_formula(value) or is_number(value)) and not isinstance(value, bool)


def _rebuilt(recipe: Recipe) -> Any:
    if recipe.function is as_list or recipe.function is as_tuple:
        return recipe.function(*map(_rebuilt, recipe.parts))
    if not _is_worth_reading(recipe.value, True) or not (recipe.function or recipe.parts or recipe.origin):
        return recipe.value
    try:
        return rebuilt(recipe)
    except Collapsed as error:
        return Spoiled(recipe.value, str(error))
    except RecursionError:
        with contextlib.suppress(RecursionError):
            return Spoiled(recipe.value, Caveat.DEEP.value)
        return recipe.value  # the translator says that it is too deep
