"""The slips that people make, applied at random to a statement."""

from fractions import Fraction

from symlearn.kernel.errors import RuleError
from symlearn.kernel.statement import Statement
from symlearn.kernel.terms import node, num
from symlearn.language import roles

FACTORS = (2, Fraction(1, 2), Fraction(99, 100), Fraction(101, 100), 4)


def is_value(term):
    return term.sort.scalar or term.sort.kind == "matrix"


def sign(term, rng):
    return -term if is_value(term) else None


def constant(term, rng):
    if term.op == "num":
        return num(rng.choice((term.data + 1, term.data - 1, term.data * rng.choice(FACTORS))))
    if term.sort.scalar and rng.random() < 0.4:
        return rng.choice((term + 1, term - 1, term**2))
    return rng.choice(FACTORS) * term if is_value(term) else None


def _relation(changes):
    def change(term, rng):
        return node(rng.choice(changes[term.op].split()), *term.args) if term.op in changes else None

    return change


direction = _relation({"le": "ge", "lt": "gt", "ge": "le", "gt": "lt", "max": "min", "inf": "sup", "sup": "inf"})
strictness = _relation({"le": "lt eq", "ge": "gt eq", "lt": "le", "gt": "ge", "eq": "le ge lt"})


def transpose(term, rng):
    if term.op == "matmul" and rng.random() < 0.5:
        return term.with_args(*reversed(term.args))
    return (term.args[0] if term.op == "transpose" else term.T) if term.sort.kind == "matrix" else None


def places(term, path=()):
    """Each subterm that the author wrote, with the way to it."""
    yield path, term
    if roles.role_of(term) in (None, roles.GROUP):
        for position, arg in enumerate(term.args):
            yield from places(arg, (*path, position))


def replaced(term, path, part):
    if not path:
        return part
    args = list(term.args)
    args[path[0]] = replaced(args[path[0]], path[1:], part)
    return term.with_args(*args)


def slipped(statement, rng):
    """The name of a slip and the statement after it, or None if that slip does not fit."""
    formulas = [statement.claim, *statement.given]
    change = rng.choice((sign, constant, constant, direction, strictness, transpose, None))
    if change is None:
        dropped = rng.choice(formulas)
        kept = tuple(hypothesis for hypothesis in statement.given if hypothesis != dropped)
        return ("dropped hypothesis", Statement(statement.claim, kept)) if kept != statement.given else None
    which = rng.randrange(len(formulas)) if rng.random() < 0.3 else 0
    options = list(places(formulas[which]))
    for path, part in rng.sample(options, len(options)):
        try:
            if (changed := change(part, rng)) is not None:
                formulas[which] = replaced(formulas[which], path, changed)
                name = {direction: "direction", strictness: "strictness"}.get(change, change.__name__)
                return name, Statement(formulas[0], tuple(formulas[1:]))
        except RuleError:  # the sorts no longer fit
            continue
    return None


def mutant(statement, rng):
    """After one slip, or now and then two."""
    names, wanted = [], rng.choice((1, 1, 2))
    while len(names) < wanted:
        if found := slipped(statement, rng):
            names, statement = [*names, found[0]], found[1]
    return " and ".join(names), statement
