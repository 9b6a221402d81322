"""The pytest plugin: each `@symlearn.theorem` in a test file is a test.

Every pytest run loads this module, so it imports nothing of symlearn until there is a theorem to test.
"""

from __future__ import annotations

import argparse
import inspect
import os
import sys
import types
from collections.abc import Callable
from typing import Any

import pytest

SEED = "SYMLEARN_SEED"  # the assertions read it


def _seed(text: str) -> int:
    if not (text.isascii() and text.isdigit()):
        raise argparse.ArgumentTypeError(f"a seed is a whole number from 0, not {text!r}")
    return int(text)


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("symlearn")
    group.addoption("--symlearn-seed", type=_seed, metavar="N", help=f"seed of sampled data (default: ${SEED}, or 0)")
    group.addoption("--symlearn-simulate", action="store_true", help="check proved theorems against sampled data too")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "theorem: a symlearn theorem, which passes if it is proved")
    if (seed := config.getoption("symlearn_seed")) is not None:
        patch = pytest.MonkeyPatch()
        patch.setenv(SEED, str(seed))
        config.add_cleanup(patch.undo)


def pytest_report_header() -> list[str]:
    return [f"symlearn seed: {os.environ[SEED]}"] if SEED in os.environ else []


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makeitem(collector: pytest.Module | pytest.Class, name: str, obj: object) -> Theorem | None:
    """A file's own theorems, and those that it imports under a test's name."""
    result_type = getattr(sys.modules.get("symlearn.checking.theorem"), "Result", None)
    if result_type is None or not issubclass(type(obj), result_type) or name.startswith("_"):
        return None
    result: Any = obj
    if result.module != collector.module.__name__ and not collector.funcnamefilter(name):
        return None
    from .checking.inner import body_of

    body = body_of(result)
    return Theorem.from_parent(collector, name=name, callobj=_stand_in(body), result=result, body=body)


def _stand_in(body: Any) -> Callable[[], None]:
    """What pytest reads marks from, and the globals for a condition that is a string. It asks for no fixtures."""
    real = inspect.unwrap(body)
    place = {"co_filename": real.__code__.co_filename, "co_firstlineno": real.__code__.co_firstlineno}
    function = types.FunctionType((lambda: None).__code__.replace(**place), real.__globals__, body.__name__)
    vars(function)["pytestmark"] = [*getattr(body, "pytestmark", ()), pytest.mark.theorem.mark]
    return function


class Theorem(pytest.Function):
    """A Function, since only those get fixtures: autouse ones, and those of `usefixtures`."""

    def __init__(self, *, result: Any, body: Any, **options: Any) -> None:
        super().__init__(**options)
        self.result, self.body = result, body

    def runtest(self) -> None:
        from .testing.theorems import failure, is_trusted

        if is_trusted(self.result):
            pytest.skip(f"{self.result.name} is taken on trust, and no counterexample was found")
        if message := failure(self.result, simulate=self.config.getoption("symlearn_simulate")):
            pytest.fail(message, pytrace=False)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        """An error in the theorem's own code shows that code's frames alone."""
        option = self.config.getoption
        if option("fulltrace") or excinfo.errisinstance(pytest.fail.Exception):
            return super().repr_failure(excinfo)
        source = inspect.unwrap(self.body).__code__.co_filename
        excinfo.traceback = excinfo.traceback.filter(lambda entry: str(entry.path) == source) or excinfo.traceback
        style = "long" if option("tbstyle") == "auto" else option("tbstyle")
        return excinfo.getrepr(style=style, showlocals=option("showlocals"), tbfilter=False)

    def reportinfo(self) -> tuple[os.PathLike[str] | str, int, str]:
        code = inspect.unwrap(self.body).__code__
        return code.co_filename, code.co_firstlineno - 1, f"theorem {self.result.name}"
