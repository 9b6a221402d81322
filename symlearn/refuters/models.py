"""Candidates from Z3, which finds the isolated points and thin regions of polynomial claims."""

import operator
import re
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any

from flint import fmpq, fmpq_poly

from ..exact.asymptotics import by_size
from ..exact.matrices import real_roots
from ..exact.reals import fraction, rational
from ..exact.signals import Undecided, Value
from ..instances.numbers import approximately, rounded
from ..instances.sketch import Candidate, Cell
from ..instances.survey import Survey
from ..kernel import solver
from ..kernel.build import TRUE, all_of, provided
from ..kernel.definedness import defined
from ..kernel.smt import Script
from ..kernel.terms import Term, num
from ..theories.functions import FUNCTIONS, power_facts

# The first limit counts Z3's own steps and so is the same on every machine. The second is for when it ignores that.
RESOURCES, SECONDS = 150_000, 3.0
_OPERATIONS: dict[str, Callable[[Value, Value], Value]] = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_OPERATIONS |= {"/": lambda x, y: x / y[0], "^": lambda x, y: x ** int(y[0])}


def questions(survey: Survey) -> list[Term]:
    """Conditions for the hypotheses to hold, and for the claim to be undefined or false; none unless all is scalar."""
    statement = survey.statement
    if not statement.variables or any(name.random or not name.sort.scalar for name in statement.variables):
        return []
    if any(part.op == "lambda" for part in survey.subterms):
        return []
    known = [fact for part in survey.subterms for fact in _facts(part)]
    given = [*statement.given, *map(defined, statement.given), *known]
    has_value = defined(statement.claim)
    faults = [~has_value] * (has_value != TRUE) + [has_value & ~statement.claim]
    return [all_of([*given, fault]) for fault in faults]


def _facts(part: Term) -> list[Term]:
    if part.op == "pow" and part.args[1].op == "num" and 1 < part.args[1].data.denominator <= 4:
        return power_facts(*part.args)[-1:]
    if (function := FUNCTIONS.get(part.op)) is None:
        return []
    # A fact that brings in another function would only give Z3 more to choose.
    known = set(part.subterms())
    alone = [fact for fact in function.facts(*part.args) if _functions(fact) <= known]
    return [provided(function.domain(*part.args), fact) for fact in alone]


def _functions(term: Term) -> set[Term]:
    return {part for part in term.subterms() if part.op in FUNCTIONS}


def model(survey: Survey, condition: Term) -> Candidate | None:
    """Values under which the condition holds, if exp, log and the like are taken to be anything."""
    script = Script([condition], integers=True)
    names = [name for name in survey.statement.variables if name in script.atoms]
    if not names:
        return None
    request = f"(check-sat)(get-value ({' '.join(script.atoms[name] for name in names)}))"
    answer = solver.run(f"(set-option :rlimit {RESOURCES}){script.text}{request}", SECONDS)
    if answer is None or not answer.startswith("sat") or "error" in answer:
        return None
    cells: dict[Cell, Value] = {}
    definitions: dict[Term, Term] = {}
    for name, (_, value) in zip(names, _parsed(answer)[1], strict=True):
        if value[0] != "root-obj":
            cells[name, 0] = _polynomial(value)[0]
            continue
        polynomial = _polynomial(value[1])
        try:
            root = sorted(real_roots(polynomial), key=by_size)[int(value[2]) - 1]
        except Undecided:
            return None
        if (term := _by_radicals(polynomial, approximately(root))) is None:
            cells[name, 0] = rounded(approximately(root), 12)
        else:
            definitions[name] = term
    return Candidate(definitions, cells)


def _parsed(text: str) -> list[Any]:
    """S-expressions, as nested lists."""
    stack: list[list[Any]] = [[]]
    for token in re.findall(r"[()]|[^\s()]+", text):
        if token == "(":
            stack.append([])
        else:
            item = stack.pop() if token == ")" else token
            stack[-1].append(item)
    return stack[0]


def _polynomial(expression: Any) -> Value:
    if isinstance(expression, str):
        return fmpq_poly([0, 1] if expression == "x" else [rational(Fraction(expression))])
    op, first, *rest = expression[0], *map(_polynomial, expression[1:])
    return -first if op == "-" and not rest else reduce(_OPERATIONS[op], rest, first)


def _by_radicals(polynomial: Value, root: float) -> Term | None:
    """The root near a float, if the polynomial is (x − centre)ⁿ − c, as every quadratic is."""
    degree = polynomial.degree()
    centre = -polynomial[degree - 1] / (polynomial[degree] * degree)
    constant, *middle, leading = polynomial(fmpq_poly([centre, fmpq(1)])).coeffs()
    if any(middle):
        return None
    radical = num(fraction(abs(constant / leading))) ** Fraction(1, degree)
    offset = radical if root > approximately(centre) else -radical
    return fraction(centre) + offset if centre else offset
