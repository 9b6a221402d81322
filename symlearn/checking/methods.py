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
    """Induction on `n`, on `(n, start)`, or on `(k, low, high)`.

    `step` proves the claim for the next integer, and has the claim for this one at hand. `claim` is what is proved
    for each, if that is not the step's own claim. The hypothesis holds for all values of the letters in `varying`.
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
    """Each case is a chain whose `given` is its condition, or a bare condition if that case is routine.

    A last chain with no condition of its own covers what is left.
    """

    def __init__(self, *cases: object) -> None:
        if not cases or any(isinstance(case, list | tuple | dict) for case in cases):
            raise InvalidExpression("Cases takes a chain or a condition for each case, as in Cases(chain, x <= 0)")
        self.cases = [(None, _inner(case, "a case")) if _is_proof(case) else (case, None) for case in cases]
        super().__init__(*zip(*self.cases, strict=True))


class Choose(Method):
    """Choose a value of the variable that meets the condition, and go on with `then`.

    That there is one is proved by `exists`, or else by the provers with the step's `using`.
    """

    def __init__(self, variable: object, condition: object, then: object = None, *, exists: object = None) -> None:
        self.variables = _symbols(variable, "Choose")
        self.conditions = _several(as_written(condition=condition)[0])
        self.then, self.exists = _inner(then, "what follows a choice"), _inner(exists, "exists=")
        super().__init__(self.conditions, [self.then, self.exists])


class Witness(Method):
    """Prove that something exists, or lies in a set of values, by giving it. A tuple serves nested quantifiers."""

    def __init__(self, value: object, then: object = None) -> None:
        self.values: Sequence[object] = value if isinstance(value, tuple) else (value,)
        self.then = _inner(then, "the proof for a witness")
        super().__init__(self.values, [self.then])


class Let(Method):
    """Let the variables be arbitrary, to prove a claim about all of them, or a bound on a sum or a supremum."""

    def __init__(self, variable: object, then: object = None) -> None:
        self.variables, self.then = _symbols(variable, "Let"), _inner(then, "what follows Let")
        super().__init__([], [self.then])


class Suppose(Method):
    """Prove an implication by supposing its left side, or a denial by supposing what it denies."""

    def __init__(self, then: object = None) -> None:
        self.then = _inner(then, "what follows Suppose")
        super().__init__([], [self.then])
