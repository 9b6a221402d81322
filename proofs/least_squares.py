"""Least squares: fit a linear predictor w to the m rows of a design matrix X and their labels y."""

import sympy as sp

import symlearn as sl
from symlearn import Derivation, Dot, Exists, ForAll, Grad, Norm, Pinv, Rank

m, d = sp.symbols("m d", integer=True, positive=True)
X, y = sp.MatrixSymbol("X", m, d), sp.MatrixSymbol("y", m, 1)
w, v = sp.MatrixSymbol("w", d, 1), sp.MatrixSymbol("v", d, 1)

objective = Norm(X * w - y) ** 2 / (2 * m)
w_minimises = ForAll(objective <= objective.subs(w, v), v)


sl.chapter(
    "Least squares",
    """Least squares is the one learning problem that can be solved completely by hand, so it shows in the
    small what the rest of the course treats in general. We fit a *linear predictor* to $m$ examples with $d$
    features each, find every minimiser of the squared error, and ask how well the fit predicts new data.""",
)


@sl.theorem(title="The offset as a feature")
def offset_as_feature() -> Derivation:
    """An affine predictor is a linear one on inputs that end in a constant 1, so offsets need no new theory."""
    x, b = sp.MatrixSymbol("x", d, 1), sp.Symbol("b", real=True)
    longer_w, longer_x = sp.BlockMatrix([[w], [sp.Matrix([b])]]), sp.BlockMatrix([[x], [sp.Matrix([1])]])
    return Derivation(Dot(w, x) + b).eq(Dot(longer_w, longer_x), why="the last entries contribute $b \\cdot 1$")


sl.setting(
    X, y, w, text="""Each row of the *design matrix* $X$ is an input, $y$ has the labels, and $w$ the weights."""
)


@sl.theorem(title="Least squares in matrix form")
def least_squares_matrix_form() -> Derivation:
    """With the inputs as the rows of $X$, the residuals are the entries of one vector, and their squares sum to its
    squared norm."""
    i = sp.Symbol("i", integer=True)
    by_example = sp.Sum((Dot(w, X[i, :].T) - y[i, 0]) ** 2, (i, 0, m - 1)) / (2 * m)
    return Derivation(by_example).eq(objective, why="entry by entry")


@sl.theorem(title="Least squares is convex")
def least_squares_convex() -> Derivation:
    """Between two weight vectors the objective lies below its chord, so it has no minimum that is only local."""
    t = sp.Symbol("t", real=True)
    chord = t * objective + (1 - t) * objective.subs(w, v)
    return (
        Derivation(objective.subs(w, t * w + (1 - t) * v), given=[t >= 0, t <= 1])
        .eq(chord - t * (1 - t) * Norm(X * (w - v)) ** 2 / (2 * m), why="expanding the squares")
        .le(chord, why="squares are nonnegative")
    )


@sl.theorem(title="The least-squares gradient")
def least_squares_gradient() -> Derivation:
    """The gradient weighs each feature by the residuals."""
    return Derivation(Grad(objective, w)).differentiate(why="the chain rule")


@sl.theorem(title="The normal equations")
def normal_equations() -> Derivation:
    """The best weights are those whose residual is orthogonal to every feature."""
    return (
        Derivation(w_minimises)
        .iff(sp.Eq(Grad(objective, w), 0), why="the objective is a convex quadratic")
        .differentiate()
        .rearrange(w)
    )


sl.remark(
    r"""In practice the normal equations are seldom solved as they stand, since forming $X^\top X$ squares the
    condition number. A QR or singular value decomposition of $X$ gives the same weights with less rounding
    error."""
)


@sl.theorem(title="Ordinary least squares in closed form")
def ols_closed_form() -> list[Derivation]:
    """If no feature is a combination of the others, there is exactly one minimiser."""
    full_rank = [sp.Q.invertible(X.T * X)]
    (equations,) = normal_equations.parts
    only = Derivation(w_minimises, full_rank).iff(equations.end, using=normal_equations).solve(w)
    return [only, Derivation(only.end.rhs, full_rank).eq(Pinv(X) * y)]


@sl.theorem(title="The rank of the Gram matrix")
def gram_rank() -> list[Derivation]:
    """The closed form needs an invertible Gram matrix. There is none if features outnumber examples, or if one feature
    is a multiple of another.

    The rank of $X$ is the trace of the projection $X^\\dagger X$.
    """
    singular = sp.Not(sp.Q.invertible(X.T * X))
    gram, rows_of_X = X.T * X, Pinv(X) * X
    keeps = Derivation(X * Pinv(gram) * gram).eq(Pinv(X).T * gram * Pinv(gram) * gram).eq(X)
    same = (
        Derivation(Pinv(gram) * gram)
        .eq(rows_of_X * gram * Pinv(gram).T)
        .eq(rows_of_X * Pinv(gram) * gram)
        .eq(rows_of_X, using=keeps)
    )
    columns = Derivation(Rank(X)).eq(d - Norm(sp.Identity(d) - Pinv(X) * X) ** 2).le(d)
    rows = Derivation(Rank(X)).eq(m - Norm(sp.Identity(m) - X * Pinv(X)) ** 2).le(m)
    small = Derivation(Rank(X.T * X)).eq(Rank(X), using=same).le(sp.Min(m, d), using=[columns, rows])
    wide = Derivation(d > m).implies(Rank(X.T * X) < d, using=small).implies(singular)

    (j, k), c = sp.symbols("j k", integer=True, positive=True), sp.Symbol("c", real=True)
    lost = sp.Identity(d)[:, j - 1] - c * sp.Identity(d)[:, k - 1]
    blind = Derivation(sp.Eq(X * v, sp.ZeroMatrix(m, 1)), given=Norm(v) > 0).implies(singular)
    collinear = (
        Derivation(sp.Eq(X[:, j - 1], c * X[:, k - 1]), given=[j <= d, k <= d, sp.Ne(j, k)])
        .implies(sp.Eq(X * lost, sp.ZeroMatrix(m, 1)), why="a unit vector picks out a column")
        .implies(singular, using=blind.at(v=lost))
    )
    return [small, wide, collinear]


@sl.theorem(title="All least-squares solutions")
def ols_all_minimisers() -> list[Derivation]:
    """The pseudoinverse always gives a minimiser. The others differ from it by weights that the data cannot see, so
    on the data they all predict the same."""
    z, nothing, least = sp.MatrixSymbol("z", d, 1), sp.ZeroMatrix(m, 1), Pinv(X) * y
    (equations,) = normal_equations.parts
    same_predictions = (
        Derivation(w_minimises)
        .iff(equations.end, using=normal_equations)
        .iff(sp.Eq(X * w, X * least), why="the Penrose equations")
    )
    exactly = same_predictions.iff(Exists(sp.Eq(w, least + z) & sp.Eq(X * z, nothing), z), why="$z = w - X^\\dagger y$")
    return [exactly, Derivation(X * w, given=w_minimises).eq(X * least, using=same_predictions)]


@sl.theorem(title="Collinear features")
def collinear_features() -> list[Derivation]:
    """Record one height twice, in metres and in inches. A whole line of weights then predicts it, so the size of a
    weight says nothing about how much its feature matters."""
    x1, x2, w1, w2, B = sp.symbols("x_1 x_2 w_1 w_2 B", real=True)
    inch = sp.Rational("0.0254")
    on_the_line = sp.Eq(w1 + w2 / inch, 1)
    predicts = Derivation(w1 * x1 + w2 * x2, given=[sp.Eq(x2, x1 / inch), on_the_line]).eq(x1)

    far = on_the_line & (sp.sqrt((w1 - 1) ** 2 + w2**2) > B)
    return [predicts, Derivation(Exists(Exists(far, w2), w1)).holds(why="take $w_1$ large, and solve for $w_2$")]


@sl.theorem(title="Ridge regression in closed form")
def ridge_closed_form() -> Derivation:
    """A penalty on the norm of the weights makes the minimiser unique, whatever the rank of $X$."""
    ridge = Norm(X * w - y) ** 2 + sp.Symbol("lambda", positive=True) * Norm(w) ** 2
    return (
        Derivation(ForAll(ridge <= ridge.subs(w, v), v))
        .iff(sp.Eq(Grad(ridge, w), 0), why="the objective is a convex quadratic")
        .differentiate()
        .rearrange(w)
        .solve(w)
    )
