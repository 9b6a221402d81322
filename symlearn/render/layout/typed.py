"""Summands and factors in the order that the author typed.

The order is only advice on how to permute what a term has, so no advice can change what a formula says.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache

from ...kernel.build import flattened
from ...kernel.terms import Term
from ...records import Operands

_Key = tuple[Hashable, Fraction]  # what an operand is, and its coefficient or the size of its exponent
_Keys = list[_Key | None]


@lru_cache(maxsize=4096)
def _look(term: Term) -> Hashable:
    """The term without its sorts, which may differ between a bound letter and the same letter alone."""
    data = term.data[0] if term.op in ("var", "bound") else term.data if term.op == "num" else None
    if term.op == "named" and (term.args[0].op == "var" or term.data[:1] == ("group",)):
        return _look(term.args[0])
    return hash((term.op, str(data), *map(_look, term.args)))


@lru_cache(maxsize=4096)
def _summand(term: Term) -> _Key:
    factors = list(flattened(term, "mul", "scale", "matmul"))
    coefficient = math.prod((factor.data for factor in factors if factor.op == "num"), start=Fraction(1))
    return tuple(_look(factor) for factor in factors if factor.op != "num"), coefficient


@lru_cache(maxsize=4096)
def _factor(term: Term) -> _Key:
    if term.op == "pow" and term.args[1].op == "num":
        return _look(term.args[0]), abs(term.args[1].data)
    return _look(term), Fraction(1)


def _commutes(term: Term) -> bool:
    """Whether it is a factor whose place is the author's to choose. Numbers come first."""
    return term.sort.scalar and term.op != "num" and not (term.op == "pow" and all(x.op == "num" for x in term.args))


class Typed:
    """What is known of the author's order. Where the same operands were typed twice, the earlier counts."""

    def __init__(self, *sources: Iterable[Operands]) -> None:
        self._sources = sources

    def preferring(self, source: Iterable[Operands]) -> "Typed":
        return Typed(source, *self._sources)

    @cached_property
    def _keys(self) -> dict[str, list[_Keys]]:
        found: dict[str, list[_Keys]] = defaultdict(list)
        for op, terms in dict.fromkeys(operands for source in self._sources for operands in source):
            key = _summand if op == "add" else _factor
            kept = [term for term in terms if term is None or op != "mul" or _commutes(term)]
            found[op].append([None if term is None else key(term) for term in kept])
        return found

    def summands(self, parts: Sequence[Term]) -> list[Term] | None:
        """None if no such sum was typed. It starts with a minus sign only if the author's did."""
        if (found := self._arranged("add", parts, _summand)) is None:
            return None
        ordered, typed = found
        if typed[0] is None or typed[0][1] > 0 or typed[0][0] != _summand(ordered[0])[0]:
            lead = next((place for place, part in enumerate(ordered) if _summand(part)[1] >= 0), 0)
            ordered.insert(0, ordered.pop(lead))
        return ordered

    def factors(self, parts: Sequence[Term]) -> list[Term] | None:
        """None if no such product was typed. Matrices keep their order."""
        free = [part for part in parts if _commutes(part)]
        if len(free) < 2 or (found := self._arranged("mul", free, _factor)) is None:
            return None
        fixed = [part for part in parts if not _commutes(part)]
        return [*(part for part in fixed if part.sort.scalar), *found[0], *(x for x in fixed if not x.sort.scalar)]

    def operands(self, term: Term) -> list[Term]:
        """Those of a conjunction, a disjunction, a maximum or a minimum."""
        parts = list(flattened(term, term.op))
        return found[0] if (found := self._arranged(term.op, parts, _factor)) else parts

    def has(self, total: Term, sign: int = 1) -> bool:
        """Whether this very sum was typed, or with the sign −1, its negative."""
        keys = {(core, sign * coefficient) for core, coefficient in map(_summand, flattened(total, "add"))}
        return any(set(typed) == keys for typed in self._keys["add"])

    def _arranged(self, op: str, parts: Sequence[Term], key: Callable[[Term], _Key]) -> tuple[list[Term], _Keys] | None:
        if len(parts) < 2 or not self._keys[op]:
            return None
        keys = [key(part) for part in parts]
        if (typed := _closest(keys, self._keys[op])) is None:
            return None
        cores = [each and each[0] for each in typed]

        def place(k: int) -> int:
            if keys[k] in typed:
                return typed.index(keys[k])
            return cores.index(keys[k][0] if keys[k][0] in cores else None)

        return [parts[k] for k in sorted(range(len(parts)), key=place)], typed


def _closest(keys: list[_Key], candidates: list[_Keys]) -> _Keys | None:
    """The same operands; else those up to their numbers; else with a gap for some of them, or with more besides."""
    cores, signs = {core for core, _ in keys}, {core: size > 0 for core, size in keys}

    def distance(typed: _Keys) -> int:
        known = {each[0] for each in typed if each}
        if len({(size > 0) == signs[core] for core, size in filter(None, typed) if core in signs}) > 1:
            return 4  # 1 − 2y says nothing of y + 1
        if known == cores:
            return set(typed) != set(keys)
        return 2 if None in typed and known and known < cores else 3 if known > cores else 4

    related = (typed for typed in candidates if any(each and each[0] in cores for each in typed))
    best = min(related, key=distance, default=None)
    return best if best and distance(best) < 4 else None
