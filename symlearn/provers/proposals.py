"""Computing answers: derivatives, solutions and minimisers. Each is only a proposal until a step checks it."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import islice

from ..kernel import logic
from ..kernel.binding import bind, fresh, open_with, substitute, transform
from ..kernel.build import ONE, TRUE, ZERO, all_of, eq, identity, ite, times, total, zero
from ..kernel.definitions import plain
from ..kernel.polynomials import Word, normal_form, word_term
from ..kernel.terms import INT, REAL, Term, matrix_sort, node, num
from ..language.roles import standard_use
from ..theories.calculus.differentials import Differentials
from .algebra import (
    PIECEWISE,
    atoms,
    by_word,
    factorise,
    gap,
    irreducibles,
    is_ring_operation,
    letters,
    monomials,
    product,
    replace,
    split,
    whole_subterms,
)
from .context import Context
from .derived_rules import attempt, need, right
from .matrices.atoms import eigenvectors_in
from .matrices.jacobians import jacobian

MAX_PIECES = 8
_REVERSED = {"lt": "gt", "gt": "lt", "le": "ge", "ge": "le", "eq": "eq"}


def _size(term: Term) -> int:
    return 1 + sum(map(_size, term.args))


def shortest(forms: Iterable[Term]) -> Term:
    return min(forms, key=_size)


def tidy(term: Term) -> Term:
    """A form that a person would write: common factors taken out, inside functions too."""
    if term.sort.shape:
        return _tidy_matrix(term) if is_ring_operation(term) else term
    if not term.sort.scalar or (term.op not in ("exp", "log", "pow") and not is_ring_operation(term)):
        return term
    if term.op in ("exp", "log") or (term.op == "pow" and term.args[1].sort.kind != "int"):
        return term.with_args(*map(tidy, term.args))
    content, powers = attempt(factorise, term) or (Fraction(1), [(term, 1)])
    flipped = next((f for f, k in powers if f.op == "log" and k == 1 and f.args[0].op == "mul"), None)
    if content < 0 and flipped is not None:
        content, powers = -content, [(node("log", f.args[0] ** -1) if f == flipped else f, k) for f, k in powers]
        term = times([num(content), product(powers)])
    forms = [times([num(content), product(powers)]), normal_form(term), term]
    best = shortest(forms) if content else ZERO
    return transform(best, _tidy_inside)


def _tidy_inside(part: Term, *_: object) -> Term | None:
    if part.op in ("exp", "log"):
        return tidy(part)
    return None if part.sort.scalar and part.op in ("add", "mul", "pow") else part


def _common_factor(coefficients: list[Term]) -> Term:
    factored = [factorise(coefficient) for coefficient in coefficients]
    shared = [pair for pair in factored[0][1] if all(pair in powers for _, powers in factored)]
    return times([num(min(abs(content) for content, _ in factored)), product(shared)])


def _spelled(groups: dict[Word, Term], like: Term) -> Term:
    words = [(word_term(word) if word else identity(like.sort.shape[-1]), c) for word, c in groups.items()]
    return total((matrix if c == ONE else c * matrix for matrix, c in reversed(words)), like.sort)


def _divided(groups: dict[Word, Term], divisor: Term) -> dict[Word, Term]:
    return {word: tidy(coefficient / divisor) for word, coefficient in groups.items()}


def _tidy_sum(part: Term, *_: object) -> Term | None:
    """A sum of matrices, with its coefficients factorised, and what is constant in the first taken out."""
    if part.op != "sum" or not part.sort.shape:
        return None if is_ring_operation(part) else part
    function, low, high = part.args
    i = fresh(INT)
    groups = by_word(open_with(function, i))
    content, powers = factorise(next(iter(groups.values()), ONE))
    constant = times([num(content), product(pair for pair in powers if i not in pair[0].free)])
    body = _spelled(_divided(groups, constant), part)
    return constant * node("sum", bind(i, body, function.hint), low, high)


def _tidy_matrix(term: Term) -> Term:
    groups = by_word(normal_form(transform(term, _tidy_sum)))
    if not groups:
        return zero(term.sort)
    scale = _common_factor(list(groups.values()))
    groups = _divided(groups, scale)
    words = list(groups)
    length = 0
    while len(words) > 1 and all(len(word) > length + 1 and word[length] == words[0][length] for word in words):
        length += 1
    if length:
        inner = {word[length:]: c for word, c in groups.items()}
        body = node("matmul", *words[0][:length], _spelled(inner, word_term(words[0][length:])))
    else:
        body = _spelled(groups, term)
    return body if scale == ONE else scale * body


def differentiated(context: Context, term: Term) -> Term:
    """The term with each derivative, gradient, Jacobian and Hessian worked out."""

    def visit(part: Term, *_: object) -> Term | None:
        if part.loose:
            return None
        if (whole := attempt(_as_a_matrix, context, part)) is not None:
            return _with_inner_products(tidy(whole))
        if part.op not in ("derivative", "gradient"):
            return None
        value = context.normal(part)
        need(value != part)
        return _with_inner_products(tidy(value))

    return transform(term, visit)


def _as_a_matrix(context: Context, term: Term) -> Term:
    if arguments := standard_use(term, "hessian"):
        function, point = arguments
        x, scope = context.fresh(function.data)
        return jacobian(context, bind(x, scope.normal(node("gradient", function, x))), point)
    arguments = standard_use(term, "jacobian") or ()
    need(arguments)
    return jacobian(context, *arguments)


def _with_inner_products(term: Term) -> Term:
    """⟨u, v⟩ for the tr uᵀv of a normal form."""

    def visit(part: Term, *_: object) -> Term | None:
        word = letters(part) if part.op == "trace" and part.args[0].sort.shape[0] == ONE else ()
        if len(word) < 2 or word[0].op != "transpose":
            return None
        return node("dot", *map(_with_inner_products, (word[0].args[0], word_term(word[1:]))))

    return transform(term, visit)


def linear_system(context: Context, equation: Term, x: Term) -> tuple[Term, Term]:
    """A and b, for an equation between matrices that says A x = b."""
    groups = by_word(context.normal(equation.args[0] - equation.args[1]))
    need(groups and not any(x in c.free for c in groups.values()))
    linear = {word[:-1]: c for word, c in groups.items() if word[-1:] == (x,)}
    rest = {word: -c for word, c in groups.items() if word[-1:] != (x,)}
    need(linear and not any(x in letter.free for word in (*linear, *rest) for letter in word))
    lead = list(linear.values())[-1]
    scale = lead if context.holds(~eq(lead, 0)) else ONE
    square = node("zero", data=matrix_sort(equation.args[0].sort.shape[0], x.sort.shape[0]))
    return _spelled(_divided(linear, scale), square), _spelled(_divided(rest, scale), equation.args[0])


def roots(term: Term, x: Term) -> Iterator[Term]:
    """Values of x that may make the scalar 0: of its linear and quadratic factors, and through exp, log and roots."""
    for factor, multiplicity in irreducibles(term):
        holders = [
            atom
            for atom in atoms(factor)
            if atom == x or (atom.op in ("exp", "log", "pow") and x in whole_subterms(atom))
        ]
        if multiplicity > 0 and len(holders) == 1:
            for value in _polynomial_roots(factor, holders[0]):
                yield from _inverted(holders[0], value, x)


def _polynomial_roots(polynomial: Term, atom: Term) -> Iterator[Term]:
    groups = split(polynomial, lambda part: part == atom)
    c, b, a = (groups.pop(key, ZERO) for key in (ONE, atom, atom**2))
    if groups:
        return
    if a == ZERO:
        yield tidy(-c / b)
    else:
        root = tidy(-c / a if b == ZERO else b**2 - 4 * a * c) ** Fraction(1, 2)
        yield from (root, -root) if b == ZERO else ((root - b) / (2 * a), (-root - b) / (2 * a))


def _inverted(holder: Term, value: Term, x: Term) -> Iterator[Term]:
    if holder == x:
        yield value
    elif holder.op == "log":
        yield from roots(holder.args[0] - node("exp", value), x)
    elif holder.op == "exp" and value != ZERO:
        yield from roots(holder.args[0] - node("log", value), x)
    elif holder.op == "pow" and holder.args[1].op == "num":
        yield from roots(holder.args[0] - value ** (1 / holder.args[1].data), x)
    elif holder.op == "pow" and x not in holder.args[0].free:
        yield from roots(holder.args[1] * node("log", holder.args[0]) - node("log", value), x)


def solutions(context: Context, condition: Term, x: Term) -> Iterator[Term]:
    """Conditions with x alone on the left that may be equivalent to this one."""
    if condition.op not in _REVERSED or x not in condition.free:
        return
    if x.sort.shape and condition.op == "eq" and (system := attempt(linear_system, context, condition, x)):
        a, b = system
        if a.op == "identity" or len(set(a.sort.shape)) == 1:
            yield eq(x, b if a.op == "identity" else node("inverse", a) @ b)
    elif x.sort.scalar and condition.args[0].sort.scalar:
        found = list(dict.fromkeys(roots(condition.args[1] - condition.args[0], x)))
        yield from (
            node(op, x, root) for root in found for op in dict.fromkeys((condition.op, _REVERSED[condition.op]))
        )
        if condition.op == "eq" and len(found) > 1:
            yield node("or", *(eq(x, root) for root in found))


def stationary_points(context: Context, objective: Term, x: Term) -> Iterator[Term]:
    """Where the objective's slope in x may vanish."""
    if x.sort.shape:
        gradient = node("gradient", bind(x, objective), x)
        yield from (solved.args[1] for solved in solutions(context, eq(gradient, zero(x.sort)), x))
    elif slope := attempt(Differentials(x, ONE).of, objective):
        yield from roots(slope[1], x)
        normal = context.normal(slope[1])
        yield from roots(normal, x)
        for atom in [atom for atom in atoms(normal) if atom.op == "exp" and x in atom.free][:1]:
            yield from roots(context.normal(normal / atom), x)  # a eˣ − b e⁻ˣ then has one exp


def minimisers(context: Context, objective: Term, x: Term) -> Iterator[Term]:
    """Where the objective may be least. With kinks, that is a formula by cases."""
    yield from stationary_points(context, objective, x)
    if x.sort == REAL and (point := attempt(_across_kinks, context, objective, x)) is not None:
        yield point


def _across_kinks(context: Context, objective: Term, x: Term) -> Term:
    """A convex function is least where a smooth piece is stationary, if there is such a point, or else at a kink."""
    pieces = list(islice(_pieces(objective, x), MAX_PIECES + 1))
    need(1 < len(pieces) <= MAX_PIECES)
    edges = dict.fromkeys(gap(side) for sides, _ in pieces for side in sides)
    kinks = list(dict.fromkeys(root for edge in edges for root in roots(edge, x)))
    need(kinks)
    cases = [
        (point, [_balanced(substitute(side, {x: point})) for side in sides])
        for sides, formula in pieces
        for point in dict.fromkeys(stationary_points(context, formula, x))
    ]
    values = [context.normal(substitute(objective, {x: kink})) for kink in kinks]
    cases += [(kink, [_balanced(values[k] <= other) for other in values[k + 1 :]]) for k, kink in enumerate(kinks)]
    answer = kinks[-1]
    for point, conditions in reversed(cases):
        undecided = all_of(condition for condition in conditions if not context.holds(condition))
        if undecided == TRUE:
            answer = point
        elif not context.holds(~undecided):
            answer = ite(undecided, point, answer)
    return answer


def _pieces(term: Term, x: Term) -> Iterator[tuple[list[Term], Term]]:
    """The formulas that the term has between its kinks, each with the strict inequalities that say where."""
    kinked = next((part for part in whole_subterms(term)[::-1] if part.op in PIECEWISE and x in part.free), None)
    if kinked is None:
        yield [], term
        return
    condition, *branches = (kinked if kinked.op == "ite" else right(logic.unfold(kinked))).args
    need(condition.op in ("le", "lt", "ge", "gt"))
    small, large = condition.args[:: 1 if condition.op in ("le", "lt") else -1]
    for side, branch in zip((small < large, large < small), branches, strict=True):
        for sides, formula in _pieces(replace(term, {kinked: branch}), x):
            yield [side, *sides], formula


def _balanced(inequality: Term) -> Term:
    """The same a < b or a ≤ b, with no negative coefficient on either side."""
    terms = list(monomials(gap(inequality)))
    large, small = (total(num(sign * c) * product(powers) for c, powers in terms if sign * c > 0) for sign in (1, -1))
    return inequality.with_args(normal_form(small), normal_form(large))


def _edges(region: Term) -> list[Term]:
    return [gap(part) for part in plain(region).subterms() if part.op in ("le", "ge") and not part.loose]


def radii(region: Term, x: Term) -> list[Term]:
    """The lengths at which a vector may leave the region."""
    return [radius for edge in _edges(region) for radius in roots(edge, node("norm", x))]


def special_points(context: Context, objective: Term, region: Term, x: Term) -> list[Term]:
    """Where the objective may be extreme: its stationary points, and the region's ends."""
    found = attempt(lambda: list(stationary_points(context, objective, x))) or []
    found += [root for edge in _edges(region) for root in roots(edge, x)] if x.sort.scalar else [zero(x.sort)]
    found += eigenvectors_in(context.session.claim)
    slope = steady_slope(context, objective, x)
    if slope is not None:
        found += [sign * radius / node("norm", slope) * slope for radius in radii(region, x) for sign in (1, -1)]
    return [point for point in dict.fromkeys(found) if x not in point.free and point.sort.fits(x.sort)][:4]


def steady_slope(context: Context, objective: Term, x: Term) -> Term | None:
    """The gradient in a vector, if it is the same everywhere."""
    slope = attempt(context.normal, node("gradient", bind(x, objective), x)) if x.sort.shape else None
    return None if slope is None or x in slope.free else slope
