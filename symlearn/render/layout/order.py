"""The order of factors and of summands. SymPy's is alphabetical, and a blackboard's is not."""

from collections import Counter
from itertools import permutations

from ...kernel.build import ONE, flattened
from ...kernel.terms import INT, REAL, Term
from ...theories.functions import HALF
from ..boxes import stem
from .names import symbol

LARGE: tuple[str, ...] = ("sum", "product", "series", "integral", "infinite_integral", "limit", "inf", "sup")
LARGE += ("derivative", "gradient", "set_sum", "argmin", "argmax")
_LATE = {"exp": 3, "indicator": 4, "expect": 4, "cond": 4, "prob": 4, "log": 5}
_COEFFICIENTS = ("α", "β", "γ", "η", "λ", "σ")


def _base(factor: Term) -> Term:
    return factor.args[0] if factor.op == "pow" and factor.args[1].op == "num" else factor


def _letter(term: Term) -> str:
    return stem(symbol(term.data[0])) if term.op == "var" else ""


def rank(factor: Term) -> int:
    """Numbers come first, then constants, and last what would take in the factors after it."""
    base = _base(factor)
    if factor.op == "num":
        return 0
    if base.op in ("var", "pi") and not base.random and (base is factor or abs(factor.args[1].data) * 2 != 1):
        return 1
    return 6 if factor.op in LARGE else 3 if base.op == "norm" else _LATE.get(factor.op, 2)


def _place(factor: Term) -> tuple[int, bool, bool, bool]:
    base = _base(factor)
    if rank(factor) != 1 or base.op == "pi":
        return rank(factor), False, False, False
    return 1, _letter(base) not in _COEFFICIENTS, base.sort != INT, not _letter(base).isascii()


def in_order(parts: list[Term]) -> list[Term]:
    """Among constants: coefficients such as λ and σ, then sizes, then Latin letters, then Greek ones, as in 2nε²."""
    ordered = sorted(parts, key=_place)
    for weight in filter(_is_weight, parts):  # (1 − t)v, as in a convex combination, but p(1 − p)
        own = [part for part in ordered if part.op == "num" or (rank(part) == 1 and not _is_weighed(part, weight))]
        ordered.remove(weight)
        ordered.insert(max((ordered.index(part) + 1 for part in own), default=0), weight)
    return ordered


def _is_weight(factor: Term) -> bool:
    if factor.op != "add" or len(factor.free) != 1 or ONE not in factor.args:
        return False
    return any(factor in (1 - x, -x + 1) for x in factor.free if x.sort == REAL and not x.random)


def _is_weighed(factor: Term, weight: Term) -> bool:
    return (
        factor.op == "var"
        and factor.sort == REAL
        and factor not in weight.free
        and _letter(factor) not in _COEFFICIENTS
    )


def deviation(term: Term) -> Term:
    """X − c, for the c − X between absolute-value bars that SymPy may have made of it."""
    parts = term.args if term.op == "add" and len(term.args) == 2 else ()
    for constant, other in permutations(parts, 2):
        signed = other.op == "mul" and other.args[0].op == "num" and other.args[0].data < 0
        if signed and other.random and constant.op == "expect":
            return other.with_args(-other.args[0], *other.args[1:]) - constant
    return term


def _is_addendum(summand: Term, others: list[Term]) -> bool:
    """Whether it is an offset or a penalty, as in w·x + b, XᵀX + λI, ‖Xw − y‖² + λ‖w‖² and L(h) + √(…)."""
    parts = list(flattened(summand, "mul", "scale"))
    if any(other.op == "apply" for other in others):
        return summand.op == "var" or any(part.op == "pow" and part.args[1] == HALF for part in parts)
    if len(parts) > 1:
        weighted = any(_letter(part) == "λ" for part in parts)
        return parts[-1].op == "identity" or (weighted and any(_base(part).op in ("norm", "dot") for part in parts))
    return summand.op == "var" and any(other.op in ("dot", "matmul") for other in others)


def _ends(group: Term) -> tuple[Term, Term] | None:
    """a and b, for a named group a − b."""
    parts = list(flattened(group.args[0], "add")) if group.op == "named" and group.data[:1] == ("group",) else []
    for first, second in (parts, parts[::-1]) if len(parts) == 2 else ():
        if second.op in ("mul", "scale") and len(second.args) == 2 and second == -second.args[1]:
            return first, second.args[1]
    return None


def _telescoped(parts: list[Term]) -> list[Term]:
    """Named differences that cancel stand as (a − b) + (b − c)."""
    ends = {part: found for part in parts if (found := _ends(part))}
    starting = {first: part for part, (first, _) in ends.items()}
    heads = starting.keys() - {last for _, last in ends.values()}
    chain: list[Term] = []
    link = heads.pop() if len(heads) == 1 else None
    while link is not None and link in starting:
        chain.append(starting.pop(link))
        link = ends[chain[-1]][1]
    if len(chain) != sum(part in ends for part in parts):
        return parts
    return [chain.pop(0) if part in ends else part for part in parts]


def _powers(summand: Term) -> Counter[str] | None:
    """The power of each variable, if the summand is a monomial."""
    found = Counter[str]()
    for factor in flattened(summand, "mul"):
        exponent = factor.args[1].data if _base(factor) is not factor else 1
        if _base(factor).op == "var" and exponent > 0 and exponent == int(exponent):
            found[_base(factor).data[0]] += int(exponent)
        elif factor.op != "num":
            return None
    return found


def _polynomial(parts: list[Term]) -> list[Term]:
    """By falling degree, as in a² + 2ab + b², but by rising degree in a series such as 1 + x + x²/2."""
    powers = {part: _powers(part) or Counter[str]() for part in parts}
    names = sorted(set().union(*powers.values()))
    if len(parts) == 2 and not all(powers.values()):
        return parts
    series = len(parts) > 2 and any(f.op == "num" and f.sort != INT for part in parts for f in flattened(part, "mul"))
    sign = 1 if series else -1
    return sorted(parts, key=lambda part: (sign * powers[part].total(), [-powers[part][name] for name in names]))


def summands(term: Term) -> list[Term]:
    parts = list(flattened(term, "add"))
    constants = [part for part in parts if part.op == "num" and part.data != 0]
    if len(constants) < len(parts) and all(_powers(part) is not None for part in parts):
        parts = _polynomial(parts)
    completed = any(part.op == "pow" and part.args[0].op == "add" for part in parts)  # (x − 2)² + 1, but 1 + x
    if term.sort == INT or completed or [constant.data for constant in constants] != [1]:
        parts.sort(key=lambda part: part in constants)
    main = [part for part in parts if part.op in ("dot", "matmul") or (part.op == "apply" and _is_risk(part.args[0]))]
    return sorted(_telescoped(parts), key=lambda part: _is_addendum(part, main[:1]))


def _is_risk(head: Term) -> bool:
    return head.op == "named" and head.data in (("risk",), ("empirical_risk",))
