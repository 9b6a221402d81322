"""Sums, products and brackets. What has two readings in print is marked as a guess."""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import partial, reduce

from ..errors import Unreadable
from . import operators
from .atoms import FORMULA, Atom, Atoms
from .cursor import Cursor, Malformed
from .opaque import opaque_factor, opaque_item
from .progressions import progression
from .reach import added
from .scripts import evaluated, scripted
from .tree import NOTHING, Node, guess, key, multiplied, symbol, tight, tree
from .vocabulary import OPERATIONS

_CLOSERS = {"(": ")]", "[": "])", "\\{": ("\\}",), "\\langle": ("\\rangle",), "\\lfloor": ("\\rfloor",)}
_CLOSERS |= {"\\lceil": ("\\rceil",)}
_STARTS = ("letter", "number", "word", "name", "open", "frac", "binom", "sqrt", "group", "grid", "cases", "unknown")
_PREFIXES = ("\\nabla", "\\partial", "\\infty", "\\dots", "\\emptyset", "\\#")
_CONSTANTS = {"\\infty": "infinity", "\\dots": "dots", "\\emptyset": "empty"}
_SEPARATORS = (",", ";", ":", "\\mid")
_TIMES = ("\\cdot", "\\times", "*")
_SET_SIGNS = {"\\cup": "union", "\\cap": "intersection", "\\setminus": "without"}
MAX_DIGITS = 1000


class Expressions(Cursor, ABC):
    @abstractmethod
    def condition(self) -> Node: ...

    @abstractmethod
    def ranges(self) -> Node: ...

    @abstractmethod
    def statements(self) -> Node: ...

    def expressions(self) -> Node:
        found = [self.expression()]
        while self.take(","):
            found.append(self.expression())
        return tree("list", *found)

    def expression(self) -> Node:
        node = self._sum()
        while self.sees(*_SET_SIGNS):
            sign, parts, mark = self.peek().text, [node], ""
            while self.sees(sign):
                mark = self.pop().reason or mark
                parts.append(self._sum())
            parts = parts if sign == "\\setminus" else progression(f"big{sign[1:]}", parts)
            node = reduce(partial(tree, _SET_SIGNS[sign], text=mark), parts)
        return node

    def _sum(self) -> Node:
        terms = [self.signed()]
        if self._at_evaluation():
            terms = [evaluated(self, terms[0], self.pop())]
        while self.sees("+", "-", "\\pm", "\\mp"):
            terms.append(self.signed())
        if self._at_evaluation():
            raise Unreadable("it is not plain how much the bar evaluates: add brackets")
        return added(progression("sum", terms))

    def _at_evaluation(self) -> bool:
        bar = self.peek()
        has_ends = bool(bar.below and bar.above) and not self.bars
        return self.sees("|") and (has_ends or any(atom.text == "=" for atom in bar.below or ()))

    def signed(self) -> Node:
        if self.take("-"):
            return tree("minus", self.nested(self.signed))
        if self.sees("\\pm", "\\mp"):
            return Node("either sign", self.pop().text, (self.nested(self.signed),))
        return self.nested(self.signed) if self.take("+") else self.product()

    def starts_factor(self) -> bool:
        atom = self.peek()
        if atom.kind == "bar":
            return not self._closes_bar() and self._looks_ahead_to_bars()
        if self.integrals and operators.at_differential(self):
            return False
        return atom.kind in _STARTS or (atom.kind == "sign" and atom.text in _PREFIXES) or self._is_named_by_text()

    def _is_named_by_text(self) -> bool:
        atom = self.peek()
        called = self.peek(1).text in ("(", "[") and id(self.peek(1)) not in self.spaced
        return atom.kind == "text" and (atom.scripted or called) and atom.text.isalnum() and atom.text not in _SAID

    def _closes_bar(self) -> bool:
        doubled = self.peek().text == self.peek(1).text == "|"
        return bool(self.bars) and (self.bars[-1] == self.peek().text or (self.bars[-1] == "||" and doubled))

    def _looks_ahead_to_bars(self) -> bool:
        """A bar after an operand either opens an absolute value or means "given"."""
        start = self.at
        opens = self.attempt(self._barred) is not None
        self.at = start
        return opens

    def product(self) -> Node:
        factors = [self.factor()]
        while True:
            if self.sees(*_TIMES):
                factors.append(Node("times", self.pop().text))
                self.take(*_TIMES)  # repeated across a line break
                factors.append(tree("minus", self.factor()) if self.take("-") else self.factor())
            elif self.sees(*OPERATIONS) and not self.peek().scripted:
                sign = self.pop().text
                return tree("operation", multiplied(factors), self.nested(self.signed), text=sign)
            elif self.take("/"):
                factors = [tree("fraction", multiplied(factors), self._denominator(), text="/")]
            elif not self.starts_factor():
                return multiplied(progression("prod", factors))
            elif self.peek().kind == "number" and factors[-1].op == "number":
                raise Unreadable(f"two numbers stand side by side after {factors[-1].text}")
            elif factors[-1].op == "number" and _is_proper_fraction(self.peek()):
                factors.append(guess(self.factor(), f"{factors[-1].text} before a fraction may be a mixed number"))
            else:
                factors.append(self.factor())

    def _denominator(self) -> Node:
        below = tight(tree("minus", self.factor()) if self.take("-") else self.factor())
        apart = id(self.peek()) in self.spaced or self.peek().text in ("sum", "prod", "int")
        if self.starts_factor() and not apart:
            factors = [below]
            while self.starts_factor() and id(self.peek()) not in self.spaced and self._is_short():
                factors.append(self.factor())
            reason = "in a/bc it is not plain whether c divides or multiplies: add brackets, or use \\frac"
            return guess(multiplied(factors), reason)
        return below

    def _is_short(self) -> bool:
        """Whether a factor is one that authors leave under a slash, as in 1/2m and x/2σ²."""
        return self.peek().kind in ("letter", "sqrt")

    def factor(self) -> Node:
        node = self.nested(self._factor_or_opaque)
        while self.sees("!"):
            if self.peek(1).text == "!" and self.take("!"):
                node = scripted(self, tree("operation", node, NOTHING, text="!!"), self.pop())
            else:
                node = self._postfix(node, lambda inner: scripted(self, tree("factorial", inner), self.pop()))
        return node

    def _factor_or_opaque(self) -> Node:
        state, atom = (self.at, self.bars, self.integrals), self.peek()
        try:
            return self._factor()
        except Malformed:
            raise
        except Unreadable as error:
            if atom.kind not in _STARTS and atom.text not in _PREFIXES:
                raise
            self.at, self.bars, self.integrals = state
            return opaque_factor(self, str(error))

    def _postfix(self, node: Node, change: operators.Change) -> Node:
        """In a(b)!, the sign is on the bracket if a turns out to be a factor."""
        return node._replace(args=(node.args[0], change(node.args[1]))) if node.op == "call" else change(node)

    def _factor(self) -> Node:
        atom = self.peek()
        if atom.kind == "unknown":
            raise Unreadable(atom.reason)
        if scientific := self._scientific():
            return scientific
        if atom.text == "\\Delta" and not atom.scripted and self.peek(1).kind == "letter":  # a change in it
            self.at += 1
            return self.call(scripted(self, symbol(f"\\Delta {self.peek().text}"), self.pop()))
        if atom.text == "\\#" and not atom.scripted:
            self.at += 1
            inner = self.factor()
            return tree("bars", inner.args[0] if inner.text == "()" else inner, text="#")
        if special := operators.operator(self):
            return special
        if atom.kind in ("letter", "name") or (atom.kind == "text" and self._is_quantity(atom)):
            name = atom.text if atom.kind == "letter" else f"\\mathrm{{{atom.text}}}"
            return self.call(scripted(self, symbol(name), self.pop()), square=atom.kind != "letter")
        if atom.kind == "bar" or (atom.kind == "open" and atom.text in ("|", "\\|")):
            return self._barred()
        if atom.kind == "open":
            return self.bracket()
        node = scripted(self, self._primary(), self.pop())
        return self.call(node) if atom.kind == "group" and key(node) else node

    def _scientific(self) -> Node | None:
        """1e-3."""
        count = 3 + (self.peek(2).text == "-")
        digits, e, *_, power = atoms = [self.peek(at) for at in range(count)]
        is_shaped = digits.kind == power.kind == "number" and e.text in ("e", "E") and len(power.text) < 3
        if not is_shaped or "." in power.text or any(atom.scripted for atom in atoms):
            return None
        if self.peek(count).kind in _STARTS:
            return None
        self.at += count
        text = "".join(atom.text for atom in atoms)
        return Node("default", f"{text} is a number in scientific notation", (Node("number", text),))

    def _is_quantity(self, atom: Atom) -> bool:
        return FORMULA not in atom.text and atom.text.split()[0].lower() not in _SAID and len(atom.text.split()) <= 4

    def _primary(self) -> Node:
        atom = self.peek()
        if atom.kind == "number":
            if len(atom.text) > MAX_DIGITS:
                raise Malformed(f"a number has more than {MAX_DIGITS} digits")
            return Node("number", atom.text)
        if atom.kind == "sign" and atom.text in _CONSTANTS:
            return Node(_CONSTANTS[atom.text])
        if atom.kind in ("frac", "binom", "sqrt"):
            return tree(
                {"frac": "fraction", "binom": "binomial", "sqrt": "root"}[atom.kind], *map(self.part, atom.parts)
            )
        if atom.kind == "group":
            return self.over(atom.parts[0]).whole(Expressions.factor)
        if atom.kind == "grid":
            return tree("grid", *(tree("list", *map(self.part, row)) for row in cells(atom.parts[0])))
        if atom.kind == "cases":
            return tree("cases", *(self._case(row) for row in cells(atom.parts[0])))
        return self.refuse("a value")

    def part(self, atoms: Atoms) -> Node:
        return self.over(atoms).whole(Expressions.expression)

    def _case(self, row: list[Atoms]) -> Node:
        inner = self.over(tuple(atom for cell in row for atom in (*_opened(cell), Atom("sign", ";"))))
        value = inner.expression()
        while inner.take(",", ";", ":", "if", "for", "when"):
            pass
        otherwise = inner.peek().kind == "text" and inner.peek().text.strip(".,") in ("otherwise", "else", "elsewhere")
        inner.at += otherwise
        when = NOTHING if otherwise else inner.condition()
        while inner.take(",", ";", "."):
            pass
        return inner.whole(lambda _: tree("list", value, when))

    def call(self, head: Node, *, square: bool = False) -> Node:
        """Whether a letter before a bracket is a function or a factor is decided once its facts are known."""
        name = head.args[0] if head.op == "power" else head
        holds_a_name = self.peek(1).kind in ("letter", "number") and self.peek(2).text == "]"
        follows = self.sees("(") or self.sees("[") and (square or holds_a_name)
        if not (follows and key(name) and self.peek().kind == "open"):
            return head
        return tree("call", head, self.bracket())

    def bracket(self) -> Node:
        node, closing = self.fenced()
        return scripted(self, node, closing)

    def fenced(self) -> tuple[Node, Atom]:
        """A bracket, and its closing atom, whose scripts are not yet read."""
        opening, outer = self.pop(), (self.bars, self.integrals)
        self.bars, self.integrals = (), 0
        if opening.text == "\\{" and self.sees("\\pm") and self.peek(2).text == "\\}":
            self.at += 1
            size = self.factor()
            items, marks = [tree("minus", size), size], ","
        else:
            items, marks = [self._item()], ""
        while self.sees(*_SEPARATORS) or self.peek().kind == "bar":
            mark = self.pop().text
            marks += mark if mark in ",;:" else "|"
            items.append(self._item())
        if self.peek().kind != "close" or self.peek().text not in _CLOSERS.get(opening.text, ()):
            self.refuse(f"the bracket that closes {opening.text}")
        self.bars, self.integrals = outer
        return tree("bracket", *items, text=opening.text + marks + self.peek().text), self.pop()

    def _item(self) -> Node:
        if self.peek(1).text in (")", ",", ";", "\\mid", "|", "\\rangle") and self.sees("*", "\\cdot"):
            return symbol(self.pop().text)
        start = self.at
        try:
            item = self.nested(self.condition)
            if not (self.sees(*_SEPARATORS) or self.peek().kind in ("bar", "close")):
                self.refuse()
        except Malformed:
            raise
        except Unreadable as error:
            self.at, self.bars, self.integrals = start, (), 0
            return opaque_item(self, str(error))
        return item

    def _barred(self) -> Node:
        is_doubled = self.peek().text == self.peek(1).text == "|" and self.peek(1).kind == "bar"
        return is_doubled and self.attempt(lambda: self._between("||")) or self._between(self.peek().text)

    def _between(self, bar: str) -> Node:
        self.at += 1 + (bar == "||")
        outer, self.bars = self.bars, (*self.bars, bar)
        inner = self.nested(self.expression)
        for _ in range(1 + (bar == "||")):
            if self.peek().kind not in ("bar", "close") or self.peek().text != bar.replace("||", "|"):
                self.refuse(f"the closing {bar}")
            closing = self.pop()
        self.bars = outer
        return operators.barred(self, "|" if bar == "|" else "\\|", inner, closing)


_SAID = {"if", "for", "and", "or", "where", "with", "is", "are", "not", "by", "since", "so", "then", "otherwise", "as"}
_SAID |= {"s.t.", "such", "subject", "almost", "exists", "when", "iff", "else", "i.e.", "(reference)", "because"}


def _is_proper_fraction(atom: Atom) -> bool:
    return atom.kind == "frac" and all([inner.kind for inner in part] == ["number"] for part in atom.parts)


def _opened(atoms: Atoms) -> Atoms:
    """With the formulas that a text holds taken out of it."""
    found: list[Atom] = []
    for atom in atoms:
        if atom.kind != "text" or not atom.parts:
            found.append(atom)
            continue
        for words, formula in zip(atom.text.split(FORMULA), (*atom.parts, ()), strict=False):
            found += [*([Atom("text", words.strip())] if words.strip(" .,") else []), *formula]
    return tuple(found)


def cells(atoms: Atoms) -> list[list[Atoms]]:
    rows: list[list[list[Atom]]] = [[[]]]
    for atom in atoms:
        if atom.kind == "row":
            rows.append([[]])
        elif atom.kind == "tab":
            rows[-1].append([])
        else:
            rows[-1][-1].append(atom)
    return [[tuple(cell) for cell in row] for row in rows if any(row)]
