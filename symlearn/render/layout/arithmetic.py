"""Sums, products, quotients, powers and roots, as a textbook sets them."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import groupby, pairwise

from ...kernel.binding import apply, transform
from ...kernel.build import flattened, times
from ...kernel.terms import INT, Term, num
from ..boxes import (
    TIMES,
    Box,
    Brace,
    Fence,
    Glyph,
    Level,
    Marked,
    Row,
    Stack,
    at_least,
    call,
    descendants,
    edge,
    height,
    level,
    listed,
    number,
    parens,
    row,
    superscript,
)
from ..characters import FUNCTION_NAMES
from ..widths import width
from .context import Printer, Rule
from .order import LARGE, in_order, rank, summands

_HALF = Fraction(1, 2)
_MOST_DECIMALS = 8
_SHORT_EXPONENT = 7  # glyphs; a longer one is set as exp(...)
_LONG_FACTOR = 18  # em
_PLUS, _MINUS = Glyph("+", "binary"), Glyph("−", "binary")
_E, _PI, _GAMMA = (Glyph(letter, "letter") for letter in "eπΓ")


def shifted(index: Term, by: int) -> Term:
    """index + by, with the numbers added up."""
    parts = list(flattened(index, "add"))
    constant = by + sum(part.data for part in parts if part.op == "num")
    rest = [part for part in parts if part.op != "num"]
    rest += [num(constant)] if constant or not rest else []
    return sum(rest[1:], rest[0])


def tidied(index: Term) -> Term:
    """k + 2 for the k + 1 + 1 that putting k + 1 for k leaves."""
    numbers = [part for part in flattened(index, "add") if part.op == "num"]
    return shifted(index, 0) if len(numbers) > 1 else index


def reindexed(function: Term, index: Term, shift: int) -> Term:
    """The function's value at index − shift, in which (i − 1) + 1 has become i."""
    moved = shifted(index, -shift)

    def fold(part: Term, *_: object) -> Term | None:
        return shifted(part, 0) if part.op == "add" and moved in part.args and not part.loose else None

    return transform(apply(function, moved), fold) if shift else apply(function, index)


@dataclass
class _Product:
    negative: bool = False
    top: list[Term] = field(default_factory=list)
    bottom: list[Term] = field(default_factory=list)
    matrices: list[Term] = field(default_factory=list)
    is_ordered: bool = False  # by the author
    after: list[Term] = field(default_factory=list)  # the factors that follow a division


def _exponent(term: Term) -> Fraction | None:
    return term.args[1].data if term.op == "pow" and term.args[1].op == "num" else None


def _decimal(value: Fraction) -> str | None:
    """For a number that was surely typed as a decimal, such as 0.0254."""
    if value.denominator % 25 or 10**_MOST_DECIMALS % value.denominator:
        return None
    whole, digits = divmod(int(value * 10**_MOST_DECIMALS), 10**_MOST_DECIMALS)
    return f"{number(whole).text}.{digits:0{_MOST_DECIMALS}}".rstrip("0")


def _split(p: Printer, factors: list[Term]) -> _Product:
    product = _Product()
    for factor in factors:
        exponent = _exponent(factor)
        if factor.op == "num":
            product.negative ^= factor.data < 0
            top, bottom = (size := abs(factor.data)).as_integer_ratio()
            if not p.plain and _decimal(size):
                top, bottom = size, 1
            elif not p.plain and top >= 1000 and bottom > 1 and _decimal(1 / size):
                top, bottom = 1, 1 / size
            product.top += [num(top)] * (top != 1)
            product.bottom += [num(bottom)] * (bottom != 1)
        elif exponent is not None and exponent < 0:
            product.bottom += flattened(factor.args[0] if exponent == -1 else factor.args[0] ** -exponent, "mul")
        else:
            (product.top if factor.sort.scalar else product.matrices).append(factor)
            product.after += [factor] * (factor.sort.scalar and any(part.op != "num" for part in product.bottom))
    return product


def _is_positive(p: Printer, term: Term) -> bool:
    if term.op in ("add", "mul") and all(_is_positive(p, part) for part in term.args):
        return True
    return term.data > 0 if term.op == "num" else term.op == "pi" or term in p.positive


def _one_root(p: Printer, factors: list[Term], ordered: bool) -> list[Term]:
    """Put back together a root that SymPy split: √2·√x/(2√n) is √(x/(2n)).

    All but one must be of positive numbers, or the joined root would have a value where the product has none.
    """
    roots = [factor for factor in factors if _exponent(factor) in (_HALF, -_HALF)]
    numeric = [root for root in roots if root.args[0].op == "num" and root.args[0].data > 0]
    symbolic = [root for root in roots if root not in numeric]
    unsigned = [root for root in symbolic if not _is_positive(p, root.args[0])]
    if p.as_written or len(roots) < 2 or not symbolic or len(unsigned) > 1:
        return factors
    radicand = math.prod((root.args[0].data ** int(2 * root.args[1].data) for root in numeric), start=Fraction(1))
    coefficient = math.prod((factor.data for factor in factors if factor.op == "num"), start=Fraction(1))
    shared = math.gcd(radicand.numerator, coefficient.denominator)
    radicand /= shared**2
    side = -1 if radicand.numerator == 1 and all(root.args[1].data < 0 for root in symbolic) else 1
    inside = [root.args[0] if root.args[1].data * side > 0 else root.args[0] ** -1 for root in symbolic]
    others = [factor for factor in factors if factor.op != "num" and factor not in roots]
    place = sum(factor in others for factor in factors[: factors.index(symbolic[-1])]) if ordered else len(others)
    others.insert(place, times([num(radicand**side), *inside]) ** (side * _HALF))
    return [num(coefficient * shared), *others]


def _cancelled(factors: list[Term]) -> list[Term]:
    """With one coefficient, where a part of one number would cancel another, as in 2x/2."""
    values = [_rational(factor) for factor in factors]
    numbers = [value for value in values if value is not None]
    top, bottom = math.prod(x.numerator for x in numbers), math.prod(x.denominator for x in numbers)
    if len(numbers) == len(factors) or not top or math.gcd(top, bottom) == 1:
        return factors
    return [num(Fraction(top, bottom)), *(x for x, value in zip(factors, values, strict=True) if value is None)]


def _rational(factor: Term) -> Fraction | None:
    if _exponent(factor) == -1 and factor.args[0].op == "num" and factor.args[0].data:
        return 1 / Fraction(factor.args[0].data)
    return factor.data if factor.op == "num" else None


def _starts_with_number(box: Box) -> bool:
    first = edge(box, 0)
    return isinstance(first, Stack) or (isinstance(first, Glyph) and first.kind == "number")


def _times(p: Printer, left: Box, right: Box) -> Glyph:
    """A dot, where the factors would otherwise read as one number or one name."""
    after_number = isinstance(left, Glyph) and left.kind == "number"
    needed = _starts_with_number(right) or left == number(0) or (after_number and edge(right, 0) == Glyph("𝟙"))
    is_call = isinstance(start := edge(left, 0), Glyph) and start.kind == "function" and level(left) == Level.FACTOR
    needed |= is_call and isinstance(bracket := edge(right, 0), Fence) and bracket.opening == "("
    return Glyph("·", "binary") if needed or p.letters_spell_a_name else TIMES


def _side_by_side(p: Printer, boxes: list[Box]) -> Box:
    if len(boxes) < 2:
        return boxes[0] if boxes else number(1)
    last = boxes[-1] if level(boxes[-1]) == Level.OPEN else at_least(Level.PRODUCT, boxes[-1])
    factors = [*(at_least(Level.PRODUCT, box) for box in boxes[:-1]), last]
    items = [item for left, right in pairwise(factors) for item in (_times(p, left, right), right)]
    return Row((factors[0], *items), min(Level.PRODUCT, level(last)))


def quotient(p: Printer, top: Box, bottom: Box) -> Box:
    if not p.flat:
        return Stack(top, bottom)
    return row(at_least(Level.PRODUCT, top), Glyph("/"), at_least(Level.FACTOR, bottom), level=Level.QUOTIENT)


def _matrices(p: Printer, factors: list[Term]) -> list[Box]:
    """A run of one matrix is a power."""
    boxes = []
    for factor, run in groupby(factors):
        count = len(list(run))
        if count == 1 or p.as_written:
            boxes += [p(factor)] * count
        elif factor.op == "inverse":
            boxes.append(superscript(p(factor.args[0]), p.small(num(-count))))
        else:
            boxes.append(superscript(p(factor), number(count)))
    return boxes


def _unsigned(p: Printer, product: _Product) -> Box:
    top, bottom = (factors if product.is_ordered else in_order(factors) for factors in (product.top, product.bottom))
    if not bottom:
        return _side_by_side(p, [*map(p, top), *_matrices(p, product.matrices)])
    below = _side_by_side(p, [*map(p.small, bottom)])
    # What is tall stands beside a short fraction, not on top of it.
    short = all(rank(factor) < 2 for factor in bottom)
    beside = [factor for factor in top if short and (_stands_beside(factor) or _is_braced(p, factor))]
    beside += [x for x in top if short and not p.flat and x not in beside and width(p(x)) > _LONG_FACTOR]
    if sum(factor.op != "num" for factor in top) > 1 and all(factor.op == "add" for factor in bottom):
        beside += [factor for factor in top[1:] if factor.op == "exp"]  # a weight, and what it weighs
    beside = [] if p.as_written and top[len(top) - len(beside) :] != beside else beside
    beside += product.after * (product.is_ordered and not p.as_written and not p.flat)
    beside = top[min(map(top.index, beside)) :] if product.is_ordered and beside else beside
    over = top[::-1]
    for factor in beside:  # one copy each, since a factor may be repeated
        over.remove(factor)
    above = _side_by_side(p, [*map(p.small, reversed(over))])
    coefficient = Stack(above, below) if (beside or product.matrices) and not p.plain else quotient(p, above, below)
    return _side_by_side(p, [coefficient, *map(p, beside), *_matrices(p, product.matrices)])


def _is_braced(p: Printer, factor: Term) -> bool:
    return factor.op == "named" and not p.plain and isinstance(p(factor), Brace)


def _stands_beside(factor: Term) -> bool:
    base = factor.args[0] if factor.op == "pow" else factor
    if base.op in ("expect", "trace") and any(part.op == "matmul" for part in base.subterms()):
        return True
    return base.op == "norm" or any(part.op in LARGE for part in base.subterms(lambda part: part.op != "named"))


def _signed(p: Printer, term: Term) -> tuple[bool, Box]:
    """Whether the term has a minus sign, and what follows that sign."""
    if term.op not in ("mul", "scale", "matmul", "num") and not (_exponent(term) or 0) < 0:
        return False, p(term)
    factors = list(flattened(term, "mul", "scale", "matmul"))
    typed = factors if p.as_written else p.typed.factors(factors := _cancelled(factors))
    product = _split(p, _one_root(p, typed or factors, typed is not None))
    product.is_ordered = typed is not None
    return product.negative, _unsigned(p, product)


def _sum(p: Printer, term: Term) -> Box:
    terms = list(flattened(term, "add"))
    typed = terms if p.as_written else p.typed.summands(terms)
    parts = [_signed(p, summand) for summand in typed or summands(term)]
    if len(parts) == 1 and not parts[0][0]:
        return parts[0][1]
    lead = next((index for index, (negative, _) in enumerate(parts) if not negative or typed), 0)
    parts.insert(0, parts.pop(lead))
    items: list[Box] = []
    for negative, box in parts:
        added = isinstance(box, Brace) and not negative  # the brace holds it together
        items += [_MINUS if negative else _PLUS, box if added else at_least(Level.OPEN, box)]
    return Row((Glyph("−"), *items[1:]) if parts[0][0] else tuple(items[1:]), Level.SUM)


def _number(p: Printer, term: Term) -> Box:
    if not p.plain and term.data > 0 and (decimal := _decimal(term.data)):
        return Glyph(decimal, "number")
    return number(term.data.numerator) if term.sort == INT and term.data >= 0 else _sum(p, term)


def _power(p: Printer, term: Term) -> Box:
    exponent = _exponent(term)
    if exponent is not None and exponent < 0:
        return _sum(p, term)
    if exponent == _HALF:
        return Marked("sqrt", p(term.args[0]))
    return superscript(p(term.args[0]), p.small(term.args[1]))


def _exp(p: Printer, term: Term) -> Box:
    exponent = p(term.args[0])
    if exponent == number(1) and _E not in p.names.values():
        return _E
    glyphs = [box for box in descendants(exponent) if isinstance(box, Glyph) and box.text]
    tall = height(exponent) > 1 or any(glyph.text == "/" for glyph in glyphs)
    if p.plain or tall or len(glyphs) > _SHORT_EXPONENT or _E in p.names.values():
        return call("exp", exponent)
    return superscript(_E, exponent)


def _pi(p: Printer, term: Term) -> Box:
    """A variable, such as a prior, may have taken the letter."""
    return call("arccos", p(num(-1))) if _PI in p.names.values() else _PI


def _gamma(p: Printer, term: Term) -> Box:
    return function(p, term) if _GAMMA in p.names.values() else row(_GAMMA, parens(p(term.args[0])), level=Level.FACTOR)


def function(p: Printer, term: Term) -> Box:
    """Any scalar function, by its name. One that LaTeX knows needs no brackets round a letter."""
    if not term.args:
        return Glyph(term.op, "name")
    name, arguments = Glyph(term.op, "function"), listed(*map(p, term.args))
    simple = term.args[0].op in ("var", "num") and level(arguments) == Level.ATOM
    if simple and term.op in FUNCTION_NAMES and not p.plain:
        return row(name, TIMES, arguments, level=Level.OPEN)
    return row(name, parens(arguments), level=Level.FACTOR)


RULES: dict[str, Rule] = {
    **dict.fromkeys(("add", "mul", "scale", "matmul"), _sum),
    "num": _number,
    "pow": _power,
    "exp": _exp,
    "pi": _pi,
    "gamma": _gamma,
}
