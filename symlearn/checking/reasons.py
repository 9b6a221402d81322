"""A reason in words for a step whose author gave none, drawn from the rules in its proof."""

from ..kernel.theorem import Theorem

# The first entry whose rule the proof uses gives the reason.
_REASONS = {
    "induction": "induction",
    "mean_value": "the sign of the derivative",
    "differentiate": "differentiating",
    "factorise": "independence",
    "take_out_known": "conditioning",
    "tower": "the tower rule",
    "same_law": "identical distribution",
    "best_bound": "the best bound",
    "extremum_bounds": "an infimum or supremum is a bound",
    "expectation_nonnegative": "monotonicity of expectation",
    "expectation_linear": "linearity of expectation",
    "penrose": "the Penrose equations",
    "inverse_cancels": "cancelling the inverse",
    "sum_of_squares": "squares are nonnegative",
    "exp_of_sum": "the laws of exponents",
    "termwise_nonnegative": "term by term",
    "sum_linear": "linearity of sums",
}


def reason_from(proof: Theorem) -> str:
    rules = proof.rules
    return next((words for rule, words in _REASONS.items() if rule in rules), "algebra")
