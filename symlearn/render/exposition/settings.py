"""What has been said once, and a later statement need not say again.

A statement leaves out only hypotheses that it has and that the setting states, about letters that look the same in
both. So what a reader takes it to say follows from what was proved.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...kernel.statement import Statement
from ...kernel.terms import Term
from ..layout import shorthand
from ..layout.context import Printer
from ..prose import Prose
from ..widths import width
from .wording import abbreviations, declarations, separate, setting

_SHORT = 12  # em, of the hypotheses that a heading can name


@dataclass(frozen=True)
class Setting:
    printer: Printer  # with which it was said
    variables: frozenset[Term] = frozenset()
    given: tuple[Term, ...] = ()
    defined: tuple[Term, ...] = ()  # the symbols whose meaning it gives
    finite: tuple[Term, ...] = ()  # the means that it assumes to exist
    is_a_proof: bool = False  # in which a symbol keeps its meaning, though a letter in it is declared again
    is_whole: bool = True  # or else it is a part of one: the notation, without the other hypotheses
    waived: tuple[Term, ...] = ()  # the few hypotheses that the whole is taken without

    def __bool__(self) -> bool:
        return bool(self.variables or self.defined)

    def extended(self, p: Printer) -> tuple["Setting", Prose]:
        """With the further symbols in the printer's sight that its letters are enough to define, and their words."""
        letters = {name for name in self.variables if p.small(name) == self.printer.small(name)}
        taken = {self.printer(term) for term in self.defined}
        new = [
            term for term in symbols_in(p, self.defined) if shorthand.letters(term) <= letters and p(term) not in taken
        ]
        if letters != self.variables:
            return self, []
        looks = replace(self, printer=p, defined=(*(t for t in self.defined if p(t) == self.printer(t)), *new))
        return looks, setting(p.seeing(letters), (), (), new)

    def kept_by(self, p: Printer, statements: Sequence[Statement]) -> "Setting":
        """The part of it that the statements rest on. They introduce any other letter afresh."""
        letters = {name for statement in statements for name in statement.variables} & self.variables
        letters = {name for name in letters if p.small(name) == self.printer.small(name)}
        for other in (*p.having("sample"), *p.having("distribution")):  # as of another size, from the same sequence
            if other not in self.printer.named:
                letters -= {name for name in (other.args[3:] or other.free) if name.random}
        declared = declarations(self.printer, self.variables, self.given)
        while True:
            lacking = [h for h in self.given if h.free <= letters and any(_lacks(s, h) for s in statements)]
            lost = {name for h in lacking if h in declared for name in h.free}
            if not (lost := lost | {name for name in letters if not name.sort.free <= letters}):
                break
            letters -= lost
        held = [h for h in self.given if h.free <= letters and h not in lacking]
        is_shorter = sum(width(p.small(h)) for h in lacking) < _SHORT and any(h not in declared for h in held)
        is_whole = not lacking or is_shorter
        given = tuple(h for h in held if is_whole or h in declared)
        known = (term for term in self.defined if self.is_a_proof or shorthand.letters(term) <= letters)
        same = tuple(term for term in known if p(term) == self.printer(term))
        return Setting(
            p, frozenset(letters), given, same, self.finite, is_whole=is_whole, waived=tuple(lacking) * is_whole
        )


def symbols_in(p: Printer, known: Sequence[Term] = ()) -> list[Term]:
    """The terms in sight whose symbol hides a formula, but for the known ones."""
    return [*abbreviations(p, known), *(term for term in shorthand.definitions(p) if term not in known)]


def _lacks(statement: Statement, hypothesis: Term) -> bool:
    return hypothesis.free.issubset(statement.variables) and hypothesis not in separate(statement.given)
