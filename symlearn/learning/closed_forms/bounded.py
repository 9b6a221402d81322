"""SymPy within a limit on its work. It has none of its own, so its calls are counted in another process."""

import itertools
import os
import pickle
import sys
from collections.abc import Callable
from typing import Any, TypeVar

from ...isolation import Died, Stopped, Worker
from ...kernel.errors import SymlearnError

MAX_EVENTS = 3_000_000  # calls and returns: a few seconds' worth
T = TypeVar("T")

_is_worker = False


def within_limit(compute: Callable[..., T], *arguments: object, events: int = MAX_EVENTS) -> T | None:
    """None if it takes more, or finds nothing. Within another such call, only the outer limit counts."""
    if _is_worker:
        return _answer(compute, arguments)
    try:
        request = pickle.dumps((compute, arguments, events))
    except (pickle.PicklingError, AttributeError):  # a class of the user's own, of which SymPy knows nothing
        return None
    worker = Worker()  # a new one, since SymPy's caches would change the count
    try:
        return worker.call(_counted, request)  # type: ignore[no-any-return]
    except Stopped as stop:
        if isinstance(stop, Died) and stop.status == 0:
            return None
        raise SymlearnError(f"SymPy failed: {stop}") from None
    finally:
        worker.stop()


def _answer(compute: Callable[..., T], arguments: tuple[object, ...]) -> T | None:
    import sympy as sp

    try:
        return compute(*arguments)
    except (NotImplementedError, sp.PolynomialError, SymlearnError):
        return None


def _counted(request: bytes) -> Any:
    global _is_worker
    _is_worker, count = True, itertools.count()
    try:
        compute, arguments, events = pickle.loads(request)
    except AttributeError:  # such a class in the user's script
        return None

    def counted(*_: Any) -> None:
        if next(count) > events:
            os._exit(0)

    sys.setprofile(counted)
    answer = _answer(compute, arguments)
    sys.setprofile(None)
    return answer
