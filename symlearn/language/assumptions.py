"""SymPy's assumptions as conditions."""

from collections.abc import Callable, Mapping

from sympy.core.assumptions import StdFactKB
from sympy.core.facts import InconsistentAssumptions

from ..kernel.binding import apply
from ..kernel.build import all_of, eq, forall
from ..kernel.terms import INT, Term, node
from .errors import Unsupported

# The stronger come first: one that follows from those before it is left out.
CONDITIONS: dict[str, Callable[[Term], Term]] = {
    "zero": lambda x: eq(x, 0),
    "positive": lambda x: node("ge", x, 1) if x.sort == INT else node("gt", x, 0),
    "negative": lambda x: node("le", x, -1) if x.sort == INT else node("lt", x, 0),
    "nonnegative": lambda x: node("ge", x, 0),
    "nonpositive": lambda x: node("le", x, 0),
    "even": lambda x: eq(x, 2 * node("floor", x / 2)),
    "odd": lambda x: eq(x, 2 * node("floor", x / 2) + 1),
    "integer": lambda x: eq(node("floor", x), x),
    "noninteger": lambda x: node("ne", node("floor", x), x),
    "nonzero": lambda x: node("ne", x, 0),
}


def facts(variable: Term, assumptions: Mapping[str, bool]) -> list[Term]:
    """The assumptions as conditions on the variable, or on each of its values if it is a function."""
    values = variable.sort
    while values.kind == "function":
        values = values.parts[1]
    names = _expressed(str(variable), assumptions, "integer" if values == INT else "real")
    return [_everywhere(variable, names)] if names else []


def _everywhere(value: Term, names: list[str]) -> Term:
    if value.sort.kind != "function":
        return all_of(CONDITIONS[name](value) for name in names)
    takes = value.sort.parts[0]
    return forall(takes, lambda x: _everywhere(apply(value, x), names), "i" if takes == INT else "x")


def _expressed(symbol: str, assumptions: Mapping[str, bool], base: str) -> list[str]:
    """The fewest names in CONDITIONS that, with the base, say all that the assumptions do."""
    not_real = Unsupported(f"{symbol} is not declared real, and everything in symlearn is: declare it real=True")
    if assumptions.get("complex") and not assumptions.get("real"):
        raise not_real
    try:
        wanted = StdFactKB({**assumptions})
        wanted.deduce_all_facts({base: True})
    except InconsistentAssumptions:
        raise not_real from None
    known, names = StdFactKB({base: True}), []
    for name in CONDITIONS:
        if wanted.get(name) and not known.get(name):
            known.deduce_all_facts({name: True})
            names.append(name)
    if missing := sorted(f"{name}={truth}" for name, truth in wanted.items() if known.get(name) != truth):
        raise Unsupported(
            f"the assumption {', '.join(missing)} on {symbol} cannot be expressed: remove it, and state what you "
            "need in `given`"
        )
    return names
