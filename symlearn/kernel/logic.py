"""Assumptions, connectives, quantifiers, equality and induction. All of it holds at each outcome separately."""

from .binding import apply, bind, open_with, substitute, transform
from .build import TRUE, eq, forall
from .definitions import definition
from .errors import RuleError, require
from .terms import INT, Term, node
from .theorem import Sequent, Theorem, parts, rule


@rule
def assume(formula: Term) -> Sequent:
    """φ ⊢ φ. Warrant: natural deduction."""
    return frozenset({formula}), formula


@rule
def discharge(theorem: Theorem, formula: Term) -> Sequent:
    """From Γ, φ ⊢ ψ infer Γ ⊢ φ → ψ. Warrant: →-introduction."""
    return theorem.hypotheses - {formula}, formula >> theorem.conclusion


@rule
def modus_ponens(implication: Theorem, premise: Theorem) -> Term:
    """From φ → ψ and φ infer ψ. An equivalence serves as an implication. Warrant: →-elimination."""
    condition, consequence = parts(implication.conclusion, "implies", "eq")
    require(condition == premise.conclusion, "the premise is not the implication's condition")
    return consequence


@rule
def conjoin(*theorems: Theorem) -> Term:
    """From φ and ψ infer φ ∧ ψ; from nothing, truth. Warrant: ∧-introduction."""
    return node("and", *(theorem.conclusion for theorem in theorems)) if theorems else TRUE


@rule
def conjunct(theorem: Theorem, position: int) -> Term:
    """From φ ∧ ψ infer either. Warrant: ∧-elimination."""
    conjuncts = parts(theorem.conclusion, "and")
    require(position in range(-len(conjuncts), len(conjuncts)), "there is no conjunct at that position")
    return conjuncts[position]


@rule
def cases(formula: Term, if_so: Theorem, if_not: Theorem) -> Sequent:
    """From Γ, φ ⊢ ψ and Δ, ¬φ ⊢ ψ infer Γ, Δ ⊢ ψ. Warrant: excluded middle."""
    require(if_so.conclusion == if_not.conclusion, "the two cases reach different conclusions")
    return (if_so.hypotheses - {formula}) | (if_not.hypotheses - {~formula}), if_so.conclusion


def _require_arbitrary(name: Term, *formulas: Term) -> None:
    require(all(name not in formula.free for formula in formulas), "{} is not arbitrary: it occurs elsewhere", name)


@rule
def generalise(theorem: Theorem, name: Term) -> Term:
    """From φ(x), with nothing assumed of x, infer ∀x φ(x). Warrant: ∀-introduction."""
    _require_arbitrary(name, *theorem.hypotheses)
    return node("forall", bind(name, theorem.conclusion))


@rule
def specialise(theorem: Theorem, value: Term) -> Term:
    """From ∀x φ(x) infer φ(t). A random t must not land inside an expectation. Warrant: ∀-elimination."""
    return open_with(parts(theorem.conclusion, "forall")[0], value)


@rule
def witness(existence: Term, value: Term) -> Term:
    """φ(t) → ∃x φ(x). A random t must not land inside an expectation. Warrant: ∃-introduction."""
    return open_with(parts(existence, "exists")[0], value) >> existence


@rule
def choose(existence: Theorem, name: Term, theorem: Theorem) -> Sequent:
    """From ∃x φ(x), and φ(c) ⊢ ψ for a non-random c that occurs nowhere else, infer ψ. Warrant: ∃-elimination."""
    (function,) = parts(existence.conclusion, "exists")
    require(name.op == "var" and not name.random and name.sort == function.data, "name the witness by a variable")
    others = theorem.hypotheses - {open_with(function, name)}
    _require_arbitrary(name, function, theorem.conclusion, *others)
    return existence.hypotheses | others, theorem.conclusion


@rule
def instantiate(theorem: Theorem, *names_and_values: Term) -> Sequent:
    """Put terms for variables, in the hypotheses too. A random term must not replace a constant in an expectation.
    Warrant: substitution."""
    require(len(names_and_values) % 2 == 0, "each variable needs a value")
    values = dict(zip(names_and_values[::2], names_and_values[1::2], strict=True))
    hypotheses = frozenset(substitute(hypothesis, values) for hypothesis in theorem.hypotheses)
    return hypotheses, substitute(theorem.conclusion, values)


@rule
def rewrite(term: Term, *equations: Theorem) -> Term:
    """t = t′, where t′ has the left side of each given equation replaced by its right side.

    An equation between random terms holds at one outcome only, and so is not used inside an expectation.
    Warrant: Leibniz's law.
    """
    by_left = {parts(equation.conclusion, "eq")[0]: equation.conclusion for equation in equations}
    shallowest = min((left.depth for left in by_left), default=term.depth)

    def visit(part: Term, level: int, frozen: bool) -> Term | None:
        equation = by_left.get(part)
        if equation is None or (frozen and equation.random):
            return None if part.depth > shallowest else part
        return equation.args[1]

    return eq(term, transform(term, visit))


@rule
def symmetric(equation: Theorem) -> Term:
    """From a = b infer b = a. Warrant: symmetry of equality."""
    return eq(*reversed(parts(equation.conclusion, "eq")))


@rule
def transitive(first: Theorem, second: Theorem) -> Term:
    """From a = b and b = c infer a = c. Warrant: transitivity of equality."""
    (a, b), (middle, c) = parts(first.conclusion, "eq"), parts(second.conclusion, "eq")
    require(b == middle, "the equations do not meet")
    return eq(a, c)


@rule
def abstract(equation: Theorem, name: Term, hint: str) -> Term:
    """From s = t, with nothing assumed of x, infer λx.s = λx.t. Warrant: extensionality of functions."""
    _require_arbitrary(name, *equation.hypotheses)
    return eq(*(bind(name, side, hint) for side in parts(equation.conclusion, "eq")))


@rule
def unfold(term: Term) -> Term:
    """A term equals what it abbreviates: P, Var, Cov, norm, rank, abs, and each other operator whose record has a
    definition. Warrant: definition."""
    meaning = definition(term)
    if meaning is None:
        raise RuleError("{} abbreviates nothing", term)
    return eq(term, meaning)


@rule
def branches(term: Term) -> Term:
    """A case distinction equals its chosen branch. Warrant: definition."""
    condition, then, otherwise = parts(term, "ite")
    return (condition >> eq(term, then)) & (~condition >> eq(term, otherwise))


@rule
def induction(claim: Term, start: Term) -> Term:
    """If φ(a), and φ(n) → φ(n + 1) for each n ≥ a, then φ(n) for all n ≥ a. Warrant: induction on the integers."""
    require(start.sort == INT, "induction starts at an integer")
    step = forall(INT, lambda n: ((start <= n) & apply(claim, n)) >> apply(claim, n + 1))
    return (apply(claim, start) & step) >> forall(INT, lambda n: (start <= n) >> apply(claim, n))
