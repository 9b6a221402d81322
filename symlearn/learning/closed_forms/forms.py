"""Readable forms of SymPy's answers."""

from collections.abc import Callable

import sympy as sp

from ...language.kinds import Expression


def hiding(expr: Expression, *kinds: type) -> tuple[Expression, Callable[[Expression], Expression]]:
    """With a symbol for each part of these kinds, so that SymPy leaves it whole; and the way back."""
    names = {part: sp.Dummy(real=True) for part in sorted(expr.atoms(*kinds), key=sp.default_sort_key)}
    return expr.xreplace(names), lambda result: result.xreplace({name: part for part, name in names.items()})


def tidy(value: Expression) -> Expression:
    """The shortest of a few forms."""
    value = sp.S(value)
    hidden, reveal = hiding(value, sp.Function, sp.Integral)
    expanded = sp.expand(hidden)
    collected = sp.collect(
        expanded, sorted(hidden.free_symbols - value.free_symbols, key=lambda s: s.dummy_index), sp.factor
    )
    forms = list(map(reveal, (expanded, sp.factor_terms(hidden), sp.factor(hidden), collected, hidden)))
    if value.has(sp.log) and not value.has(sp.Integral, sp.erf):
        forms.append(sp.expand(value))
    return min(forms, key=sp.count_ops)


def in_lowest_terms(expr: Expression) -> Expression:
    """With the logarithms' coefficients, and the rest, each in lowest terms."""
    hidden, reveal = hiding(expr, sp.log)
    return reveal(sp.collect(sp.expand(hidden), list(hidden.free_symbols - expr.free_symbols), sp.factor))


def without_positive_factors(relation: Expression) -> Expression:
    """The same comparison, as of a product with 0 or between two sums."""
    gap, reveal = hiding(relation.lhs - relation.rhs, sp.log)
    gap = reveal(sp.factor_terms(sp.together(gap)))
    core = sp.Mul(*(factor for factor in sp.Mul.make_args(gap) if not factor.is_positive))
    terms = sp.Add.make_args(
        sp.expand_mul(core, deep=False) if len(sp.Mul.make_args(core)) == 2 and -1 in core.args else core
    )
    right = -sp.Add(*(term for term in terms if term.could_extract_minus_sign()))
    return relation.func(sp.Add(*terms) + right, right)
