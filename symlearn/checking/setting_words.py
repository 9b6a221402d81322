"""The values and laws of a sampled comparison, in words."""

import numpy as np

from ..kernel.build import ZERO
from ..kernel.terms import Term
from ..language.roles import GROUP
from ..render.text import text
from ..sampling.arrays.arithmetic import Value
from ..sampling.arrays.functions import Cycle, Lookup, Members, Written
from ..sampling.arrays.laws import Law, Space, Table
from ..sampling.arrays.scalars import Closure
from ..sampling.formulas import is_sequence
from ..sampling.inputs.values import Data, Foreign
from ..sampling.settings.cases import FAR, Case
from ..sampling.settings.choosers import Extreme, Fitted
from ..sampling.settings.setting import Setting
from .instance_words import tupled

_SHOWN = 12  # entries of an array or outcomes of a law


def describe(setting: Setting, case: Case) -> str:
    labels = [part for whole in (case.written, *case.stated) for part in whole.subterms() if part.op == "named"]
    aliases = {part.args[0]: part for part in reversed(labels) if part.data[0] != GROUP and not part.loose}

    def name(variable: Term) -> str:
        return text(aliases.get(variable, variable))

    space = setting.space
    parts = [f"{name(x)} = {_value(setting.values[x])}" for x in sorted(setting.values, key=str)]
    groups: dict[int, list[Term]] = {}
    for x, place in space.places.items():
        groups.setdefault(place.group, []).append(x)
    subjects: dict[str, list[str]] = {}
    for group, names in groups.items():
        subject = tupled([name(x) + "[i]" * is_sequence(x) for x in names])
        subjects.setdefault(_laws(space, group, names), []).append(subject)
    parts += [f"{' and '.join(alike)} ~ {law}" for law, alike in subjects.items()]
    parts += [f"{name(x)} is {_rule(chooser)}" for x, chooser in space.chosen.items()]
    return ("; ".join(parts) or "no variables") + f"; the limit is read at {FAR}" * case.asymptotic


def _rule(chooser: Extreme | Fitted) -> str:
    if isinstance(chooser, Fitted):
        return "the minimiser in each outcome"
    aim, sign = chooser.aim
    words = f"picked to make {text(aim)} {'least' if sign > 0 else 'greatest'}"
    if aim == ZERO:
        words = "picked by a scramble of the draws" if chooser.data else "one fixed member of its class"
    return "a minimiser, " * bool(chooser.contest) + words


def _laws(space: Space, group: int, names: list[Term]) -> str:
    places = [space.places[name] for name in names]
    laws = [space.law((group, None))] if group in space.copied else space.laws[places[0].family]
    described = ", then ".join(_law(law, [place.column for place in places]) for law in laws)
    if group in space.copied:
        return f"{described}, one draw for all i" + (", reflected at even i" if space.mirrored else "")
    return f"{described}, in turn" if len(laws) > 1 else described


def _law(law: Law, columns: list[int]) -> str:
    if law.name or not isinstance(law, Table):
        return law.name
    if len(law.weights) > _SHOWN:
        return f"a law on {len(law.weights):,} points"
    outcomes = (tupled([_value(law.columns[k][row]) for k in columns]) for row in range(len(law.weights)))
    return "{" + ", ".join(f"{x}: {p:.3g}" for x, p in zip(outcomes, law.weights, strict=True)) + "}"


def _value(value: Value) -> str:
    if isinstance(value, Cycle):
        return f"({', '.join(map(_value, value.terms))}, repeating)"
    if isinstance(value, Members):
        return "{" + "; ".join(map(_value, value.members)) + "}"
    if isinstance(value, Lookup) and len(value.points) > _SHOWN:
        return f"a table of {len(value.points):,} values"
    if isinstance(value, Lookup):
        changed = (f"{_value(x)} ↦ {_value(y)}" for x, y in zip(value.points, value.values, strict=True))
        return f"({', '.join(changed)}, otherwise {_value(value.elsewhere)})"
    if isinstance(value, Written | Closure):
        return f"({text(value.function)})"
    if isinstance(value, Data | Foreign):
        return "as given"
    if isinstance(value, tuple):
        return tupled([_value(part) for part in value])
    if callable(value):
        return f"({value})"
    if np.size(value) > 2 * _SHOWN + 1:
        return "a {}×{} matrix".format(*np.shape(value))
    if np.ndim(value) == 2 and np.shape(value)[1] == 1:
        return _value(value[:, 0])
    return f"[{', '.join(map(_value, value))}]" if np.ndim(value) else f"{value + 0.0:.6g}"
