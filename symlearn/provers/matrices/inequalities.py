"""Comparing traces, norms and determinants: squares, angles, definite forms and operator norms."""

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, product

from ...kernel import logic
from ...kernel.binding import open_with
from ...kernel.build import ONE, identity, zero
from ...kernel.polynomials import word_term
from ...kernel.terms import Term, node
from ...kernel.theorem import Theorem
from ...theories import matrices
from ..algebra import by_word, gap, is_comparison, letters, root_degree, whole_subterms
from ..citing.instances import Instance, discharged, find
from ..context import Context, is_local
from ..derived_rules import Stuck, attempt, backwards, chain, conjuncts, first, first_of, forwards, left, need, right
from ..knowledge import ground
from ..scalars.decide import decide
from ..scalars.reformulations import by_its_gap, views
from . import determinants, entries
from .atoms import form_at, halves, square
from .equations import reduces_to
from .relations import Relations
from .squares import Squares
from .words import trace_equations

MAX_VECTORS = 10
Facts = Iterable[Theorem | None]


def prove(context: Context, written: Term, goal: Term, depth: int) -> Theorem:
    if depth == 1 and (theorem := attempt(_directly, context, written, goal)):
        return theorem
    geometry = context.remember(("geometry", written), lambda: Geometry(context, written, goal), inherit=False)
    if depth == 1:
        return first(
            lambda: geometry.conclude([geometry.squares, geometry.determinants]),
            geometry.by_completing_squares,
            lambda: entries.prove(context, goal, depth),
        )
    return first(
        lambda: geometry.conclude([geometry.angles, geometry.differences, geometry.products]),
        lambda: entries.prove(context, goal, depth),
        lambda: first_of(lambda atom: _where_attained(context, written, goal, atom), geometry.operator_norms),
    )


def _directly(context: Context, written: Term, goal: Term) -> Theorem:
    """What needs no completed set of equations."""
    if theorem := attempt(entries.as_written, context, written, 1):
        return forwards(context.simplify(written), theorem)
    parts = whole_subterms(goal)
    need(any(part.op == "pinv" for part in parts))
    return decide(context, goal, list(trace_equations(context, [part for part in parts if part.op == "trace"])))


def _where_attained(context: Context, written: Term, goal: Term, norm: Term) -> Theorem:
    """Name a unit vector at which the operator norm is attained."""
    need(norm in whole_subterms(goal) and not any(map(is_local, norm.free)))
    need(not any(name.sort.shape and is_local(name) for fact in context.known for name in fact.free))
    somewhere = context.use(logic.conjunct(matrices.operator_norm(norm, norm.args[0].T), 2))
    v, scope = context.fresh(somewhere.conclusion.args[0].data)
    inner = scope.assuming(open_with(somewhere.conclusion.args[0], v))
    geometry = Geometry(inner, written, goal)
    return logic.choose(somewhere, v, geometry.conclude([geometry.squares, geometry.angles]))


class Geometry:
    """The vectors that a goal is about, and facts about their lengths and angles, modulo the known equations."""

    def __init__(self, context: Context, written: Term, goal: Term) -> None:
        self.context, self.goal = context, goal
        self.stated = [
            fact
            for fact in ground(context)
            if any(a.op in ("trace", "det", "opnorm") for a in whole_subterms(fact.conclusion))
        ]
        sources = [goal, *(fact.conclusion for fact in self.stated)]
        self.relations = Relations(context, *sources)
        for _ in range(20):
            if not self.relations.grow():
                break
        self.reduced = self._reduce(goal)
        self.parts = whole_subterms(*sources, right(self.reduced))
        self.operator_norms = [part for part in self.parts if part.op == "opnorm"]
        self.written = [part for part in whole_subterms(written, *context.known) if part.op in ("norm", "dot")]
        self.facts = [*self.relations.scalar_facts, *map(self._reduced, self.stated)]
        self.tried = False
        self.assumed: list[Instance] = []

    def _reduce(self, formula: Term) -> Theorem:
        if not self.relations.rules:
            return logic.rewrite(formula)
        traces = [self.relations.reduce(part) for part in whole_subterms(formula) if part.op == "trace"]
        replaced = logic.rewrite(formula, *traces)
        return chain(replaced, self.context.simplify(right(replaced)))

    def _reduced(self, fact: Theorem) -> Theorem:
        simple = self.context.simplified(fact)
        return forwards(self._reduce(simple.conclusion), simple)

    def conclude(self, kinds: list[Callable[[], Facts]]) -> Theorem:
        for kind in kinds:
            new = [self._reduced(fact) for fact in kind() if fact]
            self.facts += new
            if new or not self.tried:
                self.tried = True
                forms = views(self.context, right(self.reduced)) if is_comparison(self.goal) else ()
                if theorem := attempt(
                    first_of, lambda view: view.conclude(decide(self.context, view.claim, self.facts)), forms
                ):
                    return discharged(backwards(self.reduced, theorem), self.assumed)
        raise Stuck

    @property
    def pairs(self) -> list[tuple[Term, Term]]:
        """The inner products in the goal: those written, then those of its normal form."""
        written = [(self.context.normal(p.args[0]), self.context.normal(p.args[-1])) for p in self.written]
        return list(dict.fromkeys([*written, *(pair for p in self.parts if p.op == "trace" for pair in halves(p))]))

    @property
    def measured(self) -> list[Term]:
        """The vectors whose length is in the goal."""
        return [p for p, q in self.pairs if p == q][:MAX_VECTORS]

    @property
    def vectors(self) -> list[Term]:
        return list(dict.fromkeys([*self.measured, *(v for pair in self.pairs for v in pair)]))[: 2 * MAX_VECTORS]

    def _definite(self, vector: Term) -> Iterator[Theorem]:
        for fact in self.context.facts_of("positive_definite", "positive_semidefinite"):
            if vector.sort.shape == (fact.conclusion.args[0].sort.shape[0], ONE):
                yield fact

    def squares(self) -> Facts:
        for atom in whole_subterms(right(self.reduced)):
            yield from self.relations.trace_equations(atom) if atom.op == "trace" else ()
        yield from (square(self.context, vector) for vector in self.measured)
        for vector in self.vectors:
            yield from (form_at(self.context, fact, vector) for fact in self._definite(vector))
        yield from self._stretches(self.measured)
        yield from self._solutions()
        yield from self._projections()
        yield from self._updates()
        if self.goal.op == "lt":
            yield from (attempt(self._injective, vector) for vector in self._images())

    def _solutions(self) -> Facts:
        """For u = M⁻¹v, what each summand of M gives: its length at u, and its form if it is definite or some GᵀG."""
        inverses = [part for part in self.parts if part.op == "inverse" and part.args[0].op == "add"]
        for inverse, v in product(inverses[:2], self._short):
            if v.sort.shape == (inverse.sort.shape[1], ONE):
                u = inverse @ v
                yield from (form_at(self.context, fact, u) for fact in self._definite(u))
                for word in by_word(inverse.args[0]):
                    yield from (square(self.context, node("matmul", *word[k:], u)) for k in range(len(word) + 1))

    def _updates(self) -> Facts:
        """uᵀM⁻¹M W v = uᵀW v, where M is a sum. Its 1×1 parts come out as factors, where rewriting misses them."""
        inverses = [part for part in self.parts if part.op == "inverse"]
        vectors = [name for name in self._short if name.sort.shape[1] == ONE][:2]
        for inverse, other, u, v in product(inverses[:2], inverses[:2], vectors, vectors):
            fits = inverse.sort == other.sort and u.sort == v.sort and u.sort.shape[0] == inverse.sort.shape[0]
            if fits and inverse != other and inverse.args[0].op == "add":
                both = attempt(self.context.use, matrices.inverse_cancels(inverse), 1)
                for unit in conjuncts(both) if both else ():
                    yield logic.rewrite(node("trace", u.T @ left(unit) @ other @ v), unit)

    def _projections(self) -> Facts:
        """A†A and AA† are projections, and so are their complements: a trace of one is its squared length."""
        ranks = [letters(p) for p in self.parts if p.op == "trace" and any(a.op == "pinv" for a in letters(p))]
        for word in (word for word in ranks if len(word) == 2):
            for projection in (word_term(word), word_term(word[::-1])):
                complement = identity(projection.sort.shape[0]) - projection
                yield from (square(self.context, projection), square(self.context, complement))

    def _images(self) -> list[Term]:
        """The vectors M v whose length, plain or in a definite norm, the goal may need to be positive."""
        found = [v for v in self.vectors if v.op == "matmul" and (v in self.measured or any(self._definite(v)))]
        return [vector for vector in found if vector.args[-1].op == "var"][:3]

    def _injective(self, image: Term) -> Theorem:
        """If M v has no length, neither has v."""
        v, no_length = image.args[-1], matrices.sum_of_squares(image)
        vanishes = logic.conjunct(no_length, 1)
        condition = vanishes.conclusion.args[0]
        inner = self.context.having(logic.modus_ponens(vanishes, logic.assume(condition)))
        size = logic.rewrite(node("trace", v.T @ v), reduces_to(inner, v, zero(v.sort)))
        return logic.conjoin(
            logic.discharge(chain(size, inner.simplify(right(size))), condition), logic.conjunct(no_length, 0)
        )

    def _stretches(self, vectors: list[Term]) -> Facts:
        """‖A v‖ ≤ ‖A‖ₒₚ ‖v‖ for A and Aᵀ, at the vectors and at their images."""
        operators = [norm.args[0] for norm in self.operator_norms]
        images = [a @ v for a in operators for v in vectors if a.sort.shape[1] == v.sort.shape[0]]
        for norm, vector in product(self.operator_norms, [*vectors, *images]):
            same = logic.conjunct(matrices.operator_norm(norm, norm.args[0].T), 3)
            for form in (norm, same.conclusion.args[0]):
                image = attempt(node, "matmul", form.args[0], vector)
                if image is not None and (vector in vectors or self._is_measured(image)):
                    bound = logic.conjunct(matrices.operator_norm(form, vector), 1)
                    bound = forwards(logic.rewrite(bound.conclusion, same), bound)
                    yield logic.conjoin(bound, square(self.context, vector), square(self.context, image))

    def _is_measured(self, vector: Term) -> bool:
        """Whether the goal may speak of its length: a longer word than any there is of no use."""
        longest = max((len(letters(part)) for part in self.parts if part.op == "trace"), default=0)
        return 2 * max(map(len, by_word(self.context.normal(vector))), default=0) <= max(longest, 6)

    def by_completing_squares(self) -> Theorem:
        goal = right(self.reduced)
        need(goal.op == "le")
        squares = Squares(self.context, self._reduced, self.measured)
        return backwards(self.reduced, by_its_gap(goal, squares.nonnegative(gap(goal))))

    def determinants(self) -> Facts:
        return determinants.facts(self.context, self.parts)

    def differences(self) -> Facts:
        """‖P ± Q‖² ≥ 0, also in the norms that definite matrices give."""
        vectors = self.vectors + [
            self.context.normal(p @ v)
            for p in self.parts
            if p.op in ("inverse", "pinv")
            for v in self._short
            if p.sort.shape[1] == v.sort.shape[0]
        ]
        for p, q in [(p, q) for p, q in combinations(dict.fromkeys(vectors), 2) if p.sort == q.sort][:40]:
            for vector in (p - q, p + q):
                yield square(self.context, vector)
                yield from (form_at(self.context, fact, vector) for fact in self._definite(vector))

    @property
    def _short(self) -> list[Term]:
        names = [part for part in self.parts if part.op == "var" and part.sort.shape]
        return [*names, *(name.T for name in names if name.sort.shape[1] != ONE)]

    def angles(self) -> Facts:
        """Lemmas such as Cauchy–Schwarz, for the inner products in the goal and between the vectors it measures."""
        measured = self.measured
        lengths = [p.args[0] for p in self.written if p.op == "norm"]
        pairs = [
            (p, q) for p, q in combinations(dict.fromkeys(map(self.context.normal, lengths)), 2) if p.sort == q.sort
        ]
        pairs += [(p, q) for p, q in self.pairs if p != q and (p in measured or q in measured)]
        pairs += [
            (word_term(p.args[:k]), p @ word_term(p.args[k:]).T)
            for p in measured
            for k in range(1, len(p.args) if p.op == "matmul" else 0)
            if word_term(p.args[:k]) in measured
        ]
        singles = [part.args[0] for part in self.parts if part.op == "trace" and part.args[0] in measured]
        pairs += [(identity(matrix.sort.shape[0]), matrix) for matrix in singles]
        pairs = list({frozenset(pair): pair for pair in pairs}.values())[:6]
        for p, q in pairs:
            yield from self._of_product(p, q)
        yield from self._stretches([v for pair in pairs for v in pair if v not in measured][:2])
        inverses = [part for part in self.parts if part.op == "inverse"]
        for p, q in [pair for pair in self.pairs if pair[0] != pair[1]][:4]:
            for fact in self._definite(p):
                inverse = node("inverse", self.context.normal(fact.conclusion.args[0]))
                options = [(p, inverse @ q), (q, inverse @ p)] if inverse in inverses else [(p, q)]
                yield from (found for u, v in options for found in self._of_product(u, v, fact))
        if len(plain := [name for name in self._short if any(self._definite(name))]) == 2:
            yield from (f for fact in self._definite(plain[0]) for f in self._of_product(plain[0], plain[1], fact))

    def products(self) -> Facts:
        """‖AB‖ ≤ ‖A‖ ‖B‖, by way of the operator norm."""
        for whole in (p for p in self.measured if p.op == "matmul" and not self.operator_norms):
            head, rest = whole.args[0], word_term(whole.args[1:])
            if head in self.measured and rest in self.measured:
                yield logic.conjunct(matrices.operator_norm(node("opnorm", head), rest), 1)
                yield self.context.holds(node("opnorm", head) <= node("norm", head), 2)

    def _of_product(self, p: Term, q: Term, definite: Theorem | None = None) -> Facts:
        """What the lemmas say of ⟨p, q⟩, or of ⟨p, A q⟩ for a definite A."""
        if p.sort != q.sort:
            return
        about = [node("norm", p), node("norm", q)] if definite is None else [definite.conclusion]
        product = node("dot", p, q if definite is None else definite.conclusion.args[0] @ q)
        found = find(self.context, [product], about, 2)
        if not any(map(root_degree, self.parts)):  # a root would only make the arithmetic harder
            found = [i for i in found if not any(map(root_degree, whole_subterms(self.context.normal(i.claim))))]
        self.assumed += found
        yield from (instance.assumed for instance in found)
        for vector in (p, q):
            yield square(self.context, vector) if definite is None else form_at(self.context, definite, vector)
