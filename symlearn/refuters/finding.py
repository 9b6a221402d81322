"""A confirmed counterexample, and how to say it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from flint import ctx, fmpq

from ..kernel.binding import open_with, substitute, transform
from ..kernel.definedness import defined, domain
from ..kernel.evaluation import Instance, Judgement, Law, Ruling
from ..kernel.evaluation.machine import Machine
from ..kernel.evaluation.matrices import Matrix
from ..kernel.evaluation.reals import HALF, PRECISIONS, ZERO, Real, rational, refined
from ..kernel.evaluation.signals import Value
from ..kernel.statement import Statement
from ..kernel.terms import INT, Term, node, variable
from ..render.text import text
from ..status import Status
from .constructions import is_helper
from .sketch import literal, simplified
from .survey import bare


@dataclass(frozen=True)
class Finding:
    """At this instance the hypotheses hold, and the claim is false or has no value. The kernel evaluated both."""

    statement: Statement
    instance: Instance
    judgement: Judgement

    @property
    def status(self) -> Status:
        return Status.REFUTED if self.judgement.ruling is Ruling.FAILS else Status.UNDEFINED

    @cached_property
    def term(self) -> Term:
        """The part of the claim that is false, or the innermost term that has no value."""
        term, values = self.judgement.term, [literal(value) for value in self.judgement.bindings]
        assert term is not None
        if any(value is None or not value.sort.scalar for value in values[: term.loose]):
            return self.statement.claim if self.judgement.whole is None else self.judgement.whole

        def visit(part: Term, level: int, _: bool) -> Term | None:
            if part.loose <= level:
                return part
            return values[part.data[0] - level] if part.op == "bound" else None

        return transform(term, visit)

    @property
    def missing(self) -> Term | None:
        """A hypothesis under which that term would have a value; None if the claim is false."""
        term, whole = self.judgement.term, self.judgement.whole
        if term is None or whole is None:
            return None
        if term.op == "expect_given" and not term.loose:
            return node("prob", term.args[1]) > 0
        return defined(whole) if term.loose or term.op == "series" else domain(term)

    def describe(self) -> str:
        """In plain words, such as: n = 2; Z is 0 or 2, each with probability 1/2: left 1/2, right 1/4."""
        place = describe(self.instance)
        return f"{place}: {self._fault()}" if place else self._fault()

    def _fault(self) -> str:
        if self.missing is not None:
            return f"{text(self.term)} has no value. Missing hypothesis: {text(self.missing)}"
        sides, claim = list(map(simplified, self.judgement.sides)), bare(self.statement.claim)
        part = "" if self.term == claim else f"{text(self.term)} fails, with "
        if not sides or not all(type(side) in (fmpq, Real, Matrix) for side in sides):
            return f"it is false that {text(self.term)}"
        where = " (on an outcome of positive probability)" if self.term.random else ""
        digits = next((k for k in (6, 12, 24, 48) if _shown(sides[0], k) != _shown(sides[1], k)), 6)
        return f"{part}left {_shown(sides[0], digits)}, right {_shown(sides[1], digits)}{where}"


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


def _shown(value: Value, digits: int | None = None) -> str:
    """Exactly, or else to so many digits."""
    if type(value) is Matrix:
        rows = [", ".join(_shown(entry, digits) for entry in row) for row in value.rows]
        return f"({', '.join(rows)})" if value.shape[1] == 1 else "[[" + "], [".join(rows) + "]]"
    if type(value) is fmpq and (digits is None or len(_exactly(value)) <= 2 * digits):
        return _exactly(value)
    with ctx.workprec(PRECISIONS[-1]):
        ball = refined(value, {})
        if ball.rel_accuracy_bits() < 20:
            return f"between {float(ball.lower()):.4g} and {float(ball.upper()):.4g}"
        mantissa, e, exponent = ball.str(digits, radius=False).partition("e")
        return f"≈ {mantissa.rstrip('0').rstrip('.') if '.' in mantissa else mantissa}{e}{exponent}"


def _cases(function: Term) -> tuple[list[tuple[Term, Term]], Term]:
    """The listed arguments and values of a table, and its value elsewhere."""
    rows, body = [], function.args[0]
    while body.op == "ite" and body.args[0].op == "eq" and body.args[0].args[0].op == "bound":
        if body.args[0].args[1].loose or body.args[1].loose:
            break
        rows.append((body.args[0].args[1], body.args[1]))
        body = body.args[2]
    return rows, body


def _written(value: Term) -> str:
    if value.op == "num":
        return _shown(rational(value.data))
    if value.op == "table" and not value.free:
        machine = Machine(Instance())
        return _shown(machine.value(value, (), machine.nowhere))
    if value.op == "lambda" and not (cases := _cases(value))[1].loose:
        listed = [f"{_written(result)} at {_written(argument)}" for argument, result in cases[0]]
        return f"({', '.join(listed)}, else {_written(cases[1])})" if listed else _written(cases[1])
    return text(value)


def _assignment(name: Term, value: Term) -> str:
    if value.op != "lambda":
        return f"{text(name)} = {_written(value)}"
    x = variable(value.hint or "x", value.data)
    rows, usual = _cases(value)
    if usual.loose:
        return f"{text(name)}({text(x)}) = {text(open_with(value, x))}"
    opening, closing = "[]" if value.data == INT else "()"
    listed = [f"{text(name)}{opening}{_written(at)}{closing} = {_written(result)}" for at, result in rows]
    return ", ".join(
        [*listed, f"{'otherwise ' * bool(rows)}{text(name)}{opening}{text(x)}{closing} = {_written(usual)}"]
    )


def _bracketed(parts: list[str]) -> str:
    return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"


def _either(options: list[str]) -> str:
    return f"{', '.join(options[:-1])} or {options[-1]}"


def _distribution(law: Law) -> str:
    subject = _bracketed([text(name) + "[i]" * law.repeated for name in law.variables])
    atoms = [_bracketed([_written(value) for value in atom]) for atom in law.atoms]
    subject = f"independently for each i, {subject}" if law.repeated and len(atoms) > 1 else subject
    if len(atoms) == 1:
        return f"{subject} is always {atoms[0]}"
    if len(set(law.weights)) == 1:
        return f"{subject} is {_either(sorted(atoms))}, each with probability {law.weights[0]}"
    options = sorted(f"{atom} with probability {weight}" for atom, weight in zip(atoms, law.weights, strict=True))
    return f"{subject} is {_either(options)}"


def _assignments(instance: Instance) -> Iterator[str]:
    numbers = {name: value for name, value in instance.values.items() if is_helper(name) and value.op == "num"}
    for name in sorted(instance.values, key=lambda name: (name.sort != INT, is_helper(name), not name.sort.scalar)):
        if name not in numbers:
            yield _assignment(name, substitute(instance.values[name], numbers))


def describe(instance: Instance) -> str:
    """The values and laws of an instance, in plain words."""
    laws = [_distribution(law) for law in instance.laws]
    apart = ["these are independent"] * (sum(len(law.atoms) > 1 for law in instance.laws) > 1)
    return "; ".join([*_assignments(instance), *laws, *apart])
