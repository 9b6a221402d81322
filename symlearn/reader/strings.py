"""LaTeX strings in Python: `parse`, and the strings that `check` and a `Derivation` are given."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from ..kernel.build import TRUE
from ..kernel.terms import INT, Term, node
from ..render.latex import latex
from .context.comments import read_comment
from .errors import Unreadable
from .meaning.facts import Fact, Knowledge
from .meaning.reading import Reading
from .meaning.statements import Read, attempt, hypothesis, settled, state
from .source.macros import Expander
from .source.tokens import Token, tokenise
from .syntax.conditions import parse_condition, parse_expression
from .syntax.displays import trimmed
from .syntax.tree import Node, key
from .syntax.typesetting import atoms_of

if TYPE_CHECKING:
    from ..language.translator import Translator

WRITTEN = "written"  # the role of a `named` term that is printed in the order in which it was built


def _tokens(source: str, macros: Expander) -> list[Token]:
    for control, meant in zip("\a\b\f\r\v", "abfrv", strict=True):
        if control in source.replace("\r\n", ""):
            raise Unreadable(f'Python took \\{meant} in {source!r} for a control character: write r"..."')
    return [token for token in macros.expanded(tokenise(source.strip())) if token.text not in ("$", "\\[", "\\]")]


def _knowing(terms: Iterable[Term]) -> Knowledge:
    """Each variable is known by the LaTeX that it prints as."""
    known = Knowledge()
    for name in sorted(frozenset[Term]().union(*(term.free for term in terms)), key=lambda name: name.order):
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


def _read(r: Reading, trees: list[Node], facts: list[Fact]) -> list[Read]:
    reads = [attempt(r, lambda tree=tree: [r.term(tree)]) for tree in trees]  # type: ignore[misc]
    reads += [attempt(r, lambda fact=fact: [hypothesis(r, fact)]) for fact in facts]  # type: ignore[misc]
    whole = Read([*(term for read in reads for term in read.terms), TRUE])
    for read in reads:
        whole.trace.absorb(read.trace)
    state(r, whole, {})
    return [*reads, whole]


def terms_of(
    sources: Sequence[str], facts: Sequence[str] = (), others: Iterable[Term] = (), preamble: str = ""
) -> tuple[list[Term], tuple[Term, ...]]:
    """The terms of formulas that share their letters with each other and with other terms, and their hypotheses."""
    known, macros, stated = _knowing(others), Expander(), list[Fact]()
    macros.expanded(tokenise(preamble))
    for found in (found for source in facts for found in read_comment(_tokens(source, macros))):
        if not isinstance(found, Fact):
            raise Unreadable(found[0])
        known.add(found)
        stated += [found] * (found.kind in ("type", "condition"))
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
        for doubt in read.trace.doubts:
            if not doubt.advice.endswith((" function", " random")) and "a factor" not in doubt.reason:
                raise Unreadable(f"in {source[:200]}: {doubt.reason}" + f"; state {doubt.advice}" * bool(doubt.advice))
    assert whole.statement
    written = (read.terms[0] for read in reads[len(trees) :] if read.terms[0] != TRUE)
    return [read.terms[0] for read in reads[: len(trees)]], tuple(dict.fromkeys([*whole.statement.given, *written]))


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
    terms, hypotheses = terms_of(sources, [part for part in given if isinstance(part, str)], others)
    read = dict(zip(sources, map(_as_written, terms), strict=True))
    return [read[part] if isinstance(part, str) else part for part in expressions], (*kept, *hypotheses)


def parsed(source: str, symbols: Iterable[object], facts: str | Iterable[str], preamble: str) -> Any:
    from ..language.translator import Translator

    listed = [facts] if isinstance(facts, str) else list(facts)
    if not all(isinstance(part, str) for part in (source, preamble, *listed)):
        raise Unreadable("the formula, the facts and the preamble are strings of LaTeX; SymPy objects go in `symbols`")
    symbols = [_instance(name) for name in (symbols if isinstance(symbols, list | tuple | set) else [symbols])]
    translator = Translator(symbols)
    (term,), _ = terms_of([source], listed, map(translator.term, symbols), preamble)
    return translator.sympy(term)


def _instance(name: Any) -> Any:
    """An expression in which a symbol, a sequence or a function occurs."""
    import sympy as sp

    if isinstance(name, sp.FunctionClass):
        return name(0)
    return name[1] if isinstance(name, sp.IndexedBase) else name
