"""What a user fixes in a simulation: values and laws, by the names of the variables."""

from collections import Counter
from typing import Any

import numpy as np

from ...kernel.statement import Statement
from ...kernel.terms import Term
from ...language.data import Distribution, Sample
from ..arrays.arithmetic import Floats, Value
from ..arrays.laws import Family, Law, marginal
from ..errors import BadValue
from ..formulas import is_drawn, value_sort
from ..inputs.laws import read_law
from ..inputs.values import by_name, entries, name_of, read_values, require_shapes
from .cases import Case


class Given:
    def __init__(self, statements: list[Statement], values: Any, laws: Any) -> None:
        pairs = [(tuple(map(name_of, _variables_of(key))), law) for key, law in entries(laws, "laws")]
        for name, count in Counter(name for names, _ in pairs for name in names).items():
            if count > 1:
                raise BadValue(f"laws= gives {name} a law {count} times: keep one")
        keyed = dict(pairs)
        self.values = by_name(values, "values")
        self.names = {*self.values, *(name for names in keyed for name in names)}
        known = {str(name): name for statement in statements for name in statement.variables}
        for name in sorted(self.names):
            if name not in known:
                names = sorted(key for key, term in known.items() if is_drawn(term) or not term.random)
                raise BadValue(f"{name} is not in the claim, whose variables are {', '.join(names) or 'none'}")
            if known[name].random == (name in self.values):
                kind, option = ("random", "laws") if known[name].random else ("not random", "values")
                raise BadValue(f"{name} is {kind}: pass it in {option}=")
            if known[name].random and not is_drawn(known[name]):
                raise BadValue(f"{name} is a random function, and takes no law")
        families = {tuple(known[name] for name in names): law for names, law in keyed.items()}
        self.laws = {family: read_law(family, law) for family, law in families.items()}

    def of(self, case: Case) -> tuple[dict[Term, Value], dict[Family, Law]]:
        """The values and laws of the variables that the case has."""
        values, laws = read_values(case.variables, self.values, Floats()), {}
        for name, value in values.items():
            if np.ndim(value) > len(name.sort.shape):
                raise BadValue(f"a simulation takes one value for {name}, not an array of shape {np.shape(value)}")
        for family, law in self.laws.items():
            if kept := [k for k, name in enumerate(family) if name in case.variables]:
                laws[tuple(family[k] for k in kept)] = marginal(law, kept)
        shapes = [
            (name, value_sort(name), column.shape[1:])
            for family, law in laws.items()
            for name, column in zip(family, law.table().columns, strict=True)
            if value_sort(name).shape
        ]
        require_shapes(shapes, values)
        return values, laws


def _variables_of(key: object) -> tuple[object, ...]:
    if isinstance(key, Distribution | Sample):
        return key.example if isinstance(key, Distribution) else key.columns
    return key if isinstance(key, tuple) else (key,)
