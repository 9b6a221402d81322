"""A reason in words for a step whose author gave none, drawn from the rules in its proof."""

from ..kernel.definitions import plain
from ..kernel.terms import Term
from ..kernel.theorem import Theorem
from .registry import proved_lemmas

_MEANS, _SUMS = ("expect", "prob", "variance", "covariance", "cond"), ("sum", "product")
_ORDER, _EQUALITY = ("le", "lt", "ge", "gt"), ("eq",)

# The first entry that fits gives the reason: a rule of the proof, the words, the relations that it can explain, and
# the operators of which the step must change one. A rule that served only a side condition thus gives none.
_REASONS: tuple[tuple[str, str, tuple[str, ...], tuple[str, ...]], ...] = (
    ("induction", "induction", (), ()),
    ("mean_value", "the sign of the derivative", _ORDER, ()),
    ("differentiate", "differentiating", (), ("derivative", "gradient")),
    ("factorise", "independence", (), _MEANS),
    ("mean_by_density", "the density", _EQUALITY, _MEANS),
    ("take_out_known", "conditioning", (), _MEANS),
    ("tower", "the tower rule", (), _MEANS),
    ("best_bound", "the best bound", (), ("inf", "sup")),
    ("extremum_bounds", "an infimum or supremum is a bound", _ORDER, ("inf", "sup")),
    ("expectation_nonnegative", "monotonicity of expectation", _ORDER, _MEANS),
    ("expectation_of_sum", "linearity of expectation", _EQUALITY, _MEANS),
    ("same_law", "identical distribution", _EQUALITY, _MEANS),
    ("expectation_linear", "linearity of expectation", _EQUALITY, ("expect", "variance", "covariance", "cond")),
    ("minimiser", "minimality", (), ("argmin", "argmax")),
    ("spectral_theorem", "the spectral theorem", (), ()),
    ("penrose", "the Penrose equations", _EQUALITY, ("pinv", "rank")),
    ("inverse_cancels", "cancelling the inverse", _EQUALITY, ("inverse",)),
    ("sum_of_squares", "squares are nonnegative", _ORDER, ()),
    ("sum_along", "counting each member", (), ("card", "set_sum")),
    ("exp_of_sum", "the laws of exponents", _EQUALITY, ("exp",)),
    ("termwise_nonnegative", "term by term", _ORDER, _SUMS),
    ("sum_linear", "linearity of sums", _EQUALITY, _SUMS),
)


def _changed(step: Term) -> set[str]:
    """The operators of the subterms that stand on one side alone."""
    sides = [set(plain(side).subterms()) for side in step.args[:2]]
    return {part.op for part in (sides[0] ^ sides[1] if len(sides) == 2 else step.subterms())}


def reason_from(proof: Theorem) -> str:
    """The lemmas that it uses itself, if any."""
    lemmas = proved_lemmas()
    used = [step for step in proof.steps() if step in lemmas]
    inner = {step for lemma in used for step in lemma.steps() if step is not lemma}
    if used:
        return " and ".join(sorted({lemmas[step] for step in used if step not in inner}))
    rules, step, changed = proof.rules, proof.conclusion, _changed(proof.conclusion)
    for rule, words, relations, operators in _REASONS:
        if rule in rules and step.op in (relations or (step.op,)) and (not operators or changed & set(operators)):
            return words
    return "algebra"
