"""Small changes that might make a refuted claim true. They are guesses, for a prover to try."""

from collections.abc import Callable, Collection, Iterator
from fractions import Fraction
from itertools import chain, combinations, islice

from flint import fmpq

from ..exact import Ruling, judge
from ..exact.matrices import entries
from ..exact.reals import fraction
from ..instances.hypotheses import RELATIONS
from ..instances.numbers import simplified
from ..kernel.build import ONE, all_of, eq, for_range
from ..kernel.definitions import bare
from ..kernel.errors import RuleError
from ..kernel.statement import Statement
from ..kernel.terms import INT, Term, node, num
from ..refuters.finding import Finding
from ..refuters.search import Search
from ..render.text import text
from .searches import search_for

Edit = tuple[str, Statement]
MAX_EDITS, MAX_ADDED, STEPS = 400, 4, 20_000

_SIGNS = {"eq": "=", "le": "≤", "ge": "≥", "lt": "<", "gt": ">"}
_OTHER_RELATIONS = {"lt": ("le", "gt", "ge"), "gt": ("ge", "lt", "le"), "le": ("ge",), "ge": ("le",)}


def small_edits(statement: Statement, search: Search | None = None, barred: Collection[str] = ()) -> Iterator[Edit]:
    """Repairs, each with its description, likeliest first. Each survives the known counterexample and a quick search.

    Pass the search that found the fault, if there is one, so that it is not run again.
    """
    search = search or search_for(statement)
    finding = search.finding or search.run(2)
    if finding is None:
        return
    faults, seen = [finding.instance], {statement}
    candidates = chain(_mending(statement, finding), _rewordings(statement, search, barred), _hypotheses(statement))
    for description, edited in islice(candidates, MAX_EDITS):
        if edited in seen:
            continue
        seen.add(edited)
        trial = search_for(edited, thorough=False)
        if trial.statement.variables == search.statement.variables:
            rulings = (judge(trial.statement, instance, steps=STEPS).ruling for instance in faults)
            if any(ruling in (Ruling.FAILS, Ruling.UNDEFINED) for ruling in rulings):
                continue
        if (fault := trial.run(1)) is None and trial.passed:
            yield description, edited
        elif fault is not None and trial.statement.variables == search.statement.variables:
            faults.append(fault.instance)


def _mending(statement: Statement, finding: Finding | None) -> Iterator[Edit]:
    """Add what an undefined term lacks, and then what the next one does."""
    added: list[Term] = []
    for _ in range(MAX_ADDED):
        if finding is None or finding.missing is None or not finding.missing.free <= set(statement.variables):
            return
        added.append(finding.missing)
        description, mended = _assuming(statement, all_of(added))
        yield description, mended
        finding = search_for(mended, thorough=False).run(1)


def _assuming(statement: Statement, hypothesis: Term) -> Edit:
    return f"assume that {text(hypothesis)}", Statement(statement.claim, (*statement.given, hypothesis))


def _rewordings(statement: Statement, search: Search, barred: Collection[str]) -> Iterator[Edit]:
    claim = bare(statement.claim)

    def claiming(description: str, edited: Term) -> Edit:
        return description, Statement(edited, statement.given)

    def related(*ops: str) -> Iterator[Edit]:
        for op in (op for op in ops if op not in barred):
            yield claiming(f"write {_SIGNS[op]} for {_SIGNS[claim.op]}", node(op, *claim.args))

    yield from related(*_OTHER_RELATIONS.get(claim.op, ()))

    def replacing(*changes: Callable[[Term], Iterator[Term]]) -> Iterator[Edit]:
        for before, after, edited in (found for change in changes for found in replacements(claim, change)):
            yield claiming(_writing(before, after, claim), edited)

    yield from replacing(other_transposes, other_signs, other_constants)
    if claim.op in RELATIONS and claim.args[1].sort.kind in ("int", "real", "matrix"):
        for factor in _factors(statement, search):
            if claim.op == "eq" or factor.op != "num" or factor.data > 0:
                edited = claim.with_args(claim.args[0], factor * claim.args[1])
                yield claiming(f"multiply the right side by {text(factor)}", edited)
    yield from replacing(other_terms)
    if claim.op == "eq" and claim.args[0].sort.scalar:
        yield from related("le", "ge")


def _writing(before: Term, after: Term, claim: Term) -> str:
    """If one term of a sum changes, and the claim has it nowhere else, it is quoted alone with its sign."""
    if before.op == after.op == "add" and len(before.args) == len(after.args):
        changed = [(old, new) for old, new in zip(before.args, after.args, strict=True) if old != new]
        if len(changed) == 1:
            old, new = (_unsigned(part) for part in changed[0])
            if text(claim).count(old[1]) == 1:
                return f"write {' '.join(new)} for {' '.join(old)}"
    return f"write {text(after)} for {text(before)}"


def _unsigned(summand: Term) -> tuple[str, str]:
    """Its sign, and its text without that."""
    coefficient = summand.args[0] if summand.op in ("mul", "scale") else summand
    negative = coefficient.op == "num" and coefficient.data < 0
    size = _times(Fraction(-1), summand) if negative else summand
    return "−" if negative else "+", f"({text(size)})" if size.op == "add" else text(size)


def _factors(statement: Statement, search: Search) -> Iterator[Term]:
    """The ratio of the sides at the counterexample, and the usual suspects."""
    sides = search.finding.judgement.sides if search.finding else ()
    for left, right in zip(*(entries(simplified(side)) for side in sides), strict=True):
        if type(left) is type(right) is fmpq and left and right and (left / right).height_bits() <= 4:
            yield num(fraction(left / right))
    yield from (num(2), num(Fraction(1, 2)))
    for size in (name for name in statement.variables if name.sort == INT):
        yield from (size, size**-1)


def replacements(term: Term, change: Callable[[Term], Iterator[Term]]) -> Iterator[tuple[Term, Term, Term]]:
    """(a part, what it becomes, the whole after that), for one occurrence at a time; right sides first.

    The part reported is the smallest that can be printed alone and shows where the change is.
    """
    for changed in change(term):
        yield term, changed, changed
    if term.op == "named" and term.data[:1] in (("defined",), ("standard",), ("recursion",)):
        return  # its body is not in the claim
    for position in reversed(range(1 if term.op == "named" else len(term.args))):
        for before, after, arg in replacements(term.args[position], change):
            try:
                whole = arg if term.op == "named" else _with(term, position, arg)
            except RuleError:  # the shapes no longer fit
                continue
            if whole.op == arg.op == "transpose" or (whole.op == "pow" and whole.args[1] == ONE):
                continue
            vague = before.loose or before.op == "lambda" or (not before.args and term.op not in RELATIONS)
            yield (term, whole, whole) if vague else (before, after, whole)


def _with(term: Term, position: int, arg: Term) -> Term:
    return term.with_args(*term.args[:position], arg, *term.args[position + 1 :])


def _times(factor: Fraction, term: Term) -> Term:
    """With the factor merged into the term's coefficient."""
    if term.op == "num":
        return num(factor * term.data)
    if term.op not in ("mul", "scale") or term.args[0].op != "num":
        return factor * term
    coefficient, rest = factor * term.args[0].data, term.args[1:]
    if coefficient != 1:
        return term.with_args(num(coefficient), *rest)
    return rest[0] if len(rest) == 1 else term.with_args(*rest)


def _operands(term: Term) -> range:
    """The places of the terms of a sum, and of the argument of exp."""
    return range(len(term.args) if term.op in ("add", "exp") else 0)


def other_signs(term: Term) -> Iterator[Term]:
    yield from (_with(term, k, _times(Fraction(-1), term.args[k])) for k in _operands(term))
    if term.op == "log":
        yield -term


def other_transposes(term: Term) -> Iterator[Term]:
    if term.sort.kind == "matrix" and term.op in ("var", "transpose", "matmul", "inverse"):
        yield term.args[0] if term.op == "transpose" else term.T
    if term.op == "matmul":
        for k in range(len(term.args) - 1):
            first, second = term.args[k : k + 2]
            if first.sort == second.sort:
                yield term.with_args(*term.args[:k], second, first, *term.args[k + 2 :])


def other_constants(term: Term) -> Iterator[Term]:
    for factor in (Fraction(2), Fraction(1, 2)):
        if term.op == "num" and abs(term.data) not in (0, 1):
            yield num(term.data * factor)
        yield from (_with(term, k, _times(factor, term.args[k])) for k in _operands(term))


def other_terms(term: Term) -> Iterator[Term]:
    """A square, an inverse or an off-by-one."""
    if term.op == "pow" and term.args[1].op == "num":
        base, exponent = term.args[0], term.args[1].data
        yield from (base if k == 1 else base**k for k in (exponent + 1, exponent - 1) if k)
    elif term.sort.scalar and term.op in ("var", "norm", "opnorm", "expect", "abs"):
        yield from (term**2, *((term + 1, term - 1) if term.sort == INT else ()))
    elif term.op == "var" and term.sort.kind == "matrix" and len(set(term.sort.shape)) == 1:
        yield node("inverse", term)


def _nonnegative(sequence: Term, length: Term) -> Term:
    return for_range(1, length, lambda i: node("apply", sequence, i) >= 0)


def _hypotheses(statement: Statement) -> Iterator[Edit]:
    names = [name for name in statement.variables if name in statement.claim.free]
    sizes = [name for name in names if name.sort == INT]
    scalars = [name for name in names if name.sort.scalar]
    chance = [name for name in names if name.random and name.sort.kind != "function"]
    options = [node("independent", *pair) for pair in combinations(chance, 2)]
    for name in names:
        if name.sort.kind == "matrix" and name.sort.shape[1] != ONE:
            square = name.sort.shape[0] == name.sort.shape[1]
            options += [node(op, name) for op in ("symmetric", "invertible", "positive_definite") if square]
            options.append(node("invertible", name.T @ name))
        elif name.sort.kind == "function" and name.sort.parts[0] == INT and name.sort.parts[1].scalar:
            options += [_nonnegative(name, size) for size in sizes]
    for name in scalars:
        options += [name >= 2] if name.sort == INT else [name >= 0, name > 0, name <= 1, name < 1, name >= 1]
        options += [eq(node("expect", name), 0)] * name.random
    options += [order for x, y in combinations(scalars, 2) if x.sort == y.sort for order in (x <= y, y <= x)]
    yield from (_assuming(statement, option) for option in options if option != statement.claim)
