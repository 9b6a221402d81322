"""Working in the eigenvectors of a symmetric matrix S, where each function of S is a number for each eigenvalue."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, partial

from ...kernel import arithmetic, logic
from ...kernel.binding import apply, bind, lam, map_body
from ...kernel.build import ONE, ZERO, between, eq, identity, ne, total, zero
from ...kernel.polynomials import Word, transposed, word_term
from ...kernel.terms import INT, REAL, Term, function_sort, node, variable
from ...kernel.theorem import Theorem
from ...theories import matrices, spectra, sums
from ..algebra import by_word, letters, opaque
from ..context import LOCAL, Context
from ..derived_rules import Stuck, chain, follows, forwards, instantiate, left, need, reflexive, right, then_rewrite
from ..sums.ranges import restated, termwise
from .diagonal import diagonal_determinant

_FUNCTIONS = ("inverse", "matrix_root")


def _then_ring(equation: Theorem, term: Term) -> Theorem:
    return chain(equation, arithmetic.ring(right(equation), term))


def factor(action: Theorem) -> Term:
    """f, of M u = f u."""
    return right(action).args[0]


def spectral_theorem(context: Context, matrix: Term) -> Theorem:
    return context.remember(("spectrum", matrix), lambda: context.use(spectra.spectral_theorem(matrix), 1))


def _at(context: Context, matrix: Term, part: int, *indices: Term) -> Theorem:
    fact = logic.conjunct(spectral_theorem(context, matrix), part)
    for index in indices:
        fact = context.use(logic.specialise(fact, index))
    return fact


def stretched(context: Context, u: Term) -> Theorem:
    """S u = λ u."""
    return _at(context, u.args[0], 0, u.args[1])


def inner_product(context: Context, u: Term, other: Term) -> Theorem:
    """tr uᵀv is 1 or 0, by cases, for two eigenvectors."""
    fact = _at(context, u.args[0], 1, u.args[1], other.args[1])
    return chain(logic.symmetric(logic.unfold(left(fact))), fact)


def decided_product(context: Context, u: Term, other: Term) -> Theorem:
    """tr uᵀv = 1 if they are written alike, and 0 if their indices can be told apart."""
    product = inner_product(context, u, other)
    return chain(product, context.prove(eq(right(product), int(u == other))))


def unit_length(context: Context, u: Term) -> Theorem:
    fact = inner_product(context, u, u)
    return chain(fact, logic.modus_ponens(logic.conjunct(logic.branches(right(fact)), 0), reflexive(u.args[1])))


def form_of(context: Context, action: Theorem) -> Theorem:
    """tr uᵀM u = f, from M u = f u."""
    u, length = right(action).args[1], unit_length(context, right(action).args[1])
    replaced = logic.rewrite(node("trace", u.T @ left(action)), action)
    return _then_ring(then_rewrite(_then_ring(replaced, factor(action) * left(length)), length), factor(action))


def descending(context: Context, matrix: Term, i: Term, j: Term) -> Theorem:
    """λ_j ≤ λ_i, if j comes no earlier."""
    return _at(context, matrix, 3, i, j)


class Eigenbasis:
    """A function of S is made from it by the ring operations, inverses, and its square root. All are in normal form."""

    def __init__(self, context: Context, base: Term) -> None:
        self.outer, self.base, self.size = context, base, base.sort.shape[0]
        self.complete = logic.conjunct(spectral_theorem(context, base), 2)
        self.k, self.inner = context.index(ONE, self.size)
        self.u = spectra.eigenvector(base, self.k)
        self.signs: list[Theorem] = []  # of what is divided by, and of what is under a root
        self._actions: dict[Term, Theorem] = {}
        words = [word for word in by_word(base) if word]
        self.generator: Word = words[0] if len(words) == 1 else ()  # S is a multiple of it, plus one of I

    def suffix(self, word: Word) -> int:
        """How many of the word's last letters make the shortest function of S. 0 if none do."""
        if word and self.generator and word[-len(self.generator) :] in (self.generator, transposed(self.generator)):
            return len(self.generator)
        last = word[-1].args[0] if word and word[-1].op == "transpose" else word[-1] if word else ZERO
        is_root = last.op == "matrix_root" and last.args[0] == self.base
        return int(is_root or (last.op == "inverse" and self.covers(last.args[0])))

    def run(self, word: Word) -> int:
        """How many make the longest."""
        length = self.suffix(word)
        return length and length + self.run(word[:-length])

    def covers(self, matrix: Term) -> bool:
        if matrix.sort != self.base.sort:
            return False
        return matrix == self.base or all(self.run(word) == len(word) for word in by_word(matrix))

    def acts(self, matrix: Term) -> Theorem:
        """M u = f u, at the k-th eigenvector."""
        if matrix not in self._actions:
            self._actions[matrix] = self._action(matrix)
        return self._actions[matrix]

    def _action(self, matrix: Term) -> Theorem:
        if matrix == self.base:
            return stretched(self.inner, self.u)
        need(self.covers(matrix))
        groups = by_word(matrix)
        (word, coefficient), *others = list(groups.items()) or [((), ZERO)]
        if word and not others and coefficient == ONE:
            return self._of_word(word, matrix)
        scalar = groups.pop((), ZERO)
        actions = [(c, self.acts(word_term(word))) for word, c in groups.items()]
        spelled = total([scalar * self.u, *(c * left(action) for c, action in actions)])
        replaced = then_rewrite(arithmetic.ring(matrix @ self.u, spelled), *(action for _, action in actions))
        return _then_ring(replaced, node("scale", total([scalar, *(c * factor(a) for c, a in actions)]), self.u))

    def _of_word(self, word: Word, matrix: Term) -> Theorem:
        length = self.suffix(word)
        if length < len(word):
            head, tail = self.acts(word_term(word[:-length])), self.acts(word_term(word[-length:]))
            once = then_rewrite(arithmetic.ring(matrix @ self.u, left(head).args[0] @ left(tail)), tail)
            twice = then_rewrite(_then_ring(once, factor(tail) * left(head)), head)
            return _then_ring(twice, factor(head) * factor(tail) * self.u)
        if word == self.generator:
            groups, action = by_word(self.base), self.acts(self.base)
            shift, slope = groups.get((), ZERO), groups[word]
            moved = then_rewrite(arithmetic.ring(slope * (matrix @ self.u), left(action) - shift * self.u), action)
            return self._divided(_then_ring(moved, (factor(action) - shift) * self.u), self.inner.prove(ne(slope, 0)))
        if matrix.op in _FUNCTIONS:
            return self._of_inverse(matrix) if matrix.op == "inverse" else self._of_root(matrix)
        plain = word_term(transposed(word))
        same = chain(arithmetic.ring(matrix, plain.T), self.symmetric(plain))
        return chain(logic.rewrite(matrix @ self.u, same, reflexive(self.u)), self.acts(plain))

    def _divided(self, equation: Theorem, nonzero: Theorem) -> Theorem:
        """M u = (f/c) u, from c (M u) = f u."""
        c, image = left(equation).args
        cancelled = logic.rewrite((c * c**-1) * image, follows(eq(c * c**-1, 1), nonzero, *opaque(c)), reflexive(image))
        scaled = then_rewrite(arithmetic.ring(left(cancelled), c**-1 * left(equation)), equation)
        whole = chain(arithmetic.ring(image, right(cancelled)), logic.symmetric(cancelled), scaled)
        return _then_ring(whole, factor(equation) / c * self.u)

    def _of_inverse(self, inverse: Term) -> Theorem:
        unit, action = (
            logic.conjunct(self.outer.use(matrices.inverse_cancels(inverse), 1), 1),
            self.acts(inverse.args[0]),
        )
        image, product = factor(action) * (inverse @ self.u), left(unit) @ self.u
        undone = then_rewrite(arithmetic.ring(product, inverse @ left(action)), action)
        same = chain(arithmetic.ring(image, right(undone)), logic.symmetric(undone), logic.rewrite(product, unit))
        same = _then_ring(same, node("scale", ONE, self.u))
        form = node("trace", self.u.T @ inverse @ self.u)
        one = chain(arithmetic.ring(factor(action) * form, left(form_of(self.inner, same))), form_of(self.inner, same))
        self.signs.append(follows(ne(factor(action), 0), one, *opaque(factor(action))))
        return self._divided(same, self.signs[-1])

    def _of_root(self, root: Term) -> Theorem:
        """Of the terms in its definition, all but one take the eigenvector to 0."""
        self.signs.append(self.nonnegative())
        unfolded = logic.rewrite(root @ self.u, logic.unfold(root), reflexive(self.u))
        whole = right(unfolded).args[0]
        whole = whole.with_args(map_body(whole.args[0], lambda part: part @ self.u), *whole.args[1:])
        pieces = self.inner.use(sums.split_at(whole, self.k))
        before, own, after = right(pieces).args

        def worked_out(context: Context, term: Term, j: Term) -> Theorem:
            weight, projection = term.args[0].args
            product = decided_product(context, projection.args[0], self.u)
            spelled = then_rewrite(arithmetic.ring(term, (weight * left(product)) * projection.args[0]), product)
            return _then_ring(spelled, weight * self.u if j == self.k else zero(self.u.sort))

        ends = [termwise(self.inner, part, worked_out) for part in (before, after)]
        ends = [chain(end, sums.sum_linear(right(end))) for end in ends]
        middle = worked_out(self.inner, own, self.k)
        spread = chain(unfolded, logic.symmetric(sums.sum_linear(whole)), pieces)
        return _then_ring(then_rewrite(spread, middle, *ends), right(middle))

    def nonnegative(self) -> Theorem:
        """0 ≤ λ, if S can be shown to be semidefinite."""
        definite = node("positive_semidefinite", self.base)
        forms = logic.conjunct(forwards(logic.unfold(definite), self.outer.prove(definite, 1)), 1)
        sign = logic.specialise(forms, self.u)
        value = chain(logic.unfold(sign.conclusion.args[1]), form_of(self.inner, self.acts(self.base)))
        return forwards(logic.rewrite(sign.conclusion, value), sign)

    def everywhere(self, fact: Theorem) -> Theorem:
        """For all k."""
        return self.outer.for_all(fact, self.k, [between(ONE, self.k, self.size)])

    def _spread(self, term: Term, each: Theorem) -> Theorem:
        """The term as a sum. The left side of `each` is the term with u uᵀ put in as a factor."""
        whole = node("sum", bind(self.k, left(each), "k"), ONE, self.size)
        gathered = _then_ring(then_rewrite(sums.sum_linear(whole), self.complete), term)
        rule = sums.termwise_equal(whole, bind(self.k, right(each), "k"))
        return chain(logic.symmetric(gathered), logic.modus_ponens(rule, self.everywhere(each)))

    @cached_property
    def _projection(self) -> Term:
        return self.u @ self.u.T

    def _on_projection(self, matrix: Term) -> Theorem:
        action = self.acts(matrix)
        replaced = then_rewrite(arithmetic.ring(matrix @ self._projection, left(action) @ self.u.T), action)
        return _then_ring(replaced, factor(action) * self._projection)

    def expansion(self, matrix: Term) -> Theorem:
        """M = Σ f u uᵀ."""
        return self._spread(matrix, self._on_projection(matrix))

    def symmetric(self, matrix: Term) -> Theorem:
        """Mᵀ = M."""
        expansion = self.expansion(matrix)
        turned = restated(self.outer, right(expansion), lambda term, _: term.T)
        return chain(
            logic.rewrite(matrix.T, expansion),
            logic.symmetric(chain(expansion, turned, sums.sum_linear(right(turned)))),
        )

    def equal(self, a: Term, b: Term, inner: Context) -> Theorem:
        """Two functions of S are equal if they are so at each eigenvalue, which the inner context is to show."""
        ours, theirs = self._on_projection(a), self._on_projection(b)
        same = inner.prove(eq(factor(ours), factor(theirs)), 1)
        ours = then_rewrite(ours, same, reflexive(self._projection))
        return chain(self._spread(a, ours), logic.symmetric(self._spread(b, theirs)))

    def cuts(self, trace: Term) -> Iterator[tuple[Word, Word]]:
        """The ways to turn the trace's word into B F, with F a function of S. The middle ones come first."""
        word = letters(trace) if trace.args[0].op != "identity" else ()
        if not word and trace.args[0].sort == self.base.sort:
            yield (), ()
        for start in sorted(range(len(word)), key=lambda start: abs(2 * start - len(word))):
            turned = word[start:] + word[:start]
            if turned[-1].sort.shape[1] == self.size:
                yield turned[: len(word) - self.run(turned)], turned[len(word) - self.run(turned) :]

    def trace(self, trace: Term) -> Theorem:
        """tr B F = Σ f uᵀB u."""
        cut = max(self.cuts(trace), key=lambda pair: len(pair[1]), default=None)
        if cut is None:
            raise Stuck
        rest, function = cut
        each = self._on_projection(word_term(function) if function else identity(self.size))
        each = logic.rewrite(node("trace", node("matmul", *rest, left(each)) if rest else left(each)), each)
        if not rest:
            length = unit_length(self.inner, self.u)
            each = then_rewrite(_then_ring(each, right(each).args[0].args[0] * left(length)), length)
        return self._spread(trace, each)

    def determinant(self, determinant: Term) -> Theorem:
        """det M = Π f."""
        (matrix,) = determinant.args
        f = variable(f"{LOCAL} diagonal", function_sort(INT, REAL))
        each = lam(INT, lambda k: apply(f, k), "k")
        derive = partial(diagonal_determinant, self.outer, self.base, each, self.complete, decided_product)
        general = self.outer.remember(("diagonal", self.base), derive)
        product = instantiate(general, {f: bind(self.k, factor(self.acts(matrix)), "k")})
        return chain(logic.rewrite(determinant, self.expansion(matrix)), product)


def root_equations(context: Context, root: Term) -> Theorem:
    """A root is symmetric, and its square is the matrix."""

    def derive() -> Theorem:
        basis = Eigenbasis(context, root.args[0])
        symmetric = basis.symmetric(root)
        return logic.conjoin(symmetric, basis.equal(root @ root, basis.base, basis.inner.having(*basis.signs)))

    return context.remember(("root", root), lambda: context.once(root, derive))
