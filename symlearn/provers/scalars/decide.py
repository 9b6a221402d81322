"""Arithmetic: gather the facts that bear on a goal in normal form, and put it to the solver."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import combinations

from ...kernel import arithmetic, logic
from ...kernel.build import ONE, eq, in_order
from ...kernel.polynomials import normal_form
from ...kernel.terms import INT, Term, node
from ...kernel.theorem import Theorem
from ...theories import functions
from ..algebra import SMOOTH, atoms, by_word, is_comparison, root_degree, whole_subterms
from ..combinations import has_weight, weighted_instances
from ..context import Context
from ..derived_rules import attempt, congruence, follows, forwards, need
from ..knowledge import ground, instances, is_arithmetic
from ..matrices.atoms import square
from ..sums.alignment import end_terms
from . import exponentials
from .atom_facts import atom_facts, stated_facts

MAX_ATOMS = 60
MAX_POINTS = 4
MAX_GENERATIONS = 2
_SLOPES = ("derivative", "gradient")
# That exp is increasing says more of it, and of log.
_CONGRUENT = ("apply", "entry", "pow", "factorial", *(name for name in SMOOTH if name not in ("exp", "log")))


class Problem:
    """A goal, with the facts that share atoms with it or with one another."""

    def __init__(
        self, context: Context, goal: Term, extra: Iterable[Theorem] = (), *, everything: bool = False
    ) -> None:
        self.context, self.goal = context, goal
        self.facts: dict[Term, Theorem] = {}
        self.atoms: list[Term] = []
        self._waiting = list(ground(context))
        self.include(goal)
        self.add([*extra, *(self._waiting if everything else ())])

    def add(self, facts: Iterable[Theorem], generation: int = 0) -> None:
        for fact in facts:
            if fact.conclusion not in self.facts:
                self.facts[fact.conclusion] = fact
                self.include(fact.conclusion, generation)

    def include(self, formula: Term, generation: int = 0) -> None:
        """The generation counts the instances of general facts that led to the formula: a recurrence has no end."""
        new = [atom for atom in atoms(formula) if atom not in self.atoms][: MAX_ATOMS - len(self.atoms)]
        self.atoms += new
        for atom in new:
            self.add(atom_facts(self.context, atom), generation)
            self.add([fact for fact in self._waiting if atom in _subjects(fact.conclusion)], generation)
            self.add(stated_facts(self.context, atom) if generation < MAX_GENERATIONS else (), generation + 1)
            for argument in atom.args if atom.op == "apply" else ():
                if argument.sort.scalar:
                    self.include(argument, generation)

    def solve(self, effort: int, *more: Theorem) -> Theorem:
        return follows(self.goal, *self.facts.values(), *more, effort=effort)

    def relate(self) -> None:
        """Add what the atoms say of each other."""
        self.relate_unknowns()
        self.add(self._logarithms_of_facts())
        self.add(exponentials.product_facts(self.context, self.atoms))
        self.add(exponentials.order_facts(self.atoms))
        self.add(self._congruences())
        self.add(self._recurrences())

    def relate_unknowns(self) -> None:
        """That part of it which does not come true by computing the functions at a point."""
        self.add(map(self.context.simplified, end_terms(self.context, *self.atoms)))
        self.add(self._at_range_ends())
        self.add(self._at_several_points())

    def _recurrences(self) -> list[Theorem]:
        factorials = [atom for atom in self.atoms if atom.op == "factorial"]
        later = [a for a in factorials if any(normal_form(a.args[0] - b.args[0]) == ONE for b in factorials)]
        return [self.context.simplified(functions.function_facts(atom)) for atom in later]

    def _congruences(self) -> Iterator[Theorem]:
        functions = [atom for atom in self.atoms if atom.op in _CONGRUENT]
        for a, b in combinations(functions, 2):
            pairs = list(zip(a.args, b.args, strict=True)) if a.op == b.op else []
            comparable = pairs and all(x == y or (x.sort.scalar and y.sort.scalar) for x, y in pairs)
            if comparable and (fact := attempt(congruence, a, b)):
                yield fact
            elif pairs and _differ_in_coefficients(a, b) and (same := self.context.holds(eq(*pairs[1]))):
                yield logic.modus_ponens(congruence(a, b), same)

    def _at_range_ends(self) -> list[Theorem]:
        """A fact about each index in a range says something of the constants in it."""
        general = [fact for fact in self.context.facts_of("forall") if fact.conclusion.args[0].data == INT]
        reals = {atom for atom in self.atoms if atom.op == "var" and atom.sort != INT}
        found = [
            i for fact in general if reals & fact.conclusion.free for i in instances(self.context, fact, [], ends=True)
        ]
        return [simple for fact in found if (simple := attempt(self.context.simplified, fact))]

    def _at_several_points(self) -> list[Theorem]:
        """A fact about any two points, such as convexity, at the points that the goal and the facts speak of."""
        general = [fact for fact in self.context.facts_of("forall") if _has_several_points(fact.conclusion)]
        found = [i for fact in general for i in self._at_calls(fact) if is_arithmetic(i.conclusion)]
        lengths = (part for part in whole_subterms(*(i.conclusion for i in found)) if part.op == "norm")
        found += [square(self.context, length.args[0]) for length in lengths]
        return [simple for fact in found if (simple := attempt(self.context.simplified, fact))]

    def _at_calls(self, fact: Theorem) -> Iterator[Theorem]:
        calls = [atom for atom in self.atoms if atom.op == "apply" and atom.args[0].free & fact.conclusion.free]
        if has_weight(fact.conclusion):
            return weighted_instances(self.context, fact, calls)
        slopes = [part for part in whole_subterms(*self.atoms) if part.op in _SLOPES]
        # What is asked of a subgradient at two points rests on the function's values there.
        heads = [name for name in in_order(fact.conclusion.free) if name.sort.parts and name not in self._heads]
        others = [node("apply", f, c.args[1]) for f in heads for c in calls if c.args[1].sort.fits(f.sort.parts[0])]
        return instances(self.context, fact, [*calls[:MAX_POINTS], *slopes[:MAX_POINTS], *others[:MAX_POINTS]])

    @property
    def _heads(self) -> set[Term]:
        return {atom.args[0] for atom in self.atoms if atom.op == "apply"}

    def _logarithms_of_facts(self) -> list[Theorem]:
        if not any(atom.op == "log" for atom in self.atoms):
            return []
        relations = [fact for fact in ground(self.context) if is_comparison(fact.conclusion)]
        relations = [fact for fact in relations if any(atom.op == "exp" for atom in atoms(fact.conclusion))]
        same = [(attempt(self.context.use, exponentials.logarithms(fact.conclusion)), fact) for fact in relations]
        return [self.context.simplified(forwards(equivalence, fact)) for equivalence, fact in same if equivalence]


@lru_cache(maxsize=4096)
def _subjects(fact: Term) -> frozenset[Term]:
    """The atoms of a fact, and those under its roots."""
    under_roots = (inner for atom in atoms(fact) if root_degree(atom) for inner in atoms(atom.args[0]))
    return frozenset([*atoms(fact), *under_roots])


def _differ_in_coefficients(a: Term, b: Term) -> bool:
    """Whether they are one function at two combinations of the same vectors."""
    if a.op != "apply" or a.args[0] != b.args[0] or not a.args[1].sort.shape:
        return False
    return by_word(a.args[1]).keys() == by_word(b.args[1]).keys()


def _has_several_points(claim: Term) -> bool:
    """Whether it has two quantifiers, and reads one function at two places."""
    reads = (part for part in claim.subterms() if part.op in _SLOPES or (part.op == "apply" and part.sort.scalar))
    heads = [part.args[0] for part in reads if part.loose]
    return len(set(heads)) < len(heads) and sum(part.op == "forall" for part in claim.subterms()) > 1


def routine(context: Context, goal: Term) -> Theorem:
    return Problem(context, goal).solve(0)


def decide(context: Context, goal: Term, extra: Iterable[Theorem] = (), effort: int = 1) -> Theorem:
    """The goal, from the facts, what relates their atoms, and these extra theorems."""
    problem = Problem(context, goal, extra, everything=True)
    problem.relate()
    if theorem := attempt(problem.solve, effort):
        return theorem
    if any(atom.op == "floor" for atom in problem.atoms):
        return arithmetic.arithmetic(goal, "integers", effort, *problem.facts.values())
    need(exponentials.points(problem.atoms))
    return problem.solve(effort, *exponentials.tangent_facts(problem.atoms))
