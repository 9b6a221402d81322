"""LaTeX strings in Python: `parse`, and the strings that `check` and a `Derivation` are given."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from ..kernel.build import TRUE, in_order
from ..kernel.terms import INT, Term, node
from ..language.roles import WRITTEN
from ..render.latex import latex
from ..render.text import text
from .comments import read_comment
from .errors import Unreadable
from .meaning.facts import Fact, Knowledge, variable_name
from .meaning.laws import named_law
from .meaning.reading import Caveat, Reading
from .meaning.statements import Read, attempt, hypotheses_of, settled, state
from .source.macros import Expander
from .source.tokens import Token, tokenise
from .syntax.conditions import parse_condition, parse_expression
from .syntax.displays import trimmed
from .syntax.tree import Node, chain, key
from .syntax.typesetting import atoms_of

if TYPE_CHECKING:
    from ..language.translator import Translator

# What is left of \alpha or \theta in a string that is not raw. A tab or a line break may also be meant.
_ESCAPED = re.compile(
    r"[\a\x08\f\v]|\r(?!\n)|\t(?:au|heta|imes|op|o|ilde|anh?|frac|ext\w*|r)(?![A-Za-z])|\n(?:u|abla|eq?|eg|ot|otin|orm)(?![A-Za-z])"
)
_UNKNOWN = "nothing is known of {}, and the claim does not hold for every function: define it, or declare it one"
_SPECIAL_FUNCTIONS = ("\\Gamma", "\\Phi", "\\zeta", "\\sigma")


class Formulas(NamedTuple):
    terms: list[Term]
    hypotheses: tuple[Term, ...]
    other_readings: dict[Term, str]  # why an instance with one of these variables may refute only a misreading


def _tokens(source: str, macros: Expander) -> list[Token]:
    if found := _ESCAPED.search(source):
        meant = "abfrvtn"["\a\b\f\r\v\t\n".index(found[0][0])]
        raise Unreadable(f'Python took \\{meant} in {source!r} for a control character: write r"..."')
    if re.search(r"(?<!\\)%", source):
        raise Unreadable(f"in {source[:200]}: % would start a comment; leave it out, or write \\%")
    return [token for token in macros.expanded(tokenise(source.strip())) if token.text not in ("$", "\\[", "\\]")]


def _knowing(terms: Iterable[Term]) -> Knowledge:
    """Each variable is known by the LaTeX that it prints as."""
    known = Knowledge()
    for name in in_order(frozenset[Term]().union(*(term.free for term in terms))):
        try:
            written = parse_expression(atoms_of(tokenise(latex(name))))
        except Unreadable:
            continue
        domain = name.sort.parts[0] if name.sort.kind == "function" else None
        if written.op == "lower" and domain is None:
            known.members[written] = name
        elif domain and all(part == INT for part in domain.parts or (domain,)):
            known.variables |= dict.fromkeys((key(written) + "_", key(written) + "^"), name)
        else:
            known.variables[key(written)] = name
    return known


def _stated(source: str, macros: Expander, known: Knowledge) -> Iterator[Fact]:
    """What is said of a letter that already stands for a variable is a hypothesis on that variable."""
    for fact in read_comment(_tokens(source, macros)):
        if not isinstance(fact, Fact):
            raise Unreadable(fact.message)
        if fact.kind == "obscure":
            caveat = (named := named_law(fact.tree)) and named.caveat
            raise Unreadable(f"in {fact.text}: this law is not read: {caveat or 'state its moments or its bounds'}")
        if fact.kind == "random" and fact.name in known.variables and not known.variables[fact.name].random:
            raise Unreadable(
                f"in {fact.text}: {fact.name} is a SymPy symbol that is not random; make it a RandomVariable"
            )
        if fact.kind in ("type", "definition") and fact.name in known.variables and not fact.parameters:
            yield replace(
                fact, kind="condition", tree=chain(fact.subject, "\\in" if fact.kind == "type" else "=", fact.tree)
            )
        else:
            yield fact


def _term(r: Reading, tree: Node) -> list[Term]:
    return [r.term(tree)]


def _read(r: Reading, trees: list[Node], facts: list[Fact]) -> list[Read]:
    reads = [attempt(r, partial(_term, r, tree)) for tree in trees]
    reads += [attempt(r, partial(hypotheses_of, r, fact)) for fact in facts]
    whole = Read([*(term for read in reads for term in read.terms), TRUE])
    for read in reads:
        whole.trace.absorb(read.trace)
    state(r, whole, {})
    return [*reads, whole]


def terms_of(
    sources: Sequence[str], facts: Sequence[str] = (), others: Iterable[Term] = (), preamble: str = ""
) -> tuple[list[Term], tuple[Term, ...]]:
    """The terms of formulas that share their letters with each other and with other terms, and their hypotheses."""
    return _formulas(sources, facts, others, preamble)[:2]


def _formulas(sources: Sequence[str], facts: Sequence[str], others: Iterable[Term], preamble: str = "") -> Formulas:
    known, macros, stated = _knowing(others), Expander(), list[Fact]()
    macros.expanded(tokenise(preamble))
    for fact in (fact for source in facts for fact in _stated(source, macros, known)):
        known.add(fact)
        if fact.kind in ("type", "condition"):
            stated.append(fact)
    trees = []
    for source in sources:
        try:
            trees.append(parse_condition(trimmed(atoms_of(_tokens(source, macros)))))
        except Unreadable as error:
            raise Unreadable(f"in {source[:200]}: {error}") from None
    *reads, whole = settled(known, [*trees, *(f.tree for f in stated)], partial(_read, trees=trees, facts=stated))
    for source, read in zip([*sources, *(fact.text for fact in stated)], reads, strict=True):
        if read.error:
            raise type(read.error)(f"in {source[:200]}: {read.error}")
        for caveat in read.trace.caveats:
            if not caveat.routine:
                raise Unreadable(f"in {source[:200]}: {_advised(caveat)}")
    assert whole.statement
    written = (term for read in reads[len(trees) :] for term in read.terms)
    hypotheses = tuple(dict.fromkeys([*whole.statement.given, *written]))
    named = {variable_name(name) for name in whole.trace.names if _has_a_meaning(name, known)}
    free = frozenset[Term]().union(*(term.free for term in (*whole.terms, *hypotheses)))
    reasons = {
        name: _UNKNOWN.format(text(name)) for name in free if name.sort.kind == "function" and name.data[0] in named
    }
    for read in reads:
        for caveat in filter(attrgetter("has_rival"), read.trace.caveats):
            reason = f"it fails as read, but another reading is common: {_advised(caveat)}"
            reasons |= {name: reason for term in read.terms for name in term.free}
    return Formulas([read.terms[0] for read in reads[: len(trees)]], hypotheses, reasons)


def _advised(caveat: Caveat) -> str:
    return caveat.reason + f"; state {caveat.advice}" * bool(caveat.advice)


def _has_a_meaning(name: str, known: Knowledge) -> bool:
    """Whether a function of this name is a particular one, as a word is, unless it is declared to be any."""
    is_word = re.fullmatch(r"\\mathrm\{\w{2,}\}", name) is not None
    return (is_word or name in _SPECIAL_FUNCTIONS) and name not in known.variables and not known.about(name, "function")


def _as_written(term: Term) -> Term:
    if term.op in ("eq", "ne", "lt", "le", "gt", "ge"):
        return term.with_args(*map(_as_written, term.args))
    is_value = term.sort.scalar or term.sort.kind == "matrix"
    return node("named", term, data=(WRITTEN,)) if is_value and term.args else term


def without_strings(
    expressions: Sequence[object], given: Sequence[object], translator: Translator
) -> tuple[list[object], tuple[object, ...]]:
    """The expressions and the hypotheses, with terms in place of the strings among them."""
    kept = [part for part in given if not isinstance(part, str)]
    others = [translator.term(part) for part in (*expressions, *kept) if not isinstance(part, str | bool)]
    sources = [part for part in expressions if isinstance(part, str)]
    terms, hypotheses, reasons = _formulas(sources, [part for part in given if isinstance(part, str)], others)
    translator.other_readings |= reasons
    read = dict(zip(sources, map(_as_written, terms), strict=True))
    return [read[part] if isinstance(part, str) else part for part in expressions], (*kept, *hypotheses)


def parsed(source: str, symbols: object, facts: str | Iterable[str], preamble: str) -> Any:
    from ..language.translator import Translator

    listed = list(facts) if isinstance(facts, Iterable) and not isinstance(facts, str) else [facts]
    if not all(isinstance(part, str) for part in (source, preamble, *listed)):
        raise Unreadable("the formula, the facts and the preamble are strings of LaTeX; SymPy objects go in `symbols`")
    # A SymPy object is one symbol, even one that can be indexed without end.
    is_many = (
        isinstance(symbols, Collection | Iterator)
        and not isinstance(symbols, str)
        and not hasattr(symbols, "free_symbols")
    )
    symbols = [_instance(name) for name in (cast(Iterable[object], symbols) if is_many else [symbols])]
    if any(isinstance(name, str) for name in symbols):
        raise Unreadable("`symbols` are SymPy objects; declare a letter in LaTeX with facts=")
    translator = Translator(symbols)
    (term,), _ = terms_of([source], listed, map(translator.term, symbols), preamble)
    return translator.sympy(term)


def _instance(name: Any) -> Any:
    """An expression in which a symbol, a sequence or a function occurs."""
    import sympy as sp

    if isinstance(name, sp.FunctionClass):
        return name(0)
    return name[1] if isinstance(name, sp.IndexedBase) else name
