"""A statement about variables with named laws, restated without them, so that it can be evaluated.

The model is this. Each such variable, and each member of such a sequence, has its law and is independent of all else.
The other random variables keep their finite laws. A part of the statement that reads one is replaced by a value, on a
theorem that assumes only what is true in the model. So an instance of the result gives one of the statement.
"""

from collections.abc import Callable, Iterator
from functools import cached_property

from ..kernel.binding import apply, bind, lam
from ..kernel.build import ONE, TRUE, eq, forall, integrable, provided, surely
from ..kernel.definedness import defined
from ..kernel.statement import Statement
from ..kernel.terms import BOOL, INT, OPERATORS, REAL, Term, function_sort, node
from ..kernel.theorem import Theorem
from ..theories.laws import Stated, separately, stated_in
from .signals import Undecided

# Asked for `defined(φ) ∧ φ`, where φ is the condition itself, or equates the number with some value.
Settler = Callable[[Term], Theorem | None]


def drawn_in(statement: Statement) -> dict[Term, Stated]:
    """The variables that no finite law can stand for, each with the first law that it is given."""
    found: dict[Term, Stated] = {}
    for stated in (stated for hypothesis in statement.given for stated in stated_in(hypothesis)):
        fixed = not any(name.random for part in (stated.guard, *stated.named.parameters) for name in part.free)
        if fixed and not stated.is_finite and stated.variable.sort in (REAL, function_sort(INT, REAL)):
            found.setdefault(stated.variable, stated)
    return found


class Model:
    def __init__(self, statement: Statement) -> None:
        self.statement, self.drawn = statement, drawn_in(statement)
        parts = [part for hypothesis in statement.given for part in separately(hypothesis)]
        self.plain = [part for part in parts if part.free.isdisjoint(self.drawn)]
        self.built = [fact for stated in self.drawn.values() for fact in self._built_in(stated)]
        self.others = [part for part in parts if part not in self.plain and part not in self.built]

    def _built_in(self, stated: Stated) -> Iterator[Term]:
        name = stated.variable
        yield stated.hypothesis
        if rest := [other for other in self.statement.variables if other.random and other != name]:
            yield node("independent", name, node("tuple", *rest) if rest[1:] else rest[0])
        if stated.position is not None:
            yield node("mutual", lam(INT, lambda i: apply(name, i)))
        if stated.position is not None and not stated.varies:
            yield forall(INT, lambda i: node("same_law", apply(name, i), apply(name, ONE)))

    @cached_property
    def assumptions(self) -> tuple[Term, ...]:
        """They do not include that the written means are finite, which may be false."""
        finite = (x for x in self.statement.variables if x.random and x.sort.scalar and x not in self.drawn)
        moments = (integrable(power) for x in finite for power in (x, x**2))
        return Statement(TRUE, (*self.plain, *self.built, *moments)).assumptions

    def _conditions(self) -> Iterator[Term]:
        """Under which the laws exist."""
        for stated in self.drawn.values():
            numbers = (defined(part) for part in stated.named.parameters if part.sort.scalar)
            for condition in (*numbers, *stated.named.law.conditions):
                if stated.position is None or stated.position not in condition.free:
                    yield condition
                else:
                    yield node("forall", bind(stated.position, provided(stated.guard, condition), "i"))

    def restated(self, claim: Term, settle: Settler) -> Statement:
        """The claim under the statement's hypotheses. Raises Undecided if a theorem is lacking."""

        def proved(part: Term) -> Term | None:
            theorem = settle(part)
            if type(theorem) is not Theorem or not theorem.hypotheses.issubset(self.assumptions):
                return None
            whole = theorem.conclusion
            said = whole.args[-1] if whole.op == "and" else TRUE
            if whole != node("and", defined(said), said):
                return None
            if part.sort == BOOL:
                return TRUE if said == part else None
            fits = said.op == "eq" and said.args[0] == part and not said.random
            return said.args[1] if fits and said.args[1].free.isdisjoint(self.drawn) else None

        def without(part: Term) -> Term:
            if part.free.isdisjoint(self.drawn):
                return part
            if part.op == "named":
                return without(part.args[0])
            if part.op == "almost_surely":
                return eq(without(node("prob", *part.args)), 1)
            if not OPERATORS[part.op].freezes and not any(arg.sort.parts for arg in part.args) and part.args:
                return part.with_args(*map(without, part.args))
            if part.random or (value := proved(part)) is None:
                raise Undecided("a mean under a named law was not worked out")
            return value

        others = [without(surely(part)) for part in self.others if proved(surely(part)) is None]
        given = (part for part in (*self.plain, *self._conditions(), *others) if part != TRUE)
        claim = claim if claim.free.isdisjoint(self.drawn) else without(surely(claim))
        return Statement(claim, tuple(dict.fromkeys(given)))
