"""How the notions of learning theory are written. The role of a `named` term has a layout, which a notation may alter.

A layout gets the term and the arguments that it is applied to. Where there is none for a role, or it gives None,
the term's meaning is printed.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import count, islice

from ...kernel.build import ZERO
from ...kernel.terms import INT, Term
from ..boxes import (
    DOTS,
    Box,
    Brace,
    Fence,
    Glyph,
    Level,
    Marked,
    Script,
    call,
    descendants,
    edge,
    listed,
    matrix_of,
    number,
    parens,
    related,
    row,
    stem,
    subscript,
    superscript,
    with_stem,
)
from ..lexicon import FIELDS, Lexicon
from ..prose import parse
from . import definitions, recursion, sets, shorthand
from .arithmetic import shifted
from .context import RENAMED, Layout, Printer
from .names import calligraphic, symbol
from .operators import applied, arguments, predicted

# These stand for a formula, which a theorem gives once in its hypotheses.
ABBREVIATIONS = ("class", "risk", "empirical_risk", "bayes_risk", "recursion")

_H, _L, _BAYES = Glyph("h", "letter"), Glyph("L", "letter"), Glyph("bayes", "name")
_BLANK, _PRIME = Glyph("·"), Glyph("′")
_USUAL = {"class": ("H", "hypothesis_class"), "distribution": ("D", "distribution"), "sample": ("S", "sample")}
_LOSSES = {("l", "prediction"): "loss", ("ell", "hypothesis"): "hypothesis_loss"}
_INTRODUCING = (
    "sample_size",
    "hypothesis",
    "hypothesis_class",
    "prediction",
    "risk",
    "empirical_risk",
    *_LOSSES.values(),
)


def ambiguous(notation: Lexicon, variables: set[Term], named: Sequence[Term]) -> frozenset[str]:
    """The entries of a notation that would take a variable's letter, or give two things one symbol."""
    if not notation.templates:
        return frozenset()
    own = {term.args[0] for term in named if term.data[0] == "loss" and term.data[1:] in _LOSSES}
    names = [name.data[0] for name in variables - own]
    letters = {stem(symbol(name)) for name in names}
    letters |= {stem(notation.filled(notation.symbols[name])) for name in names if name in notation.symbols}
    found = set()
    for key in notation.templates.keys() & _INTRODUCING:
        box = notation.filled(notation.templates[key], dict.fromkeys("".join(FIELDS[key]), _BLANK))
        if letters & {part.text for part in descendants(box) if isinstance(part, Glyph) and part.kind == "letter"}:
            found.add(key)
    for name in variables:
        kinds, key = RENAMED.get(stem(symbol(name.data[0])), ((name.sort.kind,), ""))
        found |= {key} if name.sort.kind not in kinds else set()
    for key, slot in (("risk", "#D"), ("empirical_risk", "#S")):
        sources = {term.args[2] for term in named if term.data[0] == key}
        found |= {key} if len(sources) > 1 and slot not in notation.templates.get(key, slot) else set()
    return frozenset(found)


def _usual(p: Printer, term: Term, box: Box) -> Box:
    """What the notation calls a sample, loss, class or distribution that has the usual name."""
    role, name = term.data[:2]
    if key := _LOSSES.get(term.data[1:]):
        written = p.written(key, **dict.fromkeys(FIELDS[key][0], _BLANK))
        return box if written is None else edge(written, 0)
    letter, key = _USUAL.get(role, ("", ""))
    if role == "sample":
        return (p.written(key, m=p.small(term.args[1])) if name == letter else None) or box
    written = p.written(key) if stem(symbol(name)) == letter else None
    return box if written is None else with_stem(symbol(name), written)


def _name(p: Printer, term: Term) -> Box:
    """Of a sample, loss, class or distribution. Namesakes are numbered."""
    role, name = term.data[:2]
    box = _usual(p, term, (calligraphic if role in ("class", "distribution") else symbol)(name))
    if role == "loss" and term.args[0].op != "var" and len(name.partition("_")[0]) > 3:
        box = Glyph(name.replace("_", "-"), "name")
    namesakes = [other for other in p.having(role) if other.data[1] == name]
    return subscript(box, number(namesakes.index(term) + 1)) if len(namesakes) > 1 and term in namesakes else box


def _fixed(name: Callable[[Printer, Term], Box], at: Callable[[Printer, Box, list[Term]], Box] = applied) -> Layout:
    """A symbol of the notation's own. It is numbered if something else in sight has the role or the symbol."""

    def layout(p: Printer, term: Term, given: list[Term]) -> Box:
        own, box = term.args[0].data[0] if term.args[0].op == "var" else None, name(p, term)
        taken = [used for other, used in p.names.items() if other != own]
        rivals = [other for other in dict.fromkeys([*p.having(term.data[0]), term]) if name(p, other) == box]
        if box in taken or len(rivals) > 1:
            free = (numbered for n in count(1) if (numbered := subscript(box, number(n))) not in taken)
            box = next(islice(free, rivals.index(term), None))
        return at(p, box, given)

    return layout


def short_names(p: Printer, variables: set[Term]) -> dict[str, Box]:
    """The only sample in sight has X_i and Y_i, its copy X′_i and Y′_i, and the only finite class h_k."""
    samples, finite = p.having("sample"), [term for term in p.having("class") if term.data[2:] == ("finite",)]
    sequences = [*(samples[0].args[3:] if len(samples) == 1 else ()), *(finite[0].args[2:] if len(finite) == 1 else ())]
    sequences += [name for name in variables if not (finite or p.plain) and _lists_predictors(name)]
    sequences += [name for name in variables if not (samples or p.plain) and _lists_examples(name)]
    found: dict[str, Box] = {}
    for name in (sequence.data[0] for sequence in sequences if sequence.op == "var"):
        short, own = name.partition("_")[0], symbol(name)
        copies = [
            x.data[0] for x in variables if isinstance(own, Script) and symbol(x.data[0]) == replace(own, above=_PRIME)
        ]
        others = [other for other in variables if other.data[0] not in (name, *copies)]
        if not any(_could_be_member(symbol(short), other) for other in others) and len(copies) < 2:
            is_free = symbol(short + "'") not in (symbol(other.data[0]) for other in others)
            found |= {name: p.look(short, "function")} | {
                copy: p.look(short + "'", "function") for copy in copies if is_free
            }
    return found


def _lists_predictors(name: Term) -> bool:
    """As the h_H of a finite class H does, where only its members are in sight."""
    takes = name.sort.parts
    return bool(re.fullmatch("h_[A-Z]", name.data[0])) and takes[:1] == (INT,) and takes[1].kind == "function"


def _lists_examples(name: Term) -> bool:
    return name.data[0] in ("X_S", "Y_S") and name.random and name.sort.parts[:1] == (INT,)


def _could_be_member(sequence: Box, other: Term) -> bool:
    box = symbol(other.data[0])
    if isinstance(box, Script):
        return box.base == sequence and box.below is not None
    return box == sequence and other.sort.kind == "function" and other.sort.parts[0] == INT


def _group(p: Printer, term: Term, given: list[Term]) -> Box | None:
    if given:
        return None
    if shorthand.is_symbol(term):
        return shorthand.written(p, term) or p(term.args[0])
    return Brace(p(term.args[0]), tuple(parse(term.data[1]))) if term.data[1] else parens(p(term.args[0]))


def _slice(p: Printer, term: Term, given: list[Term]) -> Box:
    _, matrix, *ends = term.args
    spans = listed(*map(partial(_span, p.small), ends[::2], ends[1::2], matrix.sort.shape))
    if p.plain:
        return row(p(matrix, Level.APPLIED), Fence("[", spans, "]"))
    name = p(matrix)
    return subscript(parens(name) if isinstance(name, Script) or p.has_subscripted(name) else name, spans)


def _stretch(p: Printer, term: Term, given: list[Term]) -> Box:
    first, *others = map(p, term.args[1:])
    return Fence("(", listed(first, *(part for other in others for part in (DOTS, other))), ")")


def _span(p: Printer, low: Term, end: Term, size: Term) -> Box:
    first, last = shifted(low, int(not p.plain)), shifted(end, 0)
    if low == ZERO and end == size:
        return Glyph(":")
    return p(first) if shifted(low, 1) == last else row(p(first), Glyph(":"), p(last))


def _blocks(p: Printer, term: Term, given: list[Term]) -> Box:
    blocks = [block.args[0] if block.op == "table" and len(block.args) == 1 else block for block in term.args[1:]]
    return matrix_of([*map(p.small, blocks)], int(term.data[2]))


def _loss(p: Printer, term: Term, given: list[Term]) -> Box | None:
    if term.args[0].op != "var":
        return None
    key = _LOSSES.get(term.data[1:], "")
    if term.data[2] == "prediction" and len(given) == 2:
        written = p.written(key, p=p(given[0]), y=p.small(given[1]))
        return written or call(subscript(_name(p, term), p.small(given[1])), p(given[0]))
    whole = term.data[2] == "hypothesis" and len(given) > 1
    written = p.written(key, h=p(given[0]), z=listed(*arguments(p, *given[1:]))) if whole else None
    return written or applied(p, _name(p, term), given)


def _class(p: Printer, term: Term, given: list[Term]) -> Box:
    return related(p(given[0], Level.SUM), "∈", _name(p, term)) if given else _name(p, term)


def _has_several_losses(p: Printer) -> bool:
    return len({other.args[1] for role in ("risk", "empirical_risk") for other in p.having(role)}) > 1


def _bayes_risk(p: Printer, term: Term) -> Box:
    if _has_several_losses(p):
        return superscript(subscript(_L, _BAYES), _name(p, term.args[1]))
    return p.written("bayes_risk") or subscript(_L, _BAYES)


def _risk(p: Printer, term: Term, given: list[Term]) -> Box:
    _, loss, over = term.args
    head = subscript(_L, _name(p, over))
    if _has_several_losses(p):
        return applied(p, superscript(head, _name(p, loss)), given)
    slots = {"D": _name(p, over)} if term.data[0] == "risk" else _of_sample(p, over)
    return p.written(term.data[0], h=p(given[0]) if given else _BLANK, **slots) or applied(p, head, given)


def _of_sample(p: Printer, sample: Term) -> dict[str, Box]:
    return {"S": _name(p, sample), "m": p.small(sample.args[1])}


def _erm(p: Printer, term: Term) -> Box:
    h, slots = p.written("hypothesis") or _H, _of_sample(p, term.args[3])
    return p.written("erm", h=h, **slots) or subscript(Marked("hat", h), slots["S"])


def _bayes_predictor(p: Printer, term: Term) -> Box:
    h = p.written("hypothesis") or _H
    return p.written("bayes_predictor", h=h) or subscript(h, _BAYES)


LAYOUTS: dict[str, Layout] = {
    "group": _group,
    "written": lambda p, term, given: None if given else replace(p, as_written=True)(term.args[0]),
    **dict.fromkeys(("defined", "standard"), definitions.use),
    "recursion": recursion.by_name,
    **sets.LAYOUTS,
    "no_value": lambda p, term, given: Glyph("undefined", "name"),
    "slice": _slice,
    "stretch": _stretch,
    "blocks": _blocks,
    "sample": lambda p, term, given: None if given else _name(p, term),
    "loss": _loss,
    "class": _class,
    "risk": _risk,
    "empirical_risk": _risk,
    "distribution": lambda p, term, given: _name(p, term),
    "erm": _fixed(_erm, predicted),
    "learned": lambda p, term, given: predicted(p, p.look(term.data[1], "function"), given),
    "bayes_risk": _fixed(_bayes_risk),
    "bayes_predictor": _fixed(_bayes_predictor, predicted),
    "regression_function": _fixed(lambda p, term: Glyph("η", "letter")),
}
