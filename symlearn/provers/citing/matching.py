"""Finding values for a theorem's variables that make it speak of a goal, up to rearrangement.

A match is only a guess: the instance's hypotheses, and what it gives for the goal, are proved afterwards.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from ...kernel.binding import bind, open_with, resize, substitute
from ...kernel.build import ONE, ZERO, flattened, in_order, range_of, total
from ...kernel.definitions import definition, plain
from ...kernel.polynomials import normal_form
from ...kernel.terms import INT, Sort, Term, node, variable
from .. import algebra
from ..algebra import atoms, gap, is_comparison, is_random, is_ring_operation, solve_linear, split, whole_subterms
from ..context import Context
from ..derived_rules import attempt
from ..scalars.bounds import bound, limit_of

_MARK = "\ufffe"  # starts the name of each unknown
_MEANS = ("prob", "expect")
_OPPOSITES = {"le": "gt", "lt": "ge", "ge": "lt", "gt": "le"}
_ALSO_MATCHES = {("prob", "expect"), ("le", "ge"), ("ge", "le"), ("lt", "gt"), ("gt", "lt")}  # a trigger, a target


def unknowns_for(names: Sequence[Term]) -> dict[Term, Term]:
    """For each of a theorem's variables, one that no goal has."""
    plain = {
        name: variable(_MARK + name.data[0], name.sort, random=name.random) for name in names if not name.sort.free
    }
    sized = {n: variable(_MARK + n.data[0], resize(n.sort, plain), random=n.random) for n in names if n not in plain}
    return plain | sized


def open_in(term: Term) -> list[Term]:
    return in_order(name for name in term.free if name.data[0].startswith(_MARK))


@dataclass(frozen=True)
class Match:
    context: Context
    values: tuple[tuple[Term, Term], ...] = ()
    equations: tuple[Term, ...] = ()  # scalars that should be 0, to be solved when one unknown is left
    indices: tuple[Term, ...] = ()  # the bound variables that are open
    constants: frozenset[str] = frozenset()  # the names of the unknowns that must not be given a random value

    def apply(self, term: Term) -> Term:
        for name, value in self.values:
            term = substitute(term, {name: value}) if name in term.free else term
        return term

    def assign(self, name: Term, value: Term) -> Iterator[Match]:
        if (
            open_in(value)
            or not value.free.isdisjoint(self.indices)
            or (value.random and name.data[0] in self.constants)
        ):
            return
        for sized in self._sorts(name.sort, value.sort):
            if value.sort.fits(sized.apply(name).sort):
                yield replace(sized, values=(*sized.values, (sized.apply(name), value)))

    def _sorts(self, pattern: Sort, sort: Sort) -> Iterator[Match]:
        if pattern.scalar or not pattern.free:
            yield self
        elif pattern.kind == sort.kind and len(pattern.parts) == len(sort.parts):
            matches = list(self.each(pattern.shape, sort.shape))
            for ours, theirs in zip(pattern.parts, sort.parts, strict=True):
                matches = [deeper for match in matches for deeper in match._sorts(ours, theirs)]
            yield from matches

    def each(self, patterns: Sequence[Term], terms: Sequence[Term]) -> Iterator[Match]:
        if not patterns:
            yield self
        elif len(patterns) == len(terms):
            for match in self.unify(patterns[0], terms[0]):
                yield from match.each(patterns[1:], terms[1:])

    def unify(self, pattern: Term, term: Term) -> Iterator[Match]:
        applied = attempt(self.apply, pattern)
        if applied is None:
            return
        pattern = applied
        if not open_in(pattern):
            a, b = _in_standard_order(plain(pattern)), _in_standard_order(plain(term))
            if a == b or (a.sort.scalar and b.sort.scalar and normal_form(a - b) == ZERO):
                yield self
            elif a.op == b.op == "lambda" and a.data == b.data == INT:
                yield from self._structure(a, b)
        elif pattern.op == "var":
            yield from self.assign(pattern, term)
        elif pattern.op == "apply" and pattern.args[0].op == "var" and not open_in(pattern.args[1]):
            yield from self._function(pattern.args[0], pattern.args[1], term)
        else:
            exact = False
            for match in self._structure(pattern, term):
                exact |= len(match.equations) == len(self.equations) and plain(match.apply(pattern)) == plain(term)
                yield match
            if not exact and pattern.op == "apply" and all(arg in open_in(pattern) for arg in pattern.args):
                yield from self._of_one_variable(pattern.args[0], pattern.args[1], term)
            if not exact:
                yield from self._rearranged(pattern, term)

    def _function(self, name: Term, argument: Term, term: Term) -> Iterator[Match]:
        if term.op == "apply" and term.args[1] == argument and (same := list(self.unify(name, term.args[0]))):
            yield from same
        elif name in open_in(name):
            x = variable(f"{_MARK}{_MARK}", name.sort.parts[0])
            body = attempt(algebra.replace, term, {argument: x}) if argument.sort.fits(x.sort) else None
            yield from self.assign(name, bind(x, body, "i")) if body is not None else ()

    def _of_one_variable(self, name: Term, argument: Term, term: Term) -> Iterator[Match]:
        """f(X), for a term that has one random variable in it."""
        variables = [x for x in term.free if x.random]
        if argument.random and len(variables) == 1:
            for match in self.assign(argument, variables[0]):
                yield from match._function(match.apply(name), variables[0], term)

    def _structure(self, pattern: Term, term: Term) -> Iterator[Match]:
        if pattern.op == term.op == "lambda":
            for match in self._sorts(pattern.data, term.data):
                x, inner = match.context.fresh(term.data)
                inside = replace(match, context=inner, indices=(*match.indices, x))
                for found in inside.unify(open_with(match.apply(pattern), x), open_with(term, x)):
                    yield replace(found, context=match.context, indices=match.indices)
        elif pattern.op == term.op == "named" and pattern.data[0] == term.data[0] and pattern.args[0].op != "var":
            yield from self.each(pattern.args[::-1], term.args[::-1])
        elif pattern.op == term.op == "named" and pattern.args[0].op == "var":
            alike = [
                (p, t)
                for p in pattern.args[1:]
                for t in term.args[1:]
                if p.op == t.op == "named" and p.data[0] == t.data[0]
            ]
            yield from self.each(*zip((pattern.args[0], term.args[0]), *alike, strict=True))
        elif pattern.op == term.op == "matmul":
            yield from self.each(flattened(pattern, "matmul"), flattened(term, "matmul"))
        elif pattern.op == term.op and pattern.op in ("add", "mul", "eq"):
            yield from self._in_any_order(pattern.args, term.args) if len(pattern.args) == len(term.args) else ()
        elif pattern.op == term.op and pattern.op != "named":
            for match in self._sorts(pattern.sort, term.sort) if not pattern.args else [self]:
                yield from match.each(pattern.args, term.args)
        elif (meaning := definition(pattern)) is not None and pattern.op not in algebra.PIECEWISE:
            yield from self.unify(meaning, term)
        elif (meaning := definition(term)) is not None and term.op not in algebra.PIECEWISE:
            yield from self.unify(pattern, meaning)

    def _in_any_order(self, patterns: Sequence[Term], terms: Sequence[Term]) -> Iterator[Match]:
        """Beyond two operands, only those of one form are paired."""
        if len(patterns) <= 2:
            for order in dict.fromkeys((tuple(terms), tuple(terms[::-1]))):
                yield from self.each(patterns, order)
            return
        first, *rest = sorted(patterns, key=lambda pattern: pattern.op == "var")
        for k, term in enumerate(terms):
            for match in self.unify(first, term) if first.op in ("var", term.op) else ():
                yield from match._in_any_order(rest, [*terms[:k], *terms[k + 1 :]])

    def _rearranged(self, pattern: Term, term: Term) -> Iterator[Match]:
        """Match the parts that are random or indexed; what is left gives an equation."""
        ordered = [t for t in (pattern, term) if t.op in _OPPOSITES]
        if len(ordered) == 2:
            pattern, term = (gap(t if t.op in ("le", "lt") else t.with_args(*t.args[::-1])) for t in ordered)
        elif not (is_ring_operation(pattern) or pattern.op == "sum") or not (pattern.sort.scalar and term.sort.scalar):
            return
        moving = is_random if pattern.random else lambda part: not part.free.isdisjoint(self.indices)
        ours, theirs = split(pattern, moving), split(term, moving)
        rests = ours.pop(ONE, ZERO), theirs.pop(ONE, ZERO)
        if not ours and not theirs:
            yield self._requiring(rests[0] - rests[1])
        elif len(ours) == 1 and theirs:
            ((key, coefficient),) = ours.items()
            for match, scale in self._moving_part(key, coefficient, theirs):
                scale = scale if len(ordered) == 2 else ONE
                yield match._requiring(pattern - term if key.op == "sum" else rests[0] - scale * rests[1])

    def _moving_part(self, key: Term, coefficient: Term, theirs: dict[Term, Term]) -> Iterator[tuple[Match, Term]]:
        """Make coefficient · key a multiple of their sum, and say which."""
        first_key, first_coefficient = next(iter(theirs.items()))
        if key.op == "sum" and all(other.op == "sum" and other.args[1:] == first_key.args[1:] for other in theirs):
            for match in self.each(key.args[1:], first_key.args[1:]):
                i, _ = match.context.fresh(INT)
                body = total(c * open_with(other.args[0], i) for other, c in theirs.items())
                for fixed, divisor in match._settled(coefficient, first_coefficient):
                    merged = bind(i, match.context.normal(body / divisor), "i")
                    yield from ((found, ONE) for found in fixed.unify(key.args[0], merged))
        elif key.op in ("var", "apply"):
            whole = total(c * other for other, c in theirs.items())
            for fixed, divisor in self._settled(coefficient, first_coefficient if len(theirs) == 1 else ONE):
                quotient = normal_form(whole) if divisor == ONE else self.context.normal(whole / divisor)
                yield from ((found, ONE) for found in fixed.unify(key, quotient))
        elif len(theirs) == 1 and not is_ring_operation(key):
            yield from ((found, coefficient / first_coefficient) for found in self._structure(key, first_key))

    def _settled(self, coefficient: Term, wanted: Term) -> Iterator[tuple[Match, Term]]:
        """A coefficient with no unknown in it: one that has an unknown is made the wanted one."""
        match = self._requiring(self.apply(coefficient) - wanted) if open_in(self.apply(coefficient)) else self
        if not open_in(match.apply(coefficient)):
            yield match, match.apply(coefficient)

    def _requiring(self, vanishing: Term) -> Match:
        return replace(self, equations=(*self.equations, vanishing)).solved()

    def solved(self) -> Match:
        for equation in self.equations:
            applied = attempt(self.apply, equation)
            unknown = [] if applied is None else open_in(applied)
            if applied is not None and len(unknown) == 1 and unknown[0].sort.scalar:
                value = attempt(solve_linear, self.context.normal(applied), unknown[0])
                for match in () if value is None else self.assign(unknown[0], self.context.normal(value)):
                    return match.solved()
        return self

    def through_hypothesis(self, hypothesis: Term) -> Iterator[Match]:
        """Values for the unknowns of a hypothesis: from bounds that can be found, or from a fact like it."""
        hypothesis = self.apply(hypothesis)
        if (limits := range_of(hypothesis)) and not any(map(open_in, limits)):
            i, inner = self.context.index(*limits)
            inside = replace(self, context=inner, indices=(*self.indices, i))
            for found in inside.through_hypothesis(open_with(hypothesis.args[0], i).args[1]):
                yield replace(found, context=self.context, indices=self.indices)
        elif hypothesis.op == "and":
            match = self
            for part in hypothesis.args:
                match = next(match.through_hypothesis(part), match) if open_in(match.apply(part)) else match
            yield match
        elif hypothesis.op in ("ge", "le"):
            for upper, (known, unknown) in enumerate((hypothesis.args[::-1], hypothesis.args)):
                side = bool(upper) == (hypothesis.op == "le")
                index = None if known.random else next((i for i in self.indices if i in known.free), None)
                if (known.random or index is not None) and not open_in(known):
                    limit = attempt(bound, self.context, self.context.normal(known), side, index)
                    yield from self.unify(unknown, limit_of(limit, side)) if limit else ()
        sides = hypothesis.args if hypothesis.op in ("ge", "gt") else (hypothesis,)
        telling = any(part.op != "var" and open_in(part) for side in sides for part in atoms(side))
        for fact in self.context.known if open_in(hypothesis) else ():
            if telling or not is_comparison(fact):
                yield from self._structure(hypothesis, fact)


def alike(a: Term, b: Term) -> bool:
    """Whether they differ only in names, and in the order of sums and products."""
    return _in_standard_order(plain(a)) == _in_standard_order(plain(b))


@lru_cache(maxsize=1024)
def _in_standard_order(term: Term) -> Term:
    args = [_in_standard_order(arg) for arg in (flattened(term, "matmul") if term.op == "matmul" else term.args)]
    return term.with_args(*(in_order(args) if term.op in ("add", "mul", "eq", "and", "or") else args))


def matches(start: Match, claim: Term, hypotheses: Sequence[Term], goal: Term) -> Iterator[Match]:
    """Matches that leave no unknown open: first of whole sides, then of the claim's larger parts."""
    parts = [
        p for p in whole_subterms(claim) if p.op not in ("var", "lambda") and open_in(p) and p.sort.kind != "function"
    ]
    triggers = sorted((p for p in parts if not is_ring_operation(p) or p.op == "trace"), key=lambda p: -p.depth)
    targets = [part for part in whole_subterms(goal) if part.args]
    opposite = [part.with_args(_opposite(part.args[0])) for part in targets if part.op == "prob"]
    # A lower bound on a probability is an upper bound on its opposite's.
    targets = [*opposite, *targets] if goal.args[-1:] and goal.args[-1].op == "prob" else [*targets, *opposite]
    for begun in _beginnings(start, claim, triggers, goal, targets):
        match = _extended(begun.solved(), [trigger for trigger in triggers if trigger.op in _MEANS], targets).solved()
        for hypothesis in sorted(hypotheses, key=lambda h: not h.random):
            if open_in(match.apply(hypothesis)):
                match = next(match.through_hypothesis(hypothesis), match).solved()
        yield _extended(match, triggers, targets).solved()


def _extended(match: Match, triggers: list[Term], targets: list[Term]) -> Match:
    for trigger in triggers:
        if open_in(match.apply(trigger)):
            match = next((m for t in targets if t.op == trigger.op for m in match.unify(trigger, t)), match)
    return match


def _beginnings(start: Match, claim: Term, triggers: list[Term], goal: Term, targets: list[Term]) -> Iterator[Match]:
    yield from start._structure(claim, goal)
    principal = [part for part in triggers if part.sort.kind != "bool" or claim.args[0].sort.kind == "bool"]
    outermost = [part for part in principal if not any(part in whole_subterms(*other.args) for other in principal)]
    means = [part for part in outermost if part.op in _MEANS]
    chances = [part for part in means if part.op == "prob"]
    for trigger in (chances or means or outermost)[:2] if claim.args else ():
        for target in targets:
            if target.op == trigger.op or (trigger.op, target.op) in _ALSO_MATCHES:
                yield from start.unify(trigger, target)


def oriented(claim: Term) -> Term:
    return node({"ge": "le", "gt": "lt"}[claim.op], *claim.args[::-1]) if claim.op in ("ge", "gt") else claim


def _opposite(event: Term) -> Term:
    if event.op in _OPPOSITES:
        return node(_OPPOSITES[event.op], *event.args)
    return event.args[0] if event.op == "not" else ~event
