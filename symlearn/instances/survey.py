"""What can be read off the hypotheses before any value is tried: bounds, independence and shared laws."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable
from fractions import Fraction
from functools import cached_property
from itertools import combinations

from ..exact.signals import Value
from ..kernel.build import ONE, ZERO, eq, expect, in_order
from ..kernel.definitions import bare
from ..kernel.statement import Statement
from ..kernel.terms import INT, REAL, Term, node, num
from ..language.roles import SAMPLE, role_of
from .hypotheses import INDEX, ORDERS, Fact, ascending, facts, head, helper, shift_of
from .limits import READERS, WHOLE_VALUE, Limit
from .recurrences import recurrence, terms_read

_BEYOND = {("low", True): "gt", ("low", False): "ge", ("high", True): "lt", ("high", False): "le"}
MAX_CHAINED = 16  # of a variable's lower bounds, and of its upper ones, to compare with each other


def _is_continuous(part: Term) -> bool:
    """Whether it is a bound variable that ranges over numbers or vectors."""
    return part.op == "bound" and part.sort.kind in ("real", "matrix")


def _white_noise(fact: Fact) -> tuple[Term, Term] | None:
    """The vector e and the number c, if the fact says that E[e eᵀ] or the covariance of e is c I."""
    moment, value = map(bare, fact.formula.args)
    size, unit = value.args if value.op == "scale" else (ONE, value)
    vectors = [name for name in moment.free if name.random]
    fits = moment.op == "expect" and unit.op == "identity" and len(vectors) == 1 and not fact.binders
    return (vectors[0], size) if fits and vectors[0].sort.shape[1:] == (ONE,) else None


class Survey:
    def __init__(self, statement: Statement, apart: Iterable[Collection[Term]] = ()) -> None:
        """Each set of random variables in `apart` shares no die with the rest."""
        self.statement = statement
        self.fixed: dict[Term, Value] = {}  # variables whose values are not ours to choose
        self.opaque: set[Term] = set()  # those whose values are not known here either
        self.facts = [fact for hypothesis in statement.given for fact in facts(hypothesis)]
        self.limits: dict[Term, list[Limit]] = defaultdict(list)
        self.symmetric = {fact.formula.args[0] for fact in self.facts if fact.formula.op == "symmetric"}
        self.copies: dict[Term, Term] = {}  # a random variable, and the one whose values it takes
        self.identical: set[Term] = set()  # sequences whose terms all have one law
        self.repeated: set[Term] = set()
        self._apart: dict[Term, set[Term]] = defaultdict(set)
        unread = [fact for fact in self.facts if not self._read_limits(fact)]
        for fact in self.facts:
            self._read_law(fact)
        for names in apart:
            originals = set(map(self.original, names))
            inside = {name for name in statement.variables if self.original(name) in originals}
            self._set_apart(inside, set(statement.variables) - inside)
        self._chain_limits()
        for fact in unread:
            self._read_condition(fact)
        self.spreads = self._spreads()
        self.blocks = self._group()

    def _read_limits(self, fact: Fact) -> bool:
        """Whether the limits keep a sequence or a random variable to the fact."""
        limits = [found for reader in READERS for found in reader(fact)]
        for target, limit in limits:
            self._limit(fact, target, limit)
        kept = (target for target, limit in limits if limit.kind != "edge" and head(target).op == "var")
        return any(target.random or target.loose for target in kept)

    def _read_condition(self, fact: Fact) -> None:
        """Any other fact about one index or one outcome is tested as each term or atom is drawn."""
        formula = fact.formula
        if formula.op not in (*ORDERS, "ne", "not", "or", "implies") or fact.binders > 1:
            return
        if not formula.random and any(part.op == "recursion" and part.random for part in formula.subterms()):
            return  # to test one draw would take a mean over all the draws
        shifts = terms_read(formula)
        targets = [call for call, shift in shifts.items() if shift == max(shifts.values())]
        if not fact.binders and formula.random:
            targets = [name for name in in_order(formula.free) if name.random]
        for condition in self._without_follower(formula):
            for target in targets:
                self._limit(fact, target, Limit("condition", (condition,)))

    def _without_follower(self, formula: Term) -> list[Term]:
        """A number that will follow the sequence is not known yet, so its own bounds stand in for it."""
        for place, side in enumerate(ascending(formula) if formula.op in ORDERS else ()):
            if any(limit.kind == "edge" for limit in self.limits.get(side, ())):
                other = ascending(formula)[1 - place]
                bounds = [limit for limit in self.limits[side] if limit.kind == ("low", "high")[place]]
                return [node(_BEYOND[bound.kind, bound.strict], other, *bound.terms) for bound in bounds]
        return [formula]

    def _limit(self, fact: Fact, target: Term, limit: Limit) -> None:
        name = head(target)
        if name.op != "var" or not (target.sort.scalar or (target.sort.shape and limit.kind in WHOLE_VALUE)):
            return
        if not name.random and any(term.random for term in limit.terms):
            return
        if limit.kind == "equal" and name.random and target.sort.scalar:  # its copies must find the value in a cell
            limit = limit._replace(kind="among")
        index = target.args[1] if target.op == "apply" and target.args[0] == name else None
        shift = shift_of(index) if index is not None and fact.binders == 1 else None
        if shift is not None:
            self.limits[name].append(limit._replace(guards=fact.guards, shift=shift))
        elif index is not None and name.sort.parts[0] == INT and not (fact.binders or index.random):
            self.limits[name].append(limit._replace(guards=(eq(INDEX, index),), shift=0))
        elif not any(term.loose for term in limit.terms) and (target == name or target.loose):
            self.limits[name].append(limit)

    def _spreads(self) -> set[Term]:
        """Give each variable whose variance is stated the two values that have it, if they are equally likely."""
        stated = {(fact.formula.args[0], fact.binders): fact for fact in self.facts if fact.formula.op == "eq"}
        found = set()
        for (moment, binders), fact in stated.items():
            inside = moment.args[0] if moment.op in ("expect", "variance") else moment
            is_square = moment.op == "expect" and inside.op == "pow" and inside.args[1] == num(2)
            x = inside.args[0] if is_square else inside
            if noise := _white_noise(fact):
                deviation = noise[1] ** Fraction(1, 2)
                self.limits[noise[0]].append(Limit("faces", (deviation, -deviation)))
                found.add(noise[0])
            elif (is_square or moment.op == "variance") and x.sort.scalar and head(x).op == "var" and x.random:
                known = stated.get((expect(x), binders))
                mean = known.formula.args[1] if known else ZERO if is_square else helper(head(x), "m")
                deviation = (fact.formula.args[1] - (mean**2 if is_square else 0)) ** Fraction(1, 2)
                self._limit(fact, x, Limit("faces", (mean + deviation, mean - deviation)))
                found.add(head(x))
        return found

    def _chain_limits(self) -> None:
        """From a ≤ x ≤ b, that a ≤ b: else a and b, drawn first, may leave x no room."""
        for limits in [[limit for limit in own if not limit.at_one_index] for own in self.limits.values()]:
            lows, highs = ([limit for limit in limits if limit.kind == kind][:MAX_CHAINED] for kind in ("low", "high"))
            for low in lows:
                for high in highs:
                    (small,), (large,) = low.terms, high.terms
                    fact = Fact(small <= large, max(small.loose, large.loose))
                    self._limit(fact, small, Limit("high", (large,), low.strict or high.strict))
                    self._limit(fact, large, Limit("low", (small,), low.strict or high.strict))

    def _read_law(self, fact: Fact) -> None:
        formula = fact.formula
        if formula.op == "independent":
            one, other = (side.free for side in formula.args)
            # If both sides read X, as when noise is independent of an input, only one joint law can make them so.
            if not any(name.random and not name.sort.parts for name in one & other):
                self._set_apart(one, other)
        elif formula.op == "mutual":
            sequences = (name for name in formula.free if name.random and name.sort.kind == "function")
            self.repeated.update(name for name in sequences if name.sort.parts[0] == INT)
        elif formula.op == "same_law":
            left, right = (side.args if side.op == "tuple" else (side,) for side in map(bare, formula.args))
            for first, second in zip(left, right, strict=False):
                names = [head(first), head(second)]
                if all(name.op == "var" and name.random for name in names):
                    self.identical.update(
                        name for name, side in zip(names, (first, second), strict=True) if side != name
                    )
                    if self.original(names[0]) != self.original(names[1]):
                        self.copies[self.original(names[0])] = self.original(names[1])

    def _set_apart(self, one: Collection[Term], other: Collection[Term]) -> None:
        for names, others in ((one, other), (other, one)):
            for name in names:
                self._apart[name].update(others)

    def is_free(self, name: Term) -> bool:
        return name not in self.fixed and name not in self.opaque

    def original(self, name: Term) -> Term:
        return self.original(self.copies[name]) if name in self.copies else name

    def _group(self) -> dict[Term, Term]:
        """For each random variable, the first of those that share its die. As few as allowed are kept apart."""
        groups: dict[Term, list[Term]] = {}
        homes: dict[Term, Term] = {}
        taken: dict[Term, set[Term]] = defaultdict(set)  # the dice that an original and its copies are on
        for name in (name for name in self.statement.variables if name.random):
            kindred = taken[self.original(name)]
            barred = kindred | {homes[other] for other in self._apart[name] if other in homes}
            free = (first for first in groups if first not in barred)
            homes[name] = next((first for first in free if (first in self.repeated) == (name in self.repeated)), name)
            groups.setdefault(homes[name], []).append(name)
            kindred.add(homes[name])
        return {name: first for first, group in groups.items() for name in group}

    @cached_property
    def recurrent(self) -> bool:
        return any(recurrence(fact) for fact in self.facts)

    @cached_property
    def triangles(self) -> list[tuple[Term, ...]]:
        """Three random numbers of which each two are independent. All three need not be."""
        numbers = [name for name in self.blocks if name.sort.scalar and self._apart[name]][:6]
        triples = combinations(numbers, 3)
        return [three for three in triples if all(b in self._apart[a] for a, b in combinations(three, 2))]

    def weight_owner(self, name: Term) -> Term:
        """The variable under which the weights of this one's die are kept. Dice with a shared law share them."""
        group = [other for other, first in self.blocks.items() if first == self.blocks[name]]
        return self.blocks[next((self.original(other) for other in group if other in self.copies), name)]

    @cached_property
    def subterms(self) -> list[Term]:
        formulas = (self.statement.claim, *self.statement.given)
        return list(dict.fromkeys(part for formula in formulas for part in formula.subterms()))

    def with_role(self, role: str) -> list[Term]:
        return [part for part in self.subterms if role_of(part) == role]

    @cached_property
    def training_samples(self) -> dict[Term, Term]:
        """The size and a column of each sample, if a random hypothesis may depend on all of it."""
        learns = any(name.random and name.sort.parts[:1] not in ((), (INT,)) for name in self.statement.variables)
        return {sample.args[1]: sample.args[3] for sample in self.with_role(SAMPLE)} if learns else {}

    @cached_property
    def bounds_every_moment(self) -> bool:
        """Whether a hypothesis bounds E f(t, X) for all real t. As in "X is sub-Gaussian", that tends to centre X."""
        bounds = (fact.formula for fact in self.facts if fact.formula.op in ORDERS)
        means = (part for bound in bounds for part in bound.subterms() if part.op == "expect" and part.loose)
        return any(part.op == "bound" and part.sort == REAL for mean in means for part in mean.subterms())

    @cached_property
    def shaped(self) -> list[Term]:
        """The functions whose values a hypothesis relates at all points, as convexity does, and their domains."""
        found = []
        for fact in self.facts:
            parts = list(fact.formula.subterms(lambda part: part.op != "apply"))
            calls = [part for part in parts if part.op == "apply" and part.loose and part.args[0].op == "var"]
            calls = [call for call in calls if any(map(_is_continuous, call.args[1].subterms()))]
            classes = [part.args[0] for guard in fact.guards for part in guard.subterms() if part.op == "apply"]
            in_a_class = classes and all(call.args[1].op == "bound" for call in calls)
            defines = fact.formula.op == "eq" and fact.binders == 1
            if fact.binders and not (in_a_class or defines) and len(calls) + sum(map(_is_continuous, parts)) > 1:
                found += [*(call.args[0] for call in calls), *classes]
        return [name for name in dict.fromkeys(found) if name.op == "var" and not name.random]

    @cached_property
    def constants(self) -> list[Fraction]:
        return sorted({abs(part.data) for part in self.subterms if part.op == "num"} | {Fraction(1)})
