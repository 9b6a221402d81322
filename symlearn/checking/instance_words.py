"""Numbers, functions, laws and counterexamples in plain words."""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import ROUND_CEILING, ROUND_FLOOR, Context

from flint import fmpq

from ..exact import Instance, Law, Ruling, judge
from ..exact.matrices import Matrix, entries
from ..exact.reals import HALF, PRECISIONS, ZERO, Real, rational, refined
from ..exact.signals import Value
from ..instances.classes import CHOSEN, MAX_MEMBERS, listed
from ..instances.hypotheses import is_helper
from ..instances.numbers import simplified
from ..kernel.binding import apply, open_with, substitute
from ..kernel.definitions import bare
from ..kernel.statement import Statement
from ..kernel.terms import BOOL, INT, Term, num, variable
from ..language.roles import CLASS, role_of
from ..refuters import Finding
from ..render.layout.names import HOLE
from ..render.text import text
from ..theories.enclosures import working_precision

_EMPTY = {"sum": "0, where SymPy would negate it", "product": "1, where SymPy would invert it"}
MAX_ALIKE = 8  # of the numbers that share a value and are still listed one by one


def _exactly(x: Value) -> str:
    """A rational, with a long run of zeros as a power of ten."""
    if x.height_bits() > 24:
        for whole in (ZERO, fmpq((x + HALF).floor())):
            if rest := x - whole:
                top, bottom = str(abs(rest.p)), str(rest.q)
                digits = top.rstrip("0"), bottom.rstrip("0")
                exponent = len(top) - len(digits[0]) - len(bottom) + len(digits[1])
                if abs(exponent) >= 6 and max(map(len, digits)) <= 6:
                    factor = fmpq(*map(int, digits))
                    start = f"{whole} {'−' if rest < 0 else '+'} " if whole else "-" * (rest < 0)
                    return f"{start}{f'{factor}·' * (factor != 1)}10^{exponent}"
    return str(x)


def shown(value: Value, digits: int | None = None) -> str:
    """Exactly, or else to so many digits."""
    if type(value) is Matrix:
        rows = [", ".join(shown(entry, digits) for entry in row) for row in value.rows]
        return f"({', '.join(rows)})" if value.shape[1] == 1 else "[[" + "], [".join(rows) + "]]"
    if type(value) is fmpq and (digits is None or len(_exactly(value)) <= 2 * digits):
        return _exactly(value)
    with working_precision(PRECISIONS[-1]):
        ball = refined(value, {})
        if ball.rel_accuracy_bits() < 20:
            ends = ((ROUND_FLOOR, ball.lower()), (ROUND_CEILING, ball.upper()))
            low, high = (float(Context(4, way).create_decimal(float(end))) for way, end in ends)
            return f"between {low:.4g} and {high:.4g}"
        mantissa, e, exponent = ball.str(digits, radius=False).partition("e")
        return f"≈ {mantissa.rstrip('0').rstrip('.') if '.' in mantissa else mantissa}{e}{exponent}"


def cases(function: Term) -> tuple[list[tuple[Term, Term]], Term]:
    """The listed arguments and values of a table, and its value elsewhere."""
    rows, body = [], function.args[0]
    while body.op == "ite" and body.args[0].op == "eq" and body.args[0].args[0].op == "bound":
        if body.args[0].args[1].loose or body.args[1].loose:
            break
        rows.append((body.args[0].args[1], body.args[1]))
        body = body.args[2]
    return rows, body


def _rows(value: Term) -> Iterator[tuple[str, str]]:
    """A function's arguments, each in its brackets, with the result. The first row that fits applies."""
    if value.op != "lambda":
        yield "", _written(value)
        return
    rows, usual = cases(value)
    x = variable(value.hint or "x", value.data)
    brackets = "[{}]" if value.data == INT else "({})"
    for argument, result in rows:
        yield from ((brackets.format(_written(argument)) + rest, found) for rest, found in _rows(result))
    anything = text(x) if usual.loose or value.data == INT else "·"
    for rest, found in _rows(open_with(value.with_args(usual), x)):
        yield brackets.format(anything) + rest, found


def _written(value: Term) -> str:
    if value.op == "num":
        return shown(rational(value.data))
    if value.op == "table" and all(entry.op == "num" for entry in value.args):
        rows, columns = (int(size.data) for size in value.sort.shape)
        return shown(Matrix.of(rows, columns, lambda i, j: rational(value.args[i * columns + j].data)))
    if value.op == "lambda" and not (table := cases(value))[1].loose:
        known = [f"{_written(result)} at {_written(argument)}" for argument, result in table[0]]
        return f"({', '.join(known)}, else {_written(table[1])})" if known else _written(table[1])
    return text(value)


def is_chosen(value: Term) -> bool:
    return value.op == "named" and value.data[0] == CHOSEN


def _at_arguments(name: str, arguments: str) -> str:
    """The first arguments go into the holes of a name that has some."""
    while HOLE in name and (first := re.match(r"\(([^()]*)\)|\[([^][]*)\]", arguments)):
        name, arguments = name.replace(HOLE, first[0][1:-1], 1), arguments[first.end() :]
    return name + arguments.replace(")(", ", ")


def _assignment(name: str, value: Term) -> str:
    if is_chosen(value):
        among = f"of {', '.join(map(text, value.args[2:]))}" if value.args[2:] else "member"
        return f"{name} is the first {among} with the {value.data[1]} {text(value.args[1])}"
    if (members := listed(value)) and value.data.parts[1:] != (BOOL,):
        return f"{name} = {{{', '.join(text(member) for member, _ in members)}}}"
    if value.op == "lambda" and value.sort.parts[1] == BOOL and value.args[0].op != "ite":
        return f"{name} = {text(value)}"
    *rows, last = (f"{_at_arguments(name, arguments)} = {result}" for arguments, result in _rows(value))
    return ", ".join([*rows, f"otherwise {last}" if rows else last])


def _members(name: Term, value: Term, count: int) -> Iterator[str]:
    """Those of a finite class, one by one."""
    if value.op != "lambda" or count > 2 * MAX_MEMBERS:
        yield _assignment(text(name), value)
        return
    for k in map(num, range(1, count + 1)):
        yield _assignment(text(apply(name, k)), _at(value, k))


def _at(sequence: Term, index: Term) -> Term:
    rows, usual = cases(sequence)
    return dict(rows).get(index, apply(sequence, index) if usual.loose else usual)


def _assignments(instance: Instance, statement: Statement) -> Iterator[str]:
    values = instance.values
    numbers = {name: value for name, value in values.items() if is_helper(name) and value.op == "num"}
    parts = [part for formula in (statement.claim, *statement.given) for part in formula.subterms()]
    labels = {part.args[0]: part for part in parts if part.op == "named" and part.sort.kind == "function"}
    # A spare hypothesis that no class holds plays no part.
    written = [part for value in values.values() for part in (value.args[2:] if is_chosen(value) else [value])]
    needed = set(statement.variables).union(*(part.free for part in written))
    counts = {part.args[2]: part.args[1] for part in parts if role_of(part) == CLASS and part.data[2] == "finite"}
    plain = Counter(values[name] for name in statement.variables if name in values and values[name].op == "num")
    usual = [value for value, count in plain.most_common(1) if count > MAX_ALIKE]
    for name in sorted(values, key=lambda name: (name.random, name.sort != INT, not name.sort.scalar)):
        if name in counts and (count := values.get(counts[name], counts[name])).op == "num":
            yield from _members(name, substitute(values[name], numbers), int(count.data))
        elif name in needed and name not in numbers and values[name] not in usual:
            yield _assignment(text(labels.get(name, name)), substitute(values[name], numbers))
    yield from (f"every other number is {_written(value)}" for value in usual)


def tupled(parts: list[str]) -> str:
    return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"


def _is_sequence(name: Term) -> bool:
    return name.sort.kind == "function" and name.sort.parts[0] == INT


def _subject(law: Law, index: object = "i") -> str:
    return tupled([text(name) + f"[{index}]" * _is_sequence(name) for name in law.variables])


def _options(law: Law) -> str:
    atoms = [tupled([_written(value) for value in atom]) for atom in law.atoms]
    if len(atoms) == 1:
        return f"always {atoms[0]}"
    even = len(set(law.weights)) == 1
    weighted = [f"{atom} with probability {weight}" for atom, weight in zip(atoms, law.weights, strict=True)]
    *others, last = sorted(atoms if even else weighted)
    return f"{', '.join(others)} or {last}" + f", each with probability {law.weights[0]}" * even


def _laws(laws: tuple[Law, ...]) -> Iterator[str]:
    first: dict[str, Law] = {}
    for law in sorted(laws, key=lambda law: law.repeated):
        model = first.setdefault(_options(law), law)
        if law.repeated and not model.repeated:
            yield f"the {_subject(law)} are independent copies of {_subject(model)}"
        else:
            how = "independently for each i, " if law.repeated else "for all i at once, "
            varies = len(law.atoms) > 1 and any(map(_is_sequence, law.variables))
            yield f"{how * varies}{_subject(law)} is {_options(law)}"
    varied = [law for law in laws if len(law.atoms) > 1 and (first[_options(law)].repeated or not law.repeated)]
    if len(varied) > 1:
        yield f"{' and '.join(map(_subject, varied))} are independent"


def _roll(law: Law, index: int, face: int) -> str:
    """What a law's variables are at one atom, and one index if it is repeated."""
    read = [_at(value, num(index)) if law.repeated and value.op == "lambda" else value for value in law.atoms[face]]
    values = tupled(list(map(_written, read)))
    return f"{_subject(law, index if law.repeated else 'i')} = {values}"


def fault(finding: Finding) -> str:
    if finding.missing is not None and finding.term.op in ("argmin", "argmax"):
        return f"{text(finding.term)} has no value, since no point or more than one attains the bound"
    if finding.missing is not None:
        return f"{text(finding.term)} has no value. Missing hypothesis: {text(finding.missing)}"
    if finding.judgement.ruling is Ruling.UNDEFINED:
        return f"a term has no value in {text(finding.term)}"
    sides, claim = list(map(simplified, finding.judgement.sides)), bare(finding.statement.claim)
    part = "" if finding.term == claim else f"{text(finding.term)} fails, with "
    # A side may stand for all the values of a bound variable.
    if not sides or not all(type(x) in (fmpq, Real) for side in sides for x in entries(side)):
        return f"it is false that {text(finding.term)}"
    digits = next((k for k in (6, 12, 24, 48) if shown(sides[0], k) != shown(sides[1], k)), 6)
    return f"{part}left {shown(sides[0], digits)}, right {shown(sides[1], digits)}"


def describe(finding: Finding) -> str:
    """Such as: n = 2; Z is 0 or 2, each with probability 1/2: left 1/2, right 1/4."""
    rolls = [_roll(law, index, face) for law, index, face in finding.judgement.rolls if len(law.atoms) > 1]
    parts = [*_assignments(finding.instance, finding.statement), *_laws(finding.instance.laws)]
    parts += map(text, finding.named_laws)
    place = "; ".join([*parts, f"when {' and '.join(rolls)}"] if rolls else parts)
    return f"{place}: {fault(finding)}" if place else fault(finding)


def reversed_range(finding: Finding) -> str:
    """A sentence, if a sum or product runs backwards at the instance. From n to n − 1, SymPy has it empty too."""
    statement = finding.statement
    for part in (part for term in (statement.claim, *statement.given) for part in term.subterms()):
        if part.op not in _EMPTY or any(end.loose or end.random for end in part.args[1:]):
            continue
        _, low, high = part.args
        if judge(Statement(high + 1 < low), finding.instance).ruling is Ruling.HOLDS:
            return f"The {part.op} from {text(low)} to {text(high)} runs backwards here, so it is {_EMPTY[part.op]}"
    return ""
