"""For each rule, random arguments of the shape that it takes. They need not meet its side conditions."""

from symlearn.kernel import arithmetic, logic
from symlearn.kernel.binding import bind, open_with
from symlearn.kernel.build import ONE, ZERO, between, eq, exp, expect, ite, log
from symlearn.kernel.terms import Sort, function_sort, matrix_sort, node, num, variable
from symlearn.theories.functions import FUNCTIONS
from symlearn.theories.probability import expectation
from symlearn.theories.signs import random_signs

from . import integral_uses, optimisation_uses
from .grammar import SIZES, UNARY, N, W, X, Y, Z, a, f, i, j, k, n, p, x

# Their arguments below are so simple that a grid of points decides each quantifier.
DENSE = {"induction", "countably_many", "abstract", "mean_value", "eventually_follows", "null_vector"}
DENSE |= {"limit_definition", "infinite_limit", "extremum_bounds", "best_bound", "memberwise_functions"}
DENSE |= integral_uses.USES.keys() | optimisation_uses.DENSE
DENSE |= {"grouping", "paired_families", "redrawn", "sequence_law"}


def theorem(g):
    def made():
        return g.one(
            lambda: logic.assume(g.formula()),
            lambda: logic.conjoin(logic.assume(g.formula(1)), logic.assume(g.formula(1))),
            lambda: logic.discharge(logic.assume(formula := g.formula(1)), formula),
            lambda: arithmetic.expansion(g.scalar()),
            lambda: expectation.expectation_linear(expect(g.one(a, x, k) * g.chance())),
        )

    return g.earlier(made)


def equation(g, left=None):
    return g.premise(eq(g.one(a, x, X, lambda: g.scalar(depth=1)) if left is None else left, g.one(a, X, g.scalar)))


def detached(g):
    implication = g.premise(node(g.choice(["implies", "eq"]), g.formula(1), g.formula(1)))
    return implication, g.one(logic.assume(implication.conclusion.args[0]), lambda: theorem(g))


def split(g):
    formula, goal = g.formula(1), g.formula(1)

    def case(side):
        return logic.modus_ponens(logic.assume(side >> g.one(goal, goal, goal, formula)), logic.assume(side))

    return formula, case(formula), case(g.one(~formula, ~formula, formula))


def chosen(g):
    existence = g.premise(g.quantified("exists"))
    function = existence.conclusion.args[0]
    name = g.one(variable("c", function.data), variable("c", function.data), a, k, X)
    fact = logic.assume(open_with(function, name))
    weakened = logic.modus_ponens(logic.witness(existence.conclusion, name), fact)
    return existence, name, g.one(fact, weakened, logic.conjunct(logic.conjoin(fact, theorem(g)), 1))


def value_for(g, sort):
    if sort.kind == "function":
        return bind(x, g.scalar())
    return g.one({"bool": lambda: g.formula(0), "int": g.integer, "real": g.scalar}[sort.kind])


def instantiated(g):
    general = theorem(g)
    name = g.one(n, *sorted(general.conclusion.free & {a, x, X, k, N, f, p}, key=lambda name: name.order))
    return general, name, g.one(value_for(g, name.sort), value_for(g, name.sort), X)


def recursion(g):
    step = bind(i, bind(x, g.one(g.scalar, lambda: x * g.scalar() + i, lambda: x + node("apply", Z, i))))
    return [node("recursion", step, g.scalar(), g.integer(), g.one(g.integer, k + 2))]


def on_a_space(g):
    space = Sort("space", name="U")
    u, v, h = (
        variable("u", space),
        variable("v", space, random=g.random() < 0.5),
        variable("h", function_sort(space, x.sort)),
    )
    general = logic.rewrite(node("apply", h, u) + g.scalar(), logic.assume(g.one(eq(u, v), eq(u, u))))
    return [general, g.one(u, u, x), g.one(x, k, W)]


def with_value(g, quantifier):
    return value_for(g, quantifier.args[0].data)


def abbreviation(g):
    u, v, square = g.scalar(depth=1), g.scalar(depth=1), g.square(1)
    predicates = ["invertible", "symmetric", "orthogonal", "positive_definite", "positive_semidefinite"]
    return g.one(
        *[node(g.choice(UNARY), u), node(g.choice(["max", "min", "ne", "gt", "ge", "covariance"]), u, v), u],
        *[node(g.choice(["prob", "indicator"]), u < v), node("variance", u), node("expect_given", u, v > 0)],
        *[
            node(g.choice(["norm", "rank"]), g.matrix()),
            node(g.choice(predicates), square),
            node("dot", square, square.T),
        ],
        *[node("table", u, v, 1, 2, 3, a, data=matrix_sort(*g.one((2, 3), (3, 2)))), node("apply", bind(a, u), v)],
    )


def by_arithmetic(g):
    u, v, w = (g.smooth((a, x, k, X), 1) for _ in range(3))
    goal = g.one(u * u >= 0, u * v <= u * u + v * v, eq(u * v / v, u), (u < v) >> (u + 1 <= v), u <= w, g.formula)
    support = [g.premise(g.one(u < v, v <= w, eq(u, w), v > 0)) for _ in range(g.randrange(3))]
    return goal, g.choice(list(arithmetic.TACTICS)), 0, *support, *[u] * g.randrange(2)


def rearranged(g):
    u, v = g.one(lambda: (g.scalar(), g.scalar()), lambda: (g.matrix(n, n, 1), g.matrix(n, n, 1)))
    if u.sort.scalar:
        return g.one(((u + v) * u, u * u + v * u), (u * v / v, u), (u**-2, (u**-1) ** 2), (u / v + 1, (u + v) / v))
    return g.one((u @ v, v @ u), ((u @ v).T, v.T @ u.T), (node("trace", u @ v), node("trace", v @ u)))


def function_term(g):
    op = g.choice([*FUNCTIONS, *["pow"] * 6])
    kinds = FUNCTIONS[op].takes.split() if op != "pow" else ["scalar", "scalar"]
    makers = {"scalar": lambda: g.scalar(depth=g.randrange(2)), "int": g.integer, "bool": g.formula}
    return node(op, *(makers[kind]() for kind in kinds))


def differentiated(g):
    if g.random() < 0.7:
        body = g.one(g.smooth, g.smooth, lambda: g.matrix(scalars=(x, x * x)), lambda: g.scalar((x, x, X)))
        return bind(x, body), g.one(a, ZERO, X, g.number), g.one(ONE, ONE, ONE, a)
    size = g.choice(SIZES)
    moving, square = variable("A", matrix_sort(size, size)), g.matrix(size, size, names="AAB")
    inner = g.one(*(node(op, square) for op in ("trace", "det", "norm")), node("entry", square, 0, k))
    point, direction = (variable(name, moving.sort) for name in "CD")
    return bind(moving, g.smooth((inner, node("trace", moving)), 1)), point, direction


def near(g):
    u, v = g.smooth(depth=1), g.smooth(depth=1)
    every = node("forall", bind(i, between(1, i, g.one(k, node("floor", x))) >> (u < i)))
    atom = g.one(u < v, u <= v, eq(u, v), every, node("invertible", g.square(1, scalars=(x,))))
    return g.approach("eventually", g.one(atom, ~atom, atom & (x < 1), ~(atom | (x > 1)), atom >> (x < a)))


def agreeing(g):
    body = g.smooth()
    other = bind(x, ite(g.threshold(), body, g.smooth(depth=1)))
    local = node(g.choice(["derivative", "differentiable"]), bind(x, body), g.one(a, g.number))
    return g.one(local, g.approach(g.choice(["limit", "converges", "grows", "falls"]), body)), other


def following(g):
    term = g.approach("eventually", g.threshold())
    others = [term.with_args(bind(x, g.threshold()), term.args[1]) for _ in range(g.randrange(3))]
    return term, *others, *[g.approach("eventually", g.threshold())] * (g.random() < 0.3)


def rational(g):
    return g.one(g.linear, g.linear() / g.linear(), node("sign", x), x * x, 1 / x, x**-2, a)


def quotient(g):
    top, bottom = (g.one(g.linear, x * x, exp(x) - 1, node("sin", x), x**3, 1 / x, x + 1) for _ in range(2))
    body = g.one(top / bottom, top / bottom, top / bottom, bottom / top)
    return g.approach(g.choice(["limit", "limit", "grows", "falls"]), body), bind(x, top), bind(x, bottom)


def extremum(g):
    name, member = g.one((i, between(0, i, k)), (x, (eq(x, a) | eq(x, 1)) & (x > 0)))
    return node(g.choice(["inf", "sup"]), bind(name, g.linear(name)), bind(name, member))


def small_set(g):
    return g.one(
        lambda: bind(i, between(0, i, k) & g.threshold(i)),
        lambda: bind(x, eq(x, a) | eq(x, g.one(1, X)) | eq(x, 0)),
        lambda: bind(p, g.one(p, ~p, p | (a > 0), p & (X > 0))),
    )


def along_a_list(g):
    name, member, items = g.one(
        (i, between(0, i, k) & g.threshold(i), g.one(i, i - 1, node("max", i, 1), k - i)),
        (x, eq(x, a) | eq(x, g.one(1, X)), ite(i > 1, a, g.one(1, X, i))),
    )
    value = g.one(g.linear(name), expect(name * X))
    return node("set_sum", bind(name, value), bind(name, member)), bind(i, items), g.one(ZERO, ONE), g.one(k, num(3))


def on_truths(g):
    return bind(p, ite(p, g.one(a, x, X), g.one(a, 1)))


def mean_of(g, body):
    return g.like(g.one(expect(body), node("cond", body, g.one(X, g.chance))))


def two_factors(g):
    rows, inner = g.choice(SIZES), g.choice(SIZES)
    left, right = g.matrix(rows, inner, 1, "AR"), g.matrix(inner, rows, 1, "AR", (a, Y))
    return g.one(g.chance(X, a) * g.chance(Y), g.chance() * g.chance(), g.chance(X) * right, left @ right)


def mutual(g):
    return g.premise(node("mutual", bind(i, g.one(Z(i), Z(i), Z(i + 1), node("tuple", Z(i), Z(i) * i)))))


def alike(g):
    return g.premise(node("same_law", g.one(X, Y, Z(ONE), Z(num(3))), g.one(Y, Z(num(2)), Z(num(2)), Z(num(2)))))


def same_function(g):
    pairs = node("same_law", node("tuple", Z(ONE), Z(num(2))), node("tuple", Z(num(2)), Z(num(3))))
    template = g.one(lambda: g.smooth((a, x)), lambda: g.scalar((a, x, X)), g.threshold)
    sized = logic.assume(node("same_law", n, n + 0)), node("trace", variable("A", matrix_sort(k, k))), k
    return g.one((alike(g), template, x), (g.premise(pairs), template, a, g.one(x, x, a)), sized)


def stretch(g, body=None, ends=None):
    body = g.one(Z(i), Z(i), Z(i + 1), Z(i) * i, ite(eq(i, k), X, Z(i)), g.summand) if body is None else body
    return g.over(body, "stretch", ends or (g.one(ONE, ONE, g.integer), g.one(k, num(2), num(3), g.integer)))


def source(g):
    return g.one(X, Y, W, Z(ONE), Z(num(2)), Z(num(3)), X * X, a, lambda: stretch(g, Z(i)), lambda: node("tuple", X, W))


def relating(op):
    return lambda g: g.premise(node(op, source(g), source(g)))


def coins(g, count):
    """Variables that are often independent."""
    return g.sample([Z(ONE), Z(num(2)), Z(num(3)), Z(num(3)) * 2, X, a, num(2)], count)


def frozen(g):
    given, other = g.one(lambda: coins(g, 2), (X, Y), (stretch(g, Z(i), (ONE, num(2))), Z(num(3))))
    body = g.scalar((x, x, other, other, g.one(a, Y, expect(x * other))), 2)
    return g.premise(node("independent", given, other)), bind(x, body), g.one(given, Z(ONE), X, X * X)


def family(g):
    return bind(i, g.one(Z(i), Z(i) * 2, Z(i + 1), Z(4 - i), Z(k), Z(i) * Z(i + 1), ite(eq(i, 1), Z(num(2)), Z(i))))


def tossed(g):
    signs = variable("C", function_sort(i.sort, x.sort), random=True)
    others = g.one(X, node("tuple", X, W), signs)
    facts = map(logic.assume, random_signs(signs, others))
    return logic.conjunct(logic.conjoin(theorem(g), *facts), g.one(0, 0, 0, 1, 4)), signs, others


def copied(g):
    copy, original = g.one(variable("C", random=True), variable("C", random=True), X, N), g.one(X, Y, X * Y)
    others = g.one(original, node("tuple", original, W), copy)
    facts = [logic.assume(node(op, copy, other)) for op, other in (("same_law", original), ("independent", others))]
    return logic.conjunct(logic.conjoin(theorem(g), *facts), g.one(0, 0, 0, 1, 2)), copy, original, others


def pairs(g):
    parts = coins(g, 4)
    return node("tuple", *parts[:2]), node("tuple", *parts[2:])


def entry(g):
    return node("entry", g.matrix(), g.one(0, g.integer), g.one(0, g.integer))


USES = {
    "assume": lambda g: [g.formula()],
    "discharge": lambda g: [t := theorem(g), g.one(g.formula, *sorted(t.hypotheses, key=lambda h: h.order))],
    "modus_ponens": detached,
    "conjoin": lambda g: [theorem(g) for _ in range(g.randrange(3))],
    "conjunct": lambda g: [g.premise(g.one(g.formula() & g.formula(), g.formula)), g.randint(-1, 2)],
    "cases": split,
    "generalise": lambda g: [theorem(g), g.one(a, x, k, p, p, X)],
    "specialise": lambda g: [t := g.premise(g.quantified("forall")), with_value(g, t.conclusion)],
    "witness": lambda g: [term := g.like(g.quantified("exists")), with_value(g, term)],
    "choose": chosen,
    "instantiate": instantiated,
    "rewrite": lambda g: [g.one(g.scalar, g.formula), *(equation(g) for _ in range(g.randint(1, 2)))],
    "symmetric": lambda g: [g.one(equation(g), theorem(g))],
    "transitive": lambda g: [t := equation(g), equation(g, g.one(t.conclusion.args[1], t.conclusion.args[1], x))],
    "abstract": lambda g: [g.one(logic.assume(eq(x, a)), arithmetic.expansion(g.smooth())), g.one(x, k, X), "x"],
    "unfold": lambda g: [abbreviation(g)],
    "branches": lambda g: [ite(g.formula(), g.scalar(), g.scalar())],
    "induction": lambda g: [bind(i, g.threshold(i)), g.one(g.integer, g.number)],
    "recursion_equations": recursion,
    "instantiate_space": on_a_space,
    "arithmetic": by_arithmetic,
    "expansion": lambda g: [g.one(g.scalar, g.matrix, lambda: node("trace", g.square()), lambda: g.smooth(depth=3))],
    "ring": rearranged,
    "field": rearranged,
    "function_facts": lambda g: [g.like(function_term(g))],
    "exp_of_sum": lambda g: [g.one(g.fold, g.scalar() + g.scalar(), g.scalar)],
    "enclose": lambda g: [g.smooth((num(2), node("pi"), log(g.number()), exp(g.number()))), g.choice([2, 10, 20])],
    "differentiate": differentiated,
    "persists": lambda g: [near(g)],
    "agree_nearby": agreeing,
    "mean_value": lambda g: [bind(x, g.one(g.linear, x * x, node("sign", x))), g.number(), g.number()],
    "eventually_follows": following,
    "approach": lambda g: [g.approach("limit", x), g.scalar(depth=0)],
    "limit_definition": lambda g: [g.approach("limit", rational(g)), g.number()],
    "infinite_limit": lambda g: [g.approach(g.choice(["grows", "falls"]), rational(g))],
    "continuity": lambda g: [g.approach("limit", g.one(g.smooth, lambda: g.smooth(depth=1), x, a))],
    "lhopital": quotient,
    "along_integers": lambda g: [g.approach("eventually", g.threshold())],
    "exponential_series": lambda g: [g.scalar(depth=0)],
    "extremum_bounds": lambda g: [extremum(g)],
    "best_bound": lambda g: [extremum(g), g.scalar(depth=0)],
    "sum_along": along_a_list,
    "enumeration": lambda g: [node("finite", small_set(g))],
    "power_set": lambda g: [node("finite", bind(p, g.one(p, p & ~p, p | (a > 0), p & (X > 0))))],
    "extensionality": lambda g: [eq(on_truths(g), on_truths(g))],
    "sum_linear": lambda g: [g.one(g.fold, lambda: g.over(g.matrix(scalars=(i, a))), g.over(g.smooth((i, a))))],
    "expectation_linear": lambda g: [mean_of(g, g.one(g.chance, g.chance, lambda: g.matrix(names="AR")))],
    "expectation_of_sum": lambda g: [mean_of(g, g.fold())],
    "termwise_equal": lambda g: [t := g.fold(), bind(i, ite(g.threshold(i), open_with(t.args[0], i), 1))],
    "termwise_nonnegative": lambda g: [g.fold()],
    "termwise_positive": lambda g: [g.fold()],
    "product_order": lambda g: [g.fold(), bind(i, g.summand())],
    "product_of_products": lambda g: [
        g.over(g.one(g.summand() * g.summand(), g.summand), g.choice(["product", "sum"]))
    ],
    "constant_product": lambda g: [g.one(g.fold, g.over(g.scalar(), "product"))],
    "empty_range": lambda g: [g.one(g.fold, lambda: g.over(g.matrix()))],
    "split_at": lambda g: [g.fold(), g.integer()],
    "shift_index": lambda g: [g.fold(), g.integer()],
    "swap_sums": lambda g: [g.over(node("sum", bind(j, g.summand() * j + j), g.integer(), g.integer()))],
    "entry_of": lambda g: [g.like(entry(g))],
    "entrywise_equal": lambda g: [eq(t := g.matrix(depth=1), g.matrix(*t.sort.shape, 1))],
    "trace_as_sum": lambda g: [g.like(node("trace", g.square()))],
    "sum_of_squares": lambda g: [g.matrix()],
    "inverse_cancels": lambda g: [g.like(node("inverse", g.square()))],
    "penrose": lambda g: [node("pinv", g.matrix())],
    "determinant_laws": lambda g: [t := g.matrix(depth=1), g.matrix(*t.sort.shape[::-1], 1)],
    "determinant_of": lambda g: [g.like(node("det", g.square()))],
    "null_vector": lambda g: [g.matrix(size := g.one(ZERO, ONE, num(2)), size, 0)],
    "operator_norm": lambda g: [node("opnorm", t := g.matrix(depth=0)), g.matrix(t.sort.shape[1], None, 0)],
    "almost_surely": lambda g: [theorem(g)],
    "certain": lambda g: [g.premise(node("almost_surely", g.formula(1)))],
    "countably_many": lambda g: [node("forall", bind(i, g.one(i * i >= X, Z(i) >= 0, (i > 0) | (i < X))))],
    "almost_equal": lambda g: [mean_of(g, t := g.chance()), g.one(g.chance, ite(g.formula(0), t, 1))],
    "expectation_nonnegative": lambda g: [mean_of(g, g.chance())],
    "dominated": lambda g: [g.one(g.chance, g.matrix), g.chance()],
    "tower": lambda g: [g.like(node("cond", g.chance(), g.chance()))],
    "coarser_tower": lambda g: [node("cond", node("cond", g.chance(), g.one(X, node("tuple", X, W))), g.chance())],
    "take_out_known": lambda g: [node("cond", two_factors(g), g.one(X, node("tuple", X, W), g.chance))],
    "independent_functions": lambda g: [g.premise(node("independent", X, Y)), g.chance(X, X, Y), g.chance(Y, Y, W)],
    "disjoint_blocks": lambda g: [
        mutual(g),
        bind(i, g.one(i <= k, eq(i, 1), i <= N)),
        g.of_sequence(),
        g.of_sequence(),
    ],
    "memberwise_functions": lambda g: [mutual(g), bind(i, g.of_sequence(g.one(i, i, k, i + 1)))],
    "factorise": lambda g: [g.like(expect(g.one(two_factors(g), g.over(g.of_sequence(i), "product"))))],
    "irrelevant_condition": lambda g: [g.like(node("cond", g.chance(), g.chance()))],
    "same_law": same_function,
    "same_law_as": lambda g: [alike(g), alike(g)],
    "members_of": lambda g: [stretch(g), g.integer()],
    "same_members": lambda g: [stretch(g), stretch(g)],
    "written_in": lambda g: [g.one(g.chance, lambda: stretch(g), lambda: Z(g.integer())), source(g), source(g)],
    "same_information": lambda g: [node("cond", g.chance(), source(g)), source(g)],
    "irrelevant_part": lambda g: [node("cond", g.chance(X, Z(ONE), Z(num(2))), source(g)), source(g)],
    "independence_passes": lambda g: [relating("independent")(g), source(g)],
    "constant_independent": lambda g: [g.one(g.chance, lambda: stretch(g)), source(g)],
    "freezing": frozen,
    "law_by_events": lambda g: [g.one(X, Z(ONE), a), g.one(Y, X, Z(num(2)), Z(num(2)))],
    "independent_pairs": lambda g: [logic.assume(node("independent", *pairs(g)))],
    "paired_families": lambda g: [mutual(g), logic.assume(node("mutual", g.one(bind(i, i * a), lambda: family(g))))],
    "grouping": lambda g: [mutual(g), bind(j, g.one(j, j - 1, 4 - j, j + N)), family(g)],
    "redrawn": lambda g: [mutual(g), bind(i, ite(eq(i, g.one(k, ONE, N)), g.one(X, a, Z(num(2)), Z(i + 1)), Z(i)))],
    "sequence_law": lambda g: [logic.assume(node("mutual", bind(i, Z(i)))), family(g)],
    "independent_copy": copied,
    "new_signs": tossed,
    **integral_uses.USES,
    **optimisation_uses.USES,
}
