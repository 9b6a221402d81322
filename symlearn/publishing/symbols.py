"""The list of notation. It has what a document uses, and its symbols come from the printer."""

from collections.abc import Iterable, Iterator, Sequence

import sympy as sp

from ..kernel.terms import Term
from ..language.binders import Grad
from ..language.nodes import Cov, Dot, E, Indicator, Norm, OpNorm, P, Pinv, Var
from ..language.roles import role_of
from ..language.sets import Card, Set
from ..language.spectra import Eigenvalue, Eigenvector
from ..language.translator import to_term
from ..language.variables import RandomVariable
from ..render.boxes import listed
from ..render.layout import printer
from ..render.lexicon import Lexicon
from ..render.prose import Prose, parse
from .comparison import notions

_LEARNING = {
    "distribution": "the distribution of an example",
    "sample": "the sample: independent examples from that distribution",
    "hypothesis": "a predictor in a class",
    "loss of a prediction": r"the loss of the prediction $\hat y$ when the label is $y$",
    "risk": "the risk: the expected loss on a new example",
    "empirical risk": "the empirical risk: the mean loss on the sample",
    "ERM": "the ERM: a member of the class with the least empirical risk",
    "Bayes predictor": "a predictor with the least risk of all",
    "Bayes risk": "the least risk of all predictors",
}
_ROLES = {"hypothesis": "class", "loss of a prediction": "loss", "ERM": "erm"}


def _operators() -> Iterator[tuple[str, list[object], str]]:
    """Each with the operator that calls for it."""
    X, Y, t = RandomVariable("X"), RandomVariable("Y"), sp.Symbol("t", real=True)
    d, (n, k) = sp.Symbol("d", integer=True, positive=True), sp.symbols("n k", integer=True)
    A, u, v = sp.MatrixSymbol("A", d, d), sp.MatrixSymbol("u", d, 1), sp.MatrixSymbol("v", d, 1)
    yield "prob", [P(X > t)], "the probability of an event"
    yield "indicator", [Indicator(X > t)], "1 if the condition holds, and 0 if it does not"
    yield "expect", [E(X)], "the expectation, over all that is random in it"
    yield "cond", [E(Y, given=X)], "the conditional expectation, which is a function of $X$"
    yield "variance", [Var(X)], "the variance"
    yield "covariance", [Cov(X, Y)], "the covariance"
    yield "log", [sp.log(t)], "the natural logarithm"
    yield "binomial", [sp.binomial(n, k)], "the number of ways to choose $k$ of $n$ things"
    yield "floor", [sp.floor(t)], "the largest integer that is at most $t$"
    yield "dot", [Dot(u, v)], "the inner product; vectors are columns"
    yield "norm", [Norm(v)], "the Euclidean norm; of a matrix, the Frobenius norm"
    yield "opnorm", [OpNorm(A)], "the operator norm"
    yield "transpose", [A.T], "the transpose"
    yield "pinv", [Pinv(A)], "the Moore–Penrose pseudoinverse"
    yield "identity", [sp.Identity(d)], r"the $d \times d$ identity matrix"
    yield "trace", [sp.Trace(A)], "the trace"
    yield "eigenvalue", [Eigenvalue(A, k)], "the $k$-th largest eigenvalue of a symmetric matrix"
    yield "eigenvector", [Eigenvector(A, k)], "its eigenvector, from an orthonormal basis of them"
    yield "card", [Card(Set("B", sp.Integers))], "the number of members of a finite set"
    yield "slice", [A[k - 1, :], A[:, k - 1]], "the $k$-th row, and the $k$-th column"
    yield "gradient", [Grad(sp.Function("f", real=True)(v), v)], "the gradient, which has the shape of $v$"


def symbols(terms: Iterable[Term], notation: Lexicon) -> list[list[Prose]]:
    """A row for each standard symbol in the terms, with what it means."""
    used = {role_of(part) or part.op for term in set(terms) for part in term.subterms()}

    def row(expressions: Sequence[object], meaning: str) -> list[Prose]:
        shown = [to_term(expr) for expr in expressions]
        p = printer(shown, notation=notation).small
        return [[listed(*map(p, shown))], p.renamed(parse(meaning))]

    rows = [row(expressions, meaning) for op, expressions, meaning in _operators() if op in used]
    wanted = [name for name in _LEARNING if _ROLES.get(name, name.lower().replace(" ", "_")) in used]
    examples = notions() if wanted else {}
    return rows + [row(examples[name], _LEARNING[name]) for name in wanted]
