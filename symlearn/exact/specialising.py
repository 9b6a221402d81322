"""A hypothesis that cannot be evaluated, restated for a prover with the instance written into it."""

from collections.abc import Iterator
from contextlib import suppress

from flint import fmpq

from ..kernel.binding import open_with, substitute, transform, unnamed
from ..kernel.build import FALSE, TRUE, all_of, total
from ..kernel.definedness import defined
from ..kernel.definitions import definition
from ..kernel.errors import SortError
from ..kernel.terms import INT, OPERATORS, Term, num
from .machine import Machine, loosened, with_names
from .probability import joint
from .ranges import range_of
from .reals import fraction
from .signals import Undecided, Undefined, Value


def cases(machine: Machine, formula: Term) -> Iterator[Term]:
    """Formulas that all hold just if this one does: its conjuncts, at each integer of a range."""
    op, args = formula.op, formula.args
    parts: list[Term] | None = None
    if op in ("and", "named"):
        parts = list(args if op == "and" else args[:1])
    elif op == "implies" and not args[0].random:
        with suppress(Undecided, Undefined):
            parts = [args[1]] if machine.value(args[0], (), machine.nowhere) else []
    elif op == "forall" and args[0].data == INT and not any(guard.random for guard in args[0].args[0].args[:1]):
        listed = range_of(machine, formula, (), machine.nowhere)
        if listed is not None and all(type(i) is fmpq for i in listed):
            parts = [open_with(args[0], num(fraction(i))) for i in listed]
    if parts is None:
        yield formula
    for part in parts or ():
        yield from cases(machine, part)


def specialised(machine: Machine, hypothesis: Term) -> Term:
    """A formula with no variable, which implies that the hypothesis has a value and holds at the instance.

    That it has a value is stated first: a function of the instance may ignore an argument that has none.
    """
    formula = _worked_out(machine, unnamed(all_of([defined(hypothesis), hypothesis])))
    values = {name: value for name, value in machine.values.items() if not name.random}
    try:
        for _ in values:  # a value may mention other variables
            formula = substitute(formula, {name: values[name] for name in formula.free & values.keys()})
    except SortError:
        raise Undecided("the instance cannot be written into a hypothesis") from None
    if formula.free:
        raise Undecided("the instance cannot be written into a hypothesis")
    return formula


def _worked_out(machine: Machine, formula: Term) -> Term:
    """With each rational part as a number, and each expectation as a finite sum."""

    def visit(part: Term, *_: object) -> Term | None:
        if part.free and part.sort.scalar and not part.loose and not part.random:
            with suppress(Undecided, Undefined):
                return _constant(machine.value(part, (), machine.nowhere))
        return transform(_over_the_law(machine, part), visit) if OPERATORS[part.op].freezes else None

    return transform(formula, visit)


def _over_the_law(machine: Machine, term: Term) -> Term:
    """An operator of probability whose argument may mention bound variables, as a sum or a conjunction."""
    whole, names = with_names(term)
    if (meaning := definition(whole)) is not None:
        return loosened(meaning, names)
    if term.op not in ("expect", "almost_surely", "integrable"):
        raise Undecided(f"{term.op} cannot be written as a finite sum")
    (body,) = term.args
    random = [part for part in body.subterms(lambda part: part.random and bool(part.loose)) if part.random]
    sources = [part for part in random if not part.loose]
    if any(part.op == "cond" and part.loose for part in random):
        raise Undecided("a conditional expectation cannot be written as a finite sum")
    try:
        rows = joint(machine, sources, ())
    except Undefined:
        raise Undecided("a part has no value where a guard may keep it from being read") from None
    weights: dict[Term, Value] = {}
    for weight, *values in rows:
        case = _replaced(body, dict(zip(sources, map(_constant, values), strict=True)))
        weights[case] = weights.get(case, 0) + weight
    if term.op == "expect":
        return total([_constant(weight) * case for case, weight in weights.items()], term.sort)
    return TRUE if term.op == "integrable" else all_of(weights)


def _replaced(term: Term, values: dict[Term, Term]) -> Term:
    """An expectation inside is not random, and so is left as it is."""
    return transform(term, lambda part, *_: values.get(part) if part.random else part)


def _constant(value: Value) -> Term:
    if type(value) is bool:
        return TRUE if value else FALSE
    if type(value) is not fmpq or value.height_bits() > 1000:
        raise Undecided("a value is not a short rational")
    return num(fraction(value))
