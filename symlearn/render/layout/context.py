"""What a term is printed in: the format's limits, the notation, and the names that are taken."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from ...kernel.binding import apply
from ...kernel.build import in_order
from ...kernel.terms import INT, Sort, Term, variable
from ..boxes import (
    Box,
    Fence,
    Glyph,
    Level,
    Macro,
    Marked,
    Row,
    Script,
    at_least,
    children,
    stem,
    with_children,
    with_stem,
)
from ..lexicon import DEFAULT, Lexicon
from ..prose import Prose
from .names import TAG, symbol
from .typed import Typed

Rule = Callable[["Printer", Term], Box]
Layout = Callable[["Printer", Term, list[Term]], Box | None]

# The letters that a notation may replace: for which kinds of variable, and by which of its entries.
RENAMED = {"m": (("int",), "sample_size"), "h": (("function", "matrix"), "hypothesis")}
_IN_A_TERMINAL = ("sqrt", "hat", "bar", "tilde")  # the marks that it shows
_LETTERS = {"int": "i", "function": "h", "matrix": "v", "tuple": "z", "list": "z"}


@dataclass(frozen=True)
class Printer:
    """Call it on a term to lay the term out."""

    rules: Mapping[str, Rule]  # by operator
    layouts: Mapping[str, Layout]  # by the role of a `named` term
    notation: Lexicon = DEFAULT
    unused: frozenset[str] = frozenset()  # the entries of the notation that would be ambiguous here
    plain: bool = False  # for a terminal: one line, and entries counted from 0 as Python counts them
    flat: bool = False  # fractions take a slash
    as_written: bool = False  # the order is the author's, and stays
    typed: Typed = field(default_factory=Typed)  # the author's order, for terms that have lost it
    names: Mapping[str, Box] = field(default_factory=dict)
    idle: frozenset[str] = frozenset()  # the names that are out of sight, which a bound variable may take
    positive: frozenset[Term] = frozenset()  # what the hypotheses say is positive
    named: tuple[Term, ...] = ()  # the `named` terms in sight
    aliases: Mapping[Term, Term] = field(default_factory=dict)  # those that mean a variable, by that variable
    folded: Mapping[Term, Term] = field(default_factory=dict)  # groups that print as a symbol, by what they mean

    def __call__(self, term: Term, wanted: Level = Level.QUANTIFIED) -> Box:
        # Equal terms may differ in the letters of their bound variables, so this goes by identity.
        if id(term) not in self._done:
            shown = self.folded.get(term, term)
            self._done[id(term)] = term, self.rules[shown.op](self, shown)
        return at_least(wanted, self._done[id(term)][1])

    @cached_property
    def _done(self) -> dict[int, tuple[Term, Box]]:
        return {}

    def having(self, role: str) -> list[Term]:
        return [term for term in self.named if term.data[0] == role]

    def written(self, key: str, **slots: Box) -> Box | None:
        """What the notation says in place of the default, if anything."""
        source = None if key in self.unused else self.notation.templates.get(key)
        return None if source is None else self.notation.filled(source, slots)

    def look(self, name: str, kind: str) -> Box:
        """A variable's name in the notation."""
        if name in self.notation.symbols:
            return self.notation.filled(self.notation.symbols[name])
        kinds, key = RENAMED.get(stem(symbol(name)), ((), ""))
        letter = self.written(key) if kind in kinds else None
        return symbol(name) if letter is None else with_stem(symbol(name), letter)

    @cached_property
    def small(self) -> Printer:
        """For a subscript, an exponent or a line of prose."""
        return self if self.flat else replace(self, flat=True)

    def knowing(self, variables: Iterable[Term]) -> Printer:
        """With these variables in scope. Of two names that would look alike, the second is spelled out."""
        names = dict(self.names)
        kinds = {term.data[0]: term.sort.kind for term in in_order(variables)}
        for name in sorted(
            kinds.keys() - names.keys(), key=lambda name: (name in self.notation.symbols, len(name), name)
        ):
            looks, taken = (self.look(name, kinds[name]), symbol(name)), {*map(self._seen, names.values())}
            spelled_out = looks[1] if TAG in name else Glyph(name, "name")
            names[name] = next((look for look in looks if self._seen(look) not in taken), spelled_out)
        return replace(self, names=names)

    def _seen(self, name: Box) -> Box:
        """What a reader sees of a name: a macro's meaning, and in a terminal no bold or script letters."""
        if isinstance(name, Macro) or (self.plain and isinstance(name, Marked) and name.mark not in _IN_A_TERMINAL):
            return self._seen(children(name)[0])
        return with_children(name, self._seen)

    def has_subscripted(self, name: Box) -> bool:
        """Whether another variable looks like this one with an index, as a number w₁ does beside a vector w."""
        own = name if isinstance(name, Script) else Script(name)
        for other in self.names.values():
            if isinstance(other, Script) and (other.base, other.above) == (own.base, own.above):
                indices = other.below.items if isinstance(other.below, Row) else (other.below,)
                is_word = any(isinstance(last, Glyph) and last.kind == "name" for last in indices[-1:])
                if other.below and not is_word and (own.below is None or own.below in indices[:-1]):
                    return True
        return False

    @cached_property
    def letters_spell_a_name(self) -> bool:
        """Whether a product such as ab would read as a variable of that name, in a terminal, which has no italics."""
        letters = {name for name in self.names if len(name) == 1}
        words = (name for name, look in self.names.items() if len(name) > 1 and look == Glyph(name, "name"))
        return self.plain and any(map(letters.issuperset, words))

    def seeing(self, variables: Iterable[Term]) -> Printer:
        """With only these variables in sight."""
        return replace(self, idle=frozenset(self.names) - {name.data[0] for name in variables})

    def renamed(self, prose: Prose) -> Prose:
        """The author's words, with each variable that they mention as the notation writes it."""
        looks = {symbol(name): look for name, look in self.names.items() if name.isalpha()}
        looks[Glyph("ϵ", "letter")] = looks.get(Glyph("ε", "letter"), Glyph("ϵ", "letter"))

        def rename(box: Box) -> Box:
            if isinstance(box, Row) and not isinstance(box, Macro):
                items = [*map(rename, box.items)]
                for place in reversed(range(1, len(items))):
                    head, given = items[place - 1], items[place]
                    if stem(box.items[place - 1]) == "h" and isinstance(given, Fence) and given.opening == "(":
                        written = self.written("prediction", h=head, x=given.inner)
                        items[place - 1 : place + 1] = [written] if written else [head, given]
                return Row(tuple(items), box.level)
            return looks.get(box) or with_children(box, rename)

        return [piece if isinstance(piece, str) else rename(piece) for piece in prose]

    def fresh(self, sort: Sort, hint: str = "") -> tuple[Printer, Term]:
        """A variable that looks like none in scope, and the printer that has it in scope."""
        seen = {name: look for name, look in self.names.items() if name not in self.idle}
        taken = {*map(self._seen, [*map(symbol, seen), *seen.values()])}
        for name in _candidates(sort, hint):
            if name not in seen and taken.isdisjoint(map(self._seen, [symbol(name), self.look(name, sort.kind)])):
                break
        kept = {n: look for n, look in self.names.items() if n != name and look != self.look(name, sort.kind)}
        inner = replace(self, names=kept, idle=self.idle - {name})
        return inner.knowing([bound := variable(name, sort)]), bound

    def enter(self, function: Term) -> tuple[Printer, Term, Term]:
        """The printer for a lambda's body, its variable and its body."""
        inner, bound = self.fresh(function.data, function.hint)
        return inner, bound, apply(function, bound)


def _candidates(sort: Sort, hint: str) -> Iterator[str]:
    hint = hint.lstrip("_").partition(TAG)[0]
    first = hint if hint[:1].isalpha() or hint.startswith(("\\", "{")) else _LETTERS.get(sort.kind, "x")
    yield first
    if sort == INT:
        yield from "ijkl"
    yield from (first + "'", first + "''")
    yield from (f"{first}_{count}" for count in itertools.count(1))
