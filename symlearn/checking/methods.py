"""What `by=` accepts: the shapes of an argument, as the author writes them. `arguments` checks them.

The chains inside one have the hypotheses of the step that it proves, and need not repeat them.
"""

from __future__ import annotations

from collections.abc import Sequence

from ..language.errors import InvalidExpression
from ..language.written.intake import as_written
from .lines import Inner, Method, Script


def _is_proof(proof: object) -> bool:
    return isinstance(proof, Method) or isinstance(getattr(proof, "_script", None), Script)


def _inner(proof: object, what: str) -> Inner:
    """A chain, another argument, or None for what is left to the provers."""
    if proof is None or isinstance(proof, Method):
        return proof
    script = getattr(proof, "_script", None)
    if not isinstance(script, Script):
        raise InvalidExpression(f"{what} is a Derivation, or an argument such as Cases(...), not {proof!r}")
    if not script.lines:
        raise InvalidExpression(f"{what} has no step yet; to check its start as a claim, add .holds()")
    return script


def _several(things: object) -> tuple[object, ...]:
    return tuple(things) if isinstance(things, list | tuple) else (things,)


def _symbols(things: object, method: str) -> tuple[object, ...]:
    for thing in _several(things):
        if not isinstance(getattr(thing, "name", None), str) or _is_proof(thing):
            raise InvalidExpression(f"{method} takes a symbol here, or a list of symbols, not {thing!r}")
    return _several(things)


class Induction(Method):
    """Prove a step by induction, as its `by=`.

    - `Induction(n, step)` is on a letter of the claim, from the lower bound that the hypotheses give. `(n, start)`
      gives the start. Hypotheses that mention `n` move with it. It cannot be the size of a matrix.
    - `Induction((k, low, n), step)` is on a new letter, with `n` and the hypotheses fixed. The claim at `k` is the
      step's claim with `k` for `n`, the body of its `ForAll`, or `claim`.

    `base` proves the first case. `step` proves the next case from the induction hypothesis, which also says that the
    means in it exist; those of the next case must be shown to. The hypothesis holds for all values of the letters in
    `varying`: see `induction_hypothesis`.

    >>> k, n = sp.symbols("k n", integer=True, nonnegative=True)
    >>> a, r = sp.IndexedBase("a", real=True), sp.Symbol("r", positive=True)
    >>> shrinking = sl.ForAll(a[k + 1] <= r * a[k], (k, 0, n - 1))
    >>> step = sl.Derivation(a[k + 1]).le(r * a[k]).le(r ** (k + 1) * a[0])
    >>> sl.Derivation(a[n], shrinking).le(r**n * a[0], by=sl.Induction((k, 0, n), step)).status
    'proved'
    """

    def __init__(
        self,
        variable: object,
        step: object = None,
        *,
        base: object = None,
        claim: object = None,
        varying: object = (),
    ) -> None:
        if not 1 <= len(_several(variable)) <= 3:
            raise InvalidExpression(f"Induction is on n, (n, start) or (k, low, high), not on {variable!r}")
        self.variable, *self.ends = _several(variable)
        self.varying = _symbols(varying, "varying=")
        _symbols(self.variable, "Induction")
        (self.claim,) = as_written(claim=claim)
        self.base, self.step = _inner(base, "the base of an induction"), _inner(step, "the step of an induction")
        super().__init__([self.variable, *self.ends, self.claim], [self.base, self.step])


class Cases(Method):
    """Prove a step by cases, as its `by=`.

    Each case is a chain whose `given` is its condition, or a bare condition if the provers can do that case. A last
    chain with no condition covers the rest.

    In a random claim, a random case is about one outcome, and says nothing inside a mean. In any other claim it holds
    almost surely, so `X >= 0` and `X < 0` do not cover all cases. The same goes for the condition of a `Choose`, and
    for the `given` of a chain under `Let`.

    >>> x = sp.Symbol("x", real=True)
    >>> positive = sl.Derivation(abs(x), x >= 0).eq(x).le(x**2 + 1)
    >>> sl.Derivation(abs(x)).le(x**2 + 1, by=sl.Cases(positive, x < 0)).status
    'proved'
    """

    def __init__(self, *cases: object) -> None:
        if not cases or any(isinstance(case, list | tuple | dict) for case in cases):
            raise InvalidExpression("Cases takes a chain or a condition for each case, as in Cases(chain, x <= 0)")
        self.cases = [(None, _inner(case, "a case")) if _is_proof(case) else (case, None) for case in cases]
        super().__init__(*zip(*self.cases, strict=True))


class Choose(Method):
    """Prove a step by choosing a value of the variable that meets the condition, and going on with `then`.

    The variable must occur in neither the claim nor the hypotheses. `exists` proves that there is such a value; without
    it, the provers try. Lists choose several variables, under several conditions.
    """

    def __init__(self, variable: object, condition: object, then: object = None, *, exists: object = None) -> None:
        self.variables = _symbols(variable, "Choose")
        self.conditions = _several(as_written(condition=condition)[0])
        self.then, self.exists = _inner(then, "what follows a choice"), _inner(exists, "exists=")
        super().__init__(self.conditions, [self.then, self.exists])


class Witness(Method):
    """Prove an `Exists`, or membership of a `SetOf`, by giving the value. `then` proves that it works.

    A tuple serves nested quantifiers, a list is a sequence, and a lambda is a function.
    """

    def __init__(self, value: object, then: object = None) -> None:
        self.values: Sequence[object] = value if isinstance(value, tuple) else (value,)
        self.then = _inner(then, "the proof for a witness")
        super().__init__(self.values, [self.then])


class Let(Method):
    """Prove a `ForAll` by proving its body, with `then`, for a new variable or a list of them.

    For another claim, such as a bound on a sum or a supremum, the chain `then` becomes a fact about all values of the
    variable that meet its `given`.
    """

    def __init__(self, variable: object, then: object = None) -> None:
        self.variables, self.then = _symbols(variable, "Let"), _inner(then, "what follows Let")
        super().__init__([], [self.then])


class Suppose(Method):
    """Prove an implication by supposing its left side, or a negation by contradiction. `then` is the proof."""

    def __init__(self, then: object = None) -> None:
        self.then = _inner(then, "what follows Suppose")
        super().__init__([], [self.then])
