"""The ideas that a reason can name, and the rules of the kernel that show each at work."""

from enum import IntEnum
from typing import NamedTuple


class Kind(IntEnum):
    """Of several grounds, those of the earliest kinds make the reason."""

    RESULT = 0  # a theorem or a lemma
    IDEA = 1
    HYPOTHESIS = 2
    LIFTING = 3  # what holds of each term or outcome holds of the total
    SIGN = 4
    ROUTINE = 5  # what a normal form does, wanted or not
    RANGE = 6  # a hypothesis that only bounds one letter by a number


class Idea(NamedTuple):
    words: str
    kind: Kind
    rules: str = ""
    about: str = ""  # operators, of which a step that it explains changes one
    orders: bool = False  # whether it yields an inequality, and so has only a side condition to do in a rewriting
    passes: bool = False  # whether the premise of its rule belongs to the main line
    quoted: bool = False  # whether an instance of it, as a proof has it, is worth showing


MEANS = "expect prob variance covariance cond expect_given"
SUMS, EXTREMA = "sum product set_sum card", "inf sup argmin argmax"
SLOPES, INTEGRALS = "derivative gradient", "integral infinite_integral"

INDUCTION = Idea("induction", Kind.RESULT, "induction", passes=True)
INDEPENDENCE = Idea("independence", Kind.IDEA, "factorise irrelevant_condition irrelevant_part freezing", quoted=True)
SAME_LAW = Idea("identical distribution", Kind.IDEA, "same_law")
TOWER = Idea("the tower rule", Kind.IDEA, "tower coarser_tower")
TERMWISE = Idea(
    "term by term", Kind.LIFTING, "termwise_nonnegative termwise_positive product_order", orders=True, passes=True
)
MONOTONE_MEAN = Idea("monotonicity of expectation", Kind.LIFTING, "expectation_nonnegative", orders=True, passes=True)
SQUARES = Idea("squares are nonnegative", Kind.SIGN, "sum_of_squares", orders=True)
LINEAR_MEAN = Idea("linearity of expectation", Kind.ROUTINE, "expectation_linear expectation_of_sum", MEANS)
LINEAR_SUM = Idea("linearity of sums", Kind.ROUTINE, "sum_linear", SUMS)
EXPONENTS = Idea("the laws of exponents", Kind.ROUTINE, "exp_of_sum", "exp pow product")
LOGARITHMS = Idea("the laws of logarithms", Kind.ROUTINE, about="log")
ROOTS = Idea("the laws of roots", Kind.ROUTINE, about="pow")
EXP_TANGENT = Idea("the exponential lies above its tangents", Kind.IDEA, orders=True, quoted=True)
LOG_TANGENT = Idea("the logarithm lies below its tangents", Kind.IDEA, orders=True, quoted=True)
EXP_RISES = Idea("the exponential is increasing", Kind.SIGN, orders=True)
LOG_RISES = Idea("the logarithm is increasing", Kind.SIGN, orders=True)
EXP_POSITIVE = Idea("the exponential is positive", Kind.RANGE, about="exp", orders=True)
JENSEN = Idea("Jensen's inequality", Kind.IDEA)
DEFINITION = Idea("by definition", Kind.ROUTINE)
SAME_EVENT = Idea("the events are the same", Kind.LIFTING)
SAME_VALUES = Idea("outcome by outcome", Kind.LIFTING)
CASES = Idea("checking each case", Kind.SIGN)

IDEAS = (
    INDUCTION,
    Idea("the sign of the derivative", Kind.RESULT, "mean_value", orders=True),
    Idea("l'Hôpital's rule", Kind.RESULT, "lhopital"),
    Idea("the spectral theorem", Kind.IDEA, "spectral_theorem", quoted=True),
    Idea("the extreme value theorem", Kind.IDEA, "extreme_value"),
    Idea("Fubini's theorem", Kind.IDEA, "tonelli"),
    Idea("monotone convergence", Kind.IDEA, "monotone_convergence"),
    Idea("the density", Kind.IDEA, "mean_by_density"),
    Idea("the fundamental theorem of calculus", Kind.IDEA, "fundamental_theorem"),
    Idea("a change of variables", Kind.IDEA, "substitution"),
    Idea("Euler's integrals", Kind.IDEA, "gamma_integral beta_integral"),
    Idea("the exponential series", Kind.IDEA, "exponential_series"),
    Idea("differentiating", Kind.IDEA, "differentiate", SLOPES),
    Idea("the limit laws", Kind.IDEA, "continuity composition", "limit converges grows falls"),
    Idea("the definition of a limit", Kind.SIGN, "limit_definition infinite_limit", "limit converges grows falls"),
    INDEPENDENCE,
    SAME_LAW,
    TOWER,
    Idea("taking out what is known", Kind.IDEA, "take_out_known"),
    Idea("no bound is better than the infimum or supremum", Kind.IDEA, "best_bound", EXTREMA, passes=True),
    Idea("an infimum or supremum is a bound", Kind.IDEA, "extremum_bounds", EXTREMA, orders=True, quoted=True),
    Idea("minimality", Kind.IDEA, "minimiser", EXTREMA),
    Idea("the Penrose equations", Kind.IDEA, "penrose", quoted=True),
    Idea("cancelling the inverse", Kind.IDEA, "inverse_cancels", "inverse", quoted=True),
    Idea("the definition of the operator norm", Kind.IDEA, "operator_norm", "opnorm", quoted=True),
    Idea("the laws of determinants", Kind.IDEA, "determinant_laws determinant_of", "det invertible", quoted=True),
    Idea("counting subsets", Kind.IDEA, "power_set"),
    Idea("swapping the sums", Kind.IDEA, "swap_sums", SUMS),
    Idea("evaluating the constants", Kind.SIGN, "enclose", orders=True),
    TERMWISE,
    MONOTONE_MEAN,
    Idea("monotonicity of the integral", Kind.LIFTING, "total_order", orders=True, passes=True),
    SQUARES,
    Idea("counting each member", Kind.ROUTINE, "sum_along enumeration", "card set_sum"),
    Idea("entry by entry", Kind.ROUTINE, "entry_of trace_as_sum", "entry matrix"),
    Idea("shifting the index", Kind.ROUTINE, "shift_index", SUMS),
    Idea("splitting the range", Kind.ROUTINE, "split_at split_integral", f"{SUMS} {INTEGRALS}"),
    Idea("the recursion", Kind.IDEA, "recursion_equations"),
    Idea("multiplying the factors", Kind.ROUTINE, "product_of_products constant_product", "product"),
    Idea("linearity of the integral", Kind.ROUTINE, "total_linear", INTEGRALS),
    LINEAR_MEAN,
    LINEAR_SUM,
    EXPONENTS,
)
BY_RULE = {rule: idea for idea in IDEAS for rule in idea.rules.split()}

# Rules that name no idea, and only carry their premise to another place.
CARRIERS = {"termwise_equal", "almost_equal", "total_congruent", "entrywise_equal", "extensionality", "same_members"}
CARRIERS |= {"countably_many", "witness", "eventually_follows", "agree_nearby", "equal_law"}
