"""A counterexample set out on a page: its numbers in a sentence, its functions and laws in tables."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from ..checking.instance_words import cases, fault, is_chosen
from ..exact import Law
from ..instances.hypotheses import is_helper
from ..kernel.binding import apply, substitute
from ..kernel.terms import INT, Term, node, num, variable
from ..refuters import Finding
from ..render.blocks import Block, Paragraph, Table
from ..render.boxes import Box, Glyph, call, related
from ..render.exposition.wording import enumerated
from ..render.layout.context import Printer
from ..render.messages import message
from ..render.prose import Prose, Strong, sentence

_MOST_COLUMNS, _MOST_MEMBERS = 8, 8


def tabulated(p: Printer, finding: Finding) -> list[Block] | None:
    """None if it has something that fits neither a sentence nor a table, such as a function of two arguments."""
    p, laws = p.small, finding.instance.laws
    values = dict(_values(p, finding))
    chosen = {name: value for name, value in values.items() if is_chosen(value)}
    functions = {name: cases(value) for name, value in values.items() if value.op == "lambda"}
    points = sorted({x for rows, _ in functions.values() for x, _ in rows}, key=lambda x: x.order)
    results = [y for rows, usual in functions.values() for y in (usual, *dict(rows).values())]
    is_plain = all(y.op == "num" for y in (*results, *points)) and not any(v.args[2:] for v in chosen.values())
    is_plain &= all(name.sort.parts[0] != INT for name in functions) and not finding.named_laws
    is_plain &= all(_entry(value).op in ("num", "table") for law in laws for atom in law.atoms for value in atom)
    if not is_plain or max(len(points), *(len(law.atoms) for law in laws), 0) > _MOST_COLUMNS:
        return None
    taken: list[Prose] = [[related(p(x), "=", p(y))] for x, y in values.items() if x not in {*chosen, *functions}]
    taken += [[related(p(f), "=", p(usual)), " everywhere"] for f, (_, usual) in functions.items() if not points]
    words: Prose = [Strong("Counterexample."), *([" Take ", *enumerated(taken), "."] if taken else [])]
    for name, value in chosen.items():
        words += [" Let ", p(name), f" be the first member with the {value.data[1]} ", p(value.args[1]), "."]
    tables = [_function_table(p, functions, points)] if points else []
    for said, table in _laws(p, laws):
        words += [" ", *said] * bool(said)
        tables += [table] if table else []
    words += [" The other values are these:" if taken else " The values are these:"] * bool(tables)
    outcome = _outcome(p, finding)
    return [Paragraph(words), *tables, Paragraph(outcome)] if tables else [Paragraph([*words, " ", *outcome])]


def _values(p: Printer, finding: Finding) -> Iterator[tuple[Term, Term]]:
    """Each variable with its value, and the members of a finite class one by one."""
    values = finding.instance.values
    numbers = {name: value for name, value in values.items() if is_helper(name) and value.op == "num"}
    counts = {term.args[2]: term.args[1] for term in p.having("class") if term.data[2] == "finite"}
    for name in sorted(values, key=lambda name: (name.random, name.sort != INT, not name.sort.scalar)):
        value, count = substitute(values[name], numbers), values.get(counts.get(name, name), counts.get(name, name))
        if name in counts and value.op == "lambda" and count.op == "num" and count.data <= _MOST_MEMBERS:
            yield from ((apply(name, k), _entry(value, k)) for k in map(num, range(1, int(count.data) + 1)))
        elif name in finding.statement.variables:
            yield name, value


def _entry(value: Term, index: Term | None = None) -> Term:
    """A member of a sequence. Without an index, the one value of a sequence that is constant."""
    if value.op != "lambda" or value.data != INT:
        return value
    rows, usual = cases(value)
    if index is None:
        return value if rows or usual.loose else usual
    return dict(rows).get(index, apply(value, index) if usual.loose else usual)


def _function_table(
    p: Printer, functions: Mapping[Term, tuple[list[tuple[Term, Term]], Term]], points: Sequence[Term]
) -> Table:
    x = Glyph("x", "letter")
    rows = [_row([x], [*map(p, points), "elsewhere"])]
    for name, (listed, usual) in functions.items():
        known = dict(reversed(listed))
        rows.append(_row([call(p(name), x)], [*(p(known.get(point, usual)) for point in points), p(usual)]))
    return Table(rows, "values")


def _row(head: Prose, cells: Sequence[str | Box]) -> list[Prose]:
    others: list[Prose] = [[cell] for cell in cells]
    return [head, *others]


def _tupled(p: Printer, terms: Sequence[Term]) -> Box:
    terms = [term.args[0] if term.op == "table" and len(term.args) == 1 else term for term in terms]
    return p(node("tuple", *terms) if len(terms) > 1 else terms[0])


def _subject(p: Printer, law: Law, index: Term | None = None) -> Box:
    place = variable("i", INT) if index is None else index
    return _tupled(p, [apply(name, place) if name.sort.parts[:1] == (INT,) else name for name in law.variables])


def _laws(p: Printer, laws: Sequence[Law]) -> Iterator[tuple[Prose, Table | None]]:
    first: dict[object, Law] = {}
    apart: list[Prose] = []
    for law in sorted(laws, key=lambda law: law.repeated):
        atoms = [_tupled(p, [*map(_entry, atom)]) for atom in law.atoms]
        model, subject = first.setdefault(frozenset(zip(atoms, law.weights, strict=True)), law), _subject(p, law)
        if law.repeated and not model.repeated:
            yield ["The ", subject, " are independent copies of ", _subject(p, model), "."], None
        elif len(atoms) == 1:
            yield ["Let ", subject, " always be ", atoms[0], "."], None
        else:
            how = " be independent." if law.repeated else " be all the same."
            is_sequence = any(name.sort.parts[:1] == (INT,) for name in law.variables)
            table = Table([_row([subject], atoms), _row(["probability"], [p(num(w)) for w in law.weights])], "values")
            yield ["Let the ", subject, how] if is_sequence else [], table
            apart.append([subject])
    yield ["Let ", *enumerated(apart), " be independent of each other."] if apart[1:] else [], None


def _outcome(p: Printer, finding: Finding) -> Prose:
    rolls: list[Prose] = [
        [related(_subject(p, law, at), "=", _tupled(p, [_entry(value, at) for value in law.atoms[face]]))]
        for law, index, face in finding.judgement.rolls
        if len(law.atoms) > 1
        for at in [num(index) if law.repeated else None]
    ]
    said = fault(finding)
    said = "the left side is" + said[4:].replace(", right ", " and the right side is ") if said[:5] == "left " else said
    opening: Prose = ["With positive probability ", *enumerated(rolls), ", and then "] if rolls else ["Then "]
    return sentence([*opening, *message(said.replace("is ≈", "is about"))])
