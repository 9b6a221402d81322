"""The kernel's evaluator, which decides `refuted` and `undefined`, against the reference."""

from collections import Counter
from fractions import Fraction

from symlearn.exact import Instance, Law, Ruling, judge
from symlearn.kernel.binding import lam
from symlearn.kernel.build import FALSE, TRUE, eq, ite, surely
from symlearn.kernel.definedness import defined
from symlearn.kernel.errors import RuleError
from symlearn.kernel.statement import Statement
from symlearn.kernel.terms import BOOL, INT, REAL, matrix_sort, node, num

from .grammar import Grammar
from .reference import COINS, Model, Unknown
from .uses import USES


def spelled(value, sort):
    """The term for a value that a model has drawn."""
    if sort == BOOL or sort.scalar:
        return num(value) if sort.scalar else TRUE if value else FALSE
    if sort.kind == "matrix":
        return node("table", *value.flat, data=matrix_sort(*value.shape))
    at = {point: num(value(Fraction(point))) for point in range(-1, 4)}
    if sort.parts[0] == INT:
        return lam(INT, lambda i: ite(eq(i, 1), at[1], ite(eq(i, 2), at[2], ite(eq(i, 3), at[3], at[0]))))
    return lam(REAL, lambda x: at[0] + ite(x > 0, at[1] - at[0], at[0] - at[-1]) * x)


def instance_of(model, names):
    chancy = tuple(name for name in names if name.random)
    atoms = tuple(tuple(spelled(model.value(name, (), coins), name.sort) for name in chancy) for coins in COINS)
    values = {name: spelled(model.value(name), name.sort) for name in names if not name.random}
    return Instance(values, (Law(chancy, tuple(model.weights.values()), atoms),))


def formula_like(name, grammar):
    """A condition on a term of the kind that the rule takes, which may well be false."""
    terms = [item for item in USES[name](grammar) if hasattr(item, "op")]
    parts = [
        part for term in terms for part in term.subterms() if not part.loose and (part.sort.scalar or part.sort == BOOL)
    ]
    part = grammar.choice(parts[:2] or [grammar.formula()])
    return part if part.sort == BOOL else node(grammar.choice(["le", "gt", "eq"]), part, grammar.number())


def try_judge(name, seed):
    model = Model(seed)
    try:
        statement = Statement(formula := formula_like(name, Grammar(f"judge {name} {seed}")))
        ruling = judge(statement, instance_of(model, statement.variables), steps=20_000).ruling
    except (RuleError, Unknown):  # such as an empty matrix, which no instance has
        return Counter()
    asked = surely(defined(formula) if ruling is Ruling.UNDEFINED else formula)
    truth = None if ruling is Ruling.UNDECIDED else model.satisfies([], asked)
    assert truth in (None, ruling is Ruling.HOLDS), f"{formula} is judged {ruling} in the model {seed}"
    return Counter() if truth is None else Counter({ruling: 1, "judged": 1})
