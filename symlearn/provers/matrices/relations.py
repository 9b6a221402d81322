"""Rewriting modulo equations between matrices: a noncommutative Gröbner basis, completed only as far as needed."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...kernel import arithmetic, logic
from ...kernel.build import ONE, expect, ne, total, zero
from ...kernel.polynomials import Word, normal_form, transposed, word_order
from ...kernel.terms import Term, node
from ...kernel.theorem import Theorem
from ...theories import matrices
from ...theories.probability import expectation
from ..algebra import by_word, is_ring_operation, letters, whole_subterms
from ..context import Context
from ..derived_rules import attempt, chain, conjuncts, forwards, left, need, reflexive, right, then_rewrite
from ..knowledge import ground
from ..probability.integrands import under
from .eigenbasis import root_equations, stretched

MAX_RULES = 50
MAX_OVERLAPS = 250
MAX_LENGTH = 8
MAX_STEPS = 40


@dataclass(frozen=True)
class Rule:
    lead: Word
    theorem: Theorem  # lead + smaller words = 0


def _flanked(before: Word, middle: Term, after: Word) -> Term:
    return node("matmul", *before, middle, *after)


def _vanishing(term: Term, *zeros: Theorem) -> Theorem:
    """term = 0, where it is linear in matrices that are 0."""
    replaced = logic.rewrite(term, *zeros)
    return chain(replaced, arithmetic.ring(right(replaced), zero(term.sort)))


def symmetries(context: Context) -> Iterator[Theorem]:
    for fact in context.facts_of("positive_definite", "positive_semidefinite"):
        yield context.simplified(logic.conjunct(forwards(logic.unfold(fact.conclusion), fact), 0))


def equations_about(context: Context, terms: tuple[Term, ...]) -> Iterator[Theorem]:
    """The equations that the facts give, and those of the inverses in the terms."""
    stated = [fact for fact in ground(context) if fact.conclusion.op == "eq" and left(fact).sort.shape]
    stated += symmetries(context)
    yield from stated
    parts = whole_subterms(*terms, *(fact.conclusion for fact in stated))
    known = [fact.conclusion.args[0] for fact in context.facts_of("invertible", "positive_definite")]
    for part in dict.fromkeys([*parts, *(node("inverse", context.normal(matrix)) for matrix in known)]):
        if part.op == "pinv":
            yield from conjuncts(matrices.penrose(part))
        elif part.op == "matrix_root" and (both := attempt(root_equations, context, part)):
            yield from conjuncts(both)
        elif part.op == "eigenvector" and (action := attempt(stretched, context, part)):
            yield action
        elif part.op == "expect" and (symmetry := attempt(_symmetric_mean, context, part)):
            yield symmetry
        elif part.op == "inverse" and (both := attempt(context.use, matrices.inverse_cancels(part), 1)):
            yield from conjuncts(both)


class Relations:
    """The equations that the facts and the inverses in some terms give."""

    def __init__(self, context: Context, *terms: Term) -> None:
        self.context = context
        self.rules: list[Rule] = []
        self.scalar_facts: list[Theorem] = []
        self._overlaps: list[tuple[int, int, Term, Rule, Rule]] = []
        self._examined = 0
        for equation in sorted(equations_about(context, terms), key=lambda theorem: theorem.conclusion.order):
            difference = _vanishing_difference(equation)
            self._add(difference)
            self._add(_vanishing(left(difference).T, difference))

    def _add(self, zero_theorem: Theorem) -> bool:
        """Make a rule of P = 0, unless the rules already give it."""
        reduced = chain(logic.symmetric(self.reduce(left(zero_theorem))), zero_theorem)
        polynomial = left(reduced)
        groups = by_word(polynomial)
        if not groups or len(self.rules) >= MAX_RULES:
            return False
        lead = max(groups, key=word_order)
        if not lead or not self.context.holds(ne(groups[lead], 0)):
            if polynomial.sort.shape == (ONE, ONE):
                self.scalar_facts.append(self.context.simplified(_vanishing(node("trace", polynomial), reduced)))
            return False
        scaled = _vanishing(groups[lead] ** -1 * polynomial, reduced)
        rule = Rule(lead, chain(logic.symmetric(self.context.simplify(left(scaled))), scaled))
        if by_word(left(rule.theorem)).get(lead) != ONE:
            return False
        self.rules.append(rule)
        for other in self.rules:
            self._overlaps += [*_overlaps(rule, other), *(_overlaps(other, rule) if other is not rule else ())]
        return True

    def grow(self) -> bool:
        """Add one more consequence of the rules, if there is one within the limits."""
        while self._overlaps and self._examined < MAX_OVERLAPS:
            self._overlaps.sort(key=lambda overlap: overlap[0])
            _, _, combination, first, second = self._overlaps.pop(0)
            self._examined += 1
            if self._add(_vanishing(combination, first.theorem, second.theorem)):
                return True
        return False

    def reduce(self, term: Term) -> Theorem:
        """term = a normal form in which no rule applies, to its words or inside its traces."""
        equation = self.context.simplify(term)
        for _ in range(MAX_STEPS):
            step = self._in_words(right(equation)) or self._in_traces(right(equation))
            if step is None:
                break
            equation = chain(equation, step, self.context.simplify(right(step)))
        return equation

    def _occurrences(self, word: Word) -> Iterator[tuple[Term, Rule]]:
        for rule in self.rules:
            size = len(rule.lead)
            for k in range(len(word) - size + 1):
                if word[k : k + size] == rule.lead:
                    yield _flanked(word[:k], left(rule.theorem), word[k + size :]), rule

    def _in_words(self, matrix: Term) -> Theorem | None:
        groups = by_word(matrix) if matrix.sort.shape else {}
        found = [(c, hit) for word, c in groups.items() if (hit := next(self._occurrences(word), None))]
        if not found:
            return None
        multiple = total((c * flanked for c, (flanked, _) in found), matrix.sort)
        return _subtracting(matrix, multiple, _vanishing(multiple, *(rule.theorem for _, (_, rule) in found)))

    def _in_traces(self, term: Term) -> Theorem | None:
        traces = [part for part in whole_subterms(term) if part.op == "trace"]
        steps = [step for atom in traces if (step := next(self._smaller(atom), None))]
        return logic.rewrite(term, *steps) if steps else None

    def trace_equations(self, atom: Term) -> Iterator[Theorem]:
        """The trace equals others, by one rule at some rotation of its word or of the transpose."""
        word = letters(atom)
        for form in (word, transposed(word)):
            for start in range(1 if atom.args[0].sort.shape[0] == ONE else len(word)):
                for flanked, rule in self._occurrences(form[start:] + form[:start]):
                    multiple = node("trace", flanked)
                    yield _subtracting(atom, multiple, _vanishing(multiple, rule.theorem))

    def _smaller(self, atom: Term) -> Iterator[Theorem]:
        size = word_order(letters(atom))
        for equation in self.trace_equations(atom):
            others = [part for part in right(equation).subterms(is_ring_operation) if part.op == "trace"]
            if all(word_order(letters(other)) < size or other.args[0].op == "identity" for other in others):
                yield equation


def _symmetric_mean(context: Context, mean: Term) -> Theorem:
    (body,) = mean.args
    need(body.sort.shape and normal_form(body.T) == body)
    linear = logic.conjunct(context.use(expectation.expectation_linear(expect(body.T), body)), 1)
    return chain(under(context, mean, arithmetic.ring(body, body.T)), linear)


def _subtracting(term: Term, multiple: Term, is_zero: Theorem) -> Theorem:
    """term = the normal form of term − multiple, where the multiple is 0."""
    rest = normal_form(term - multiple)
    replaced = then_rewrite(arithmetic.ring(term, rest + multiple), is_zero, reflexive(rest))
    return chain(replaced, arithmetic.ring(right(replaced), rest))


def _vanishing_difference(equation: Theorem) -> Theorem:
    a, b = equation.conclusion.args
    replaced = logic.rewrite(a + -1 * b, equation, reflexive(-1 * b))
    return chain(replaced, arithmetic.ring(right(replaced), zero(a.sort)))


def _overlaps(first: Rule, second: Rule) -> Iterator[tuple[int, int, Term, Rule, Rule]]:
    """The combinations in which the leading words cancel, with the length of the word that they share."""
    a, b = first.lead, second.lead
    p, q = left(first.theorem), left(second.theorem)
    for k in range(len(a)):
        shared = min(len(a) - k, len(b))
        length = max(len(a), k + len(b))
        if a[k : k + shared] == b[:shared] and length <= MAX_LENGTH and (k or first is not second):
            yield length, k, _flanked((), p, b[shared:]) - _flanked(a[:k], q, a[k + shared :]), first, second
