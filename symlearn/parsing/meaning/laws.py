r"""X \sim N(μ, σ²) and the other named laws, where their conventions are not in doubt."""

from __future__ import annotations

import re
from itertools import combinations
from typing import NamedTuple

from ...kernel.binding import bind
from ...kernel.build import all_of, eq
from ...kernel.polynomials import normal_form
from ...kernel.terms import REAL, Term, node
from ...render.text import text
from ...theories import laws
from ..errors import Unreadable
from ..syntax.tree import Node, free_keys, key, number, symbol, tree, unbracketed
from ..syntax.writing import written
from .reading import Reading

_NAMES = {
    "normal": r"N|Normal|Gaussian",
    "uniform": r"U|Unif|Uniform",
    "exponential": r"Exp|Expo|Exponential",
    "poisson": r"Poi|Pois|Poisson",
    "bernoulli": r"Ber|Bern|Bernoulli",
    "rademacher": r"Rad|Rademacher",
}
_COUNTS = {"normal": 2, "uniform": 2, "rademacher": 0}
_SIZES = frozenset("nmkdNMKT")
_COUNT = rf"\d*[{''.join(sorted(_SIZES))}]([+-]\d+)?"  # such as n or 2n - 1


class Written(NamedTuple):
    name: str
    parameters: tuple[Node, ...]

    @property
    def caveat(self) -> str:
        """What books differ on, if the way in which it is written does not settle that."""
        last = self.parameters[-1] if self.parameters else number(1)
        if self.name == "normal" and not _is_variance(last):
            return f"{written(last)} may be a variance, a standard deviation or a matrix; write it as a square"
        if self.name == "exponential" and last != number(1) and key(last).rstrip("_") != "\\lambda":
            return f"{written(last)} may be the rate or the mean; call the rate \\lambda"
        if self.name == "uniform" and re.fullmatch(_COUNT, written(last).replace(" ", "")):
            return "it may be uniform on an interval or on its integers"
        return ""

    @property
    def is_usual_rate(self) -> bool:
        """λ is the rate in most books, but the mean in some."""
        return self.name == "exponential" and self.parameters != (number(1),)


def _is_variance(spread: Node) -> bool:
    """1, a square, or one of those over a number such as n."""
    spread = unbracketed(spread)
    if spread.op == "fraction":
        top, bottom = spread.args
        is_square = top != number(1) or _is_variance(bottom)
        return is_square and _is_variance(top) and (key(bottom) in _SIZES or _is_variance(bottom))
    is_matrix = any(re.match(r"[A-Z]|\\[A-Z]|\\(mathbf|boldsymbol)", name) for name in free_keys(spread))
    return spread == number(1) or (spread.op == "power" and spread.args[1] == number(2) and not is_matrix)


def named_law(law: Node) -> Written | None:
    parts = law.args if law.op in ("call", "product") and len(law.args) == 2 else (law,)
    word = re.sub(r"\\math\w+\{(\w+)\}", r"\1", key(parts[0]))
    name = next((name for name, spelling in _NAMES.items() if re.fullmatch(spelling, word)), None)
    bracket = parts[-1] if parts[1:] else tree("bracket", text="()")
    if name == "uniform" and bracket.op == "bracket" and bracket.text == "()" and bracket.args:
        bracket = bracket.args[0]
    is_plain = bracket.op == "bracket" and re.fullmatch(r"[(\[],?[)\]]", bracket.text)
    return Written(name, bracket.args) if name and is_plain and len(bracket.args) == _COUNTS.get(name, 1) else None


def has_law(r: Reading, subject: Node, law: Node) -> Term:
    found = named_law(law)
    if found is None or found.caveat:
        raise Unreadable(f"the law {written(law)} is not read" + (f": {found.caveat}" if found else ""))
    x, *parameters = map(r.term, (subject, *found.parameters))
    if not (x.sort == REAL and x.random and all(part.sort.scalar and not part.random for part in parameters)):
        raise Unreadable("a named law is read only of a random real number, and with fixed numbers for its parameters")
    return _stated(x, laws.Named(found.name, tuple(parameters)))


def _stated(x: Term, named: laws.Named) -> Term:
    return all_of([*(part for part in named.law.conditions if part.free), laws.has_law(x, named)])


def has_values(r: Reading, said: Node) -> Term:
    """X takes each of some values with its probability."""
    x, *listed = (r.scalar(part, "a value or a probability") for part in said.args)
    if not x.random or any(part.random for part in listed):
        raise Unreadable("a list of values is read only if they and their probabilities are fixed numbers")
    for one, other in combinations(listed[::2], 2):
        if normal_form(one - other).free:
            r.trace.usual[r.closed(node("ne", one, other))] = f"{text(one)} and {text(other)} differ"
    return all_of(eq(node("prob", eq(x, value)), p) for value, p in zip(listed[::2], listed[1::2], strict=True))


def has_density(r: Reading, said: Node) -> Term:
    variable, name = said.args
    x, slot = r.term(variable), symbol("point of a density")
    if x.sort != REAL or not x.random:
        raise Unreadable("a density is read only of a random real number")
    t = r.fresh(slot, REAL)
    with r.binding({slot: t}):
        density = r.scalar(tree("call", name, tree("bracket", slot, text="()"), text="function"), "a density")
    r.caveat(f"{written(name)} is the density on all the reals", default=True)
    return _stated(x, laws.Named("density", (bind(t, density, "x"),)))
