"""What a lecturer writes between the theorems of a course file. None of it changes what a theorem states."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import sympy as sp

from ..checking import registry
from ..checking.theorem import Result
from ..language.errors import InvalidExpression

_KEPT = "__symlearn_passages__"  # in the globals of the file


@dataclass(frozen=True)
class Passage:
    kind: str  # chapter, setting, definition or remark
    title: str = ""
    text: str = ""  # prose, in paragraphs
    about: tuple[object, ...] = ()  # the letters and hypotheses of a setting
    place: str = ""  # the file and line


def chapter(title: str, introduction: str = "") -> None:
    """Begin a chapter of the notes. It has the theorems that the file defines from here on.

    This, `setting`, `definition` and `remark` go at the top level of a course file, between its theorems. They change
    the notes, and never what is proved.
    """
    _add("chapter", title, introduction)


def setting(*about: object, text: str = "") -> None:
    """Print a box that introduces these symbols, objects such as `R(h)`, and hypotheses, with the words `text`.

    It holds up to the next setting or chapter. It gives no theorem a hypothesis: pass the same list as `given=`. It
    prints only hypotheses that one of its theorems has, and warns of any other.

    - A theorem that has all that the setting says of its letters is headed "in Setting 1A", and states only its further
      letters and hypotheses.
    - One that lacks a hypothesis is headed "in the notation of Setting 1A", and states all its hypotheses.
    - One that declares a letter otherwise, such as t ≥ 0 for t > 0, states that letter afresh.
    - One that is shown alone, by name or in a fragment, states everything.
    """
    _add("setting", "", text, tuple(_expressions(about)))


def definition(text: str, *, title: str = "") -> None:
    """Put a numbered definition in words before the next theorem. A notion that is made with `define` needs none."""
    _add("definition", title, text)


def remark(text: str, *, title: str = "") -> None:
    """Put a remark after the last theorem."""
    _add("remark", title, text)


def _expressions(items: Iterable[object]) -> Iterator[object]:
    for item in items:
        if isinstance(item, list | tuple):
            yield from _expressions(item)
        elif isinstance(item, sp.Basic | sp.MatrixBase | sp.FunctionClass):
            yield from [item] * (item is not sp.true)  # such as t > 0, which a positive t brings with it
        else:
            advice = "; words go in text=" * isinstance(item, str)
            raise InvalidExpression(f"a setting takes symbols, objects and conditions, not {item!r}{advice}")


def _add(kind: str, title: str, text: str, about: tuple[object, ...] = ()) -> None:
    if strangers := [words for words in (title, text) if not isinstance(words, str)]:
        raise InvalidExpression(f"the words of a {kind} are a string, not {strangers[0]!r}")
    if kind != "setting" and not (title if kind == "chapter" else text).strip():
        raise InvalidExpression(f"a {kind} needs {'a title' if kind == 'chapter' else 'some text'}")
    caller = sys._getframe(2)
    if caller.f_code.co_name != "<module>":
        raise InvalidExpression(f"call {kind} at the top level of the file, between the theorems")
    earlier = _defined_in(caller.f_globals.get("__name__", ""))
    place = f"{caller.f_code.co_filename}, line {caller.f_lineno}"
    passage = Passage(kind, title, inspect.cleandoc(text), about, place)
    caller.f_globals.setdefault(_KEPT, []).append((len(earlier), passage))


def _defined_in(module: str) -> list[Result]:
    return [result for result in registry.defined.values() if result.module == module]


def written_in(module: str) -> list[Result | Passage]:
    """The theorems of a module and the passages between them, in order."""
    items: list[Result | Passage] = [*_defined_in(module)]
    for count, passage in reversed(getattr(sys.modules.get(module), _KEPT, [])):
        items.insert(count, passage)
    return items
