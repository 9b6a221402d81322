"""Formulas as polynomial constraints over opaque atoms, in SMT-LIB."""

from collections.abc import Iterable
from fractions import Fraction

from .definitions import remembered_definition
from .terms import BOOL, INT, Term, bits

MAX_EXPONENT = 24  # a higher power is an atom
MAX_BITS = 14_000  # so is a longer number, which Python will not print
_SYMBOLS = {"add": "+", "mul": "*", "not": "not", "and": "and", "or": "or", "implies": "=>", "ite": "ite"}
_RELATIONS = {"eq": "=", "lt": "<", "le": "<="}


class Script:
    """The assertion of some formulas. Each model of them, in any meaning of the atoms, is a model of the script."""

    def __init__(self, formulas: Iterable[Term], opaque: Iterable[Term] = (), *, integers: bool = False) -> None:
        """Unless `integers`, integer atoms are relaxed to reals, of which Z3 can decide much more."""
        self.opaque = frozenset(opaque)  # more terms to take as atoms
        self.integers = integers
        self.atoms: dict[Term, str] = {}
        self.is_linear = not integers  # over the reals
        self._names: dict[Term, str] = {}
        self._lines: list[str] = []
        for formula in formulas:
            self._assert(self._name(formula))
        self.text = "".join(self._lines)

    def _assert(self, formula: str) -> None:
        self._lines.append(f"(assert {formula})")

    def _name(self, term: Term) -> str:
        if (text := self._names.get(term)) is None:
            text = self._translate(term)
            if len(text) > 60:  # keeps the script as small as the term's graph
                name = f"d{len(self._lines)}"
                self._lines.append(f"(define-fun {name} () {'Bool' if term.sort == BOOL else 'Real'} {text})")
                text = name
            self._names[term] = text
        return text

    def _translate(self, term: Term) -> str:
        op, args = term.op, term.args
        if op == "num":
            return self._atom(term) if bits(term.data) > MAX_BITS else _number(term.data)
        if op in ("true", "false"):
            return op
        if term in self.opaque:
            return self._atom(term)
        if op == "mul" and sum(arg.op != "num" for arg in args) > 1:
            self.is_linear = False
        if op in _SYMBOLS:
            return f"({_SYMBOLS[op]} {' '.join(map(self._name, args))})"
        if op in _RELATIONS and (args[0].sort.scalar or args[0].sort == BOOL):
            a, b = map(self._name, args)
            if args[0].sort == args[1].sort == INT:
                self._assert(f"(or (<= (+ {a} 1.0) {b}) (= {a} {b}) (<= (+ {b} 1.0) {a}))")
            return f"({_RELATIONS[op]} {a} {b})"
        if op == "pow" and args[1].op == "num" and args[1].sort == INT and abs(args[1].data) <= MAX_EXPONENT:
            return self._power(term, args[0], int(args[1].data))
        meaning = remembered_definition(term)
        return self._atom(term) if meaning is None else self._name(meaning)

    def _power(self, term: Term, base: Term, exponent: int) -> str:
        self.is_linear &= base.op == "num" and bits(base.data) <= MAX_BITS
        if exponent == -1:
            if base.op == "num" and base.data and bits(base.data) <= MAX_BITS:
                return _number(1 / base.data)
            x, reciprocal = self._name(base), self._atom(term)
            self._assert(f"(or (= {x} 0.0) (= (* {x} {reciprocal}) 1.0))")
            return reciprocal
        factor = self._name(base if exponent >= 0 else base**-1)
        return f"(* 1.0{f' {factor}' * abs(exponent)})" if exponent else "1.0"

    def _atom(self, term: Term) -> str:
        name = self.atoms[term] = f"x{len(self.atoms)}"
        sort = "Bool" if term.sort == BOOL else "Int" if self.integers and term.sort == INT else "Real"
        self._lines.append(f"(declare-const {name} {sort})")
        return f"(to_real {name})" if sort == "Int" else name


def _number(value: Fraction) -> str:
    size = f"{abs(value.numerator)}.0"
    if value.denominator != 1:
        size = f"(/ {size} {value.denominator}.0)"
    return f"(- {size})" if value < 0 else size
