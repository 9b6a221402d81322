"""The roles of `named` terms.

`named(meaning, *parts, data=(role, *labels))` means its first argument. The rest says how it was written.

| Role | Labels | Parts | Meaning |
|---|---|---|---|
| group | the label, as text | | the expression under the brace |
| written | | | the expression, read from LaTeX, which prints in the order written |
| defined, standard | name, form, template; a number for a namesake | the arguments | the definition's body |
| set_relation | ⊆ or = | the two sets | a `forall` about their members |
| recursion | name | | λn. the n-th member |
| no_value | | | 0⁻¹, where a Piecewise has no branch |
| slice | | matrix, first row, end row, first column, end column (ends left out) | a `matrix` comprehension |
| stretch | | the members that are shown, with dots between them | a `matrix` comprehension |
| blocks | block rows, block columns | the blocks, row by row | a `matrix` comprehension |
| distribution | name | | tuple(X, Y), or X alone without labels |
| sample | name | size, distribution, the inputs' sequence, the labels' if any | λi. the i-th example |
| loss | name, form | | λŷ λy. l(ŷ, y) if the form is "prediction"; λh λx λy or λh λz if "hypothesis" |
| class | name, kind | by kind, see below | λh. whether h is in the class |
| risk | | loss, distribution | λh. the expected loss; it is the head of an `apply` |
| empirical_risk | | loss, sample | λh. the mean loss on the sample; it is the head of an `apply` |
| erm | | class, loss, sample, tolerance (0 for the exact ERM) | a random variable of the class's sort |
| learned | name | sample, class | a random variable of the class's sort |
| best_risk | | class, loss, distribution | `inf` of the risk over the class |
| bayes_risk | | loss, distribution | `inf` of the risk over all h whose loss is integrable |
| bayes_predictor | | loss, distribution | a function variable |
| regression_function | | distribution | a function variable η, with η(X) = E[Y given X] |

A part called distribution, sample, loss or class is itself a `named` term of that role. A loss applied to a
prediction is `apply(apply(loss, ŷ), y)`, and membership is `apply(class, h)`. A built-in loss is named squared,
half_squared, zero_one, logistic, hinge, absolute or cross_entropy; the meaning of an arbitrary loss is a variable.

| Kind of class | Parts |
|---|---|
| arbitrary | none; the meaning is a variable |
| finite | the size N, the sequence k ↦ h_k for k in 1..N |
| listed | the members |
| linear, thresholds, all, custom | none |
| norm_bounded | the bound |
| polynomials | the degree |

The class of all predictors is `named` only as a part: membership of it is plain `true`.
The excess risk, estimation error, approximation error and generalization gap are groups with those words as label.
"""

from ..kernel.terms import Term, node

GROUP, WRITTEN, NO_VALUE, SLICE, BLOCKS = "group", "written", "no_value", "slice", "blocks"
STRETCH, DEFINED, STANDARD, RECURSION = "stretch", "defined", "standard", "recursion"
SET_RELATION = "set_relation"
DISTRIBUTION, SAMPLE, LOSS, CLASS = "distribution", "sample", "loss", "class"
RISK, EMPIRICAL_RISK, BEST_RISK, BAYES_RISK = "risk", "empirical_risk", "best_risk", "bayes_risk"
ERM, LEARNED, BAYES_PREDICTOR, REGRESSION_FUNCTION = "erm", "learned", "bayes_predictor", "regression_function"


def named(data: tuple[str, ...], meaning: Term, *parts: Term) -> Term:
    return node("named", meaning, *parts, data=data)


def standard_use(term: Term, name: str) -> tuple[Term, ...] | None:
    """The arguments, if the term is a use of symlearn's own definition of this name."""
    return term.args[1:] if term.op == "named" and term.data[:2] == (STANDARD, name) else None


def role_of(term: Term) -> str | None:
    """The role of a `named` term, and None for any other."""
    return str(term.data[0]) if term.op == "named" and term.data else None
