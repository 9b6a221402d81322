"""The facts of a context in normal form, and the instances of its general facts that bear on some terms."""

from collections.abc import Iterable, Iterator
from functools import partial

from ..kernel import logic
from ..kernel.binding import apply, open_with
from ..kernel.build import in_order, range_of
from ..kernel.definitions import plain
from ..kernel.polynomials import normal_form
from ..kernel.terms import BOOL, INT, REAL, Term
from ..kernel.theorem import Theorem
from .algebra import CONNECTIVES, is_comparison, operators, solve_linear, whole_subterms
from .context import Context
from .derived_rules import attempt, conjuncts, first_of, forwards
from .facts import defines
from .probability.parameters import parameter_values

MAX_INSTANCES, MAX_NESTED = 8, 2
_MEANS = ("expect", "cond")
_ARITHMETIC = ("le", "lt", "ge", "gt", "eq", "ne", "or", "not", "apply", "named")
_NOT_ARITHMETIC = (
    "forall",
    "exists",
    "integrable",
    "mutual",
    "same_law",
    "independent",
    "determined",
    "eventually",
    "named",
)
_SLOPES = ("derivative", "gradient", "differentiable", "continuous")
_READS = ("apply", "entry", "recursion", "eigenvalue", "eigenvector", *_SLOPES)


def ground(context: Context) -> list[Theorem]:
    """The facts without quantifiers, in normal form. Each is simplified with the help of the others."""
    if context.ground is None:
        inherits = context.parent is not None and not context.afresh
        outer = list(ground(context.parent)) if context.parent and inherits else []
        own = [
            fact for fact in (context.own if inherits else context.facts) if fact.conclusion.op not in _NOT_ARITHMETIC
        ]
        own.sort(key=lambda fact: fact.conclusion.depth)
        context.ground = outer + [fact for fact in own if fact.conclusion.depth <= 2]
        try:
            _simplify_all(context, context.ground, own)
        except BaseException:
            context.ground = None
            raise
    return context.ground


def _simplify_all(context: Context, found: list[Theorem], facts: list[Theorem]) -> None:
    for _ in range(2):
        failures = context.session.failures
        for fact in facts:
            seen = {known.conclusion for known in found}
            simpler = [fact] if defines(fact.conclusion) else []
            new = [*simpler, *conjuncts(attempt(context.simplified, fact) or fact)]
            if new := [part for part in new if part.conclusion not in seen]:
                found.extend(new)
                context.forget_failures()
        if failures == context.session.failures or len(facts) < 2:
            return


def as_normalised(context: Context, goal: Term, facts: Iterable[Theorem]) -> Theorem:
    """The goal, from a fact that has the same normal form."""
    return first_of(
        lambda fact: logic.modus_ponens(logic.symmetric(context.simplify(goal)), context.simplified(fact)), facts
    )


def is_arithmetic(formula: Term) -> bool:
    if formula.op in CONNECTIVES or (formula.op == "eq" and formula.args[0].sort.kind == "bool"):
        return all(map(is_arithmetic, formula.args))
    return (
        is_comparison(formula)
        or formula.op in ("ge", "gt", "invertible")
        or (formula.op == "ne" and formula.args[0].sort.scalar)
    )


def _values_for(context: Context, claim: Term, terms: list[Term]) -> Iterator[Term]:
    """Values of the bound variable at which the claim speaks of these terms."""
    (function,) = claim.args
    x, _ = context.fresh(function.data)
    reads = [part for part in plain(open_with(function, x)).subterms() if part.op in _READS and x in part.free]
    for read in reads:
        for term in terms:
            if term.op == read.op and term.args[0].sort == read.args[0].sort and _alike(read.args[0], term.args[0], x):
                yield from _solving(x, read, term)
    yield from parameter_values(x, plain(open_with(function, x)), terms)
    if function.data.kind == "function":
        parts = (part for term in terms for part in plain(term).subterms() if part.sort.fits(x.sort) and not part.loose)
        yield from parts
    elif not reads or (x.sort.shape and all(read.loose for read in reads)):
        names = in_order(frozenset().union(*(term.free for term in terms)))
        yield from (name for name in names if name.sort == function.data)
    elif x.sort != INT and len(reads) == 1 and reads[0].sort == BOOL and concludes(claim, "le", "lt", "ge", "gt"):
        # As in a bound on a set's diameter, only membership says where it applies.
        members = (fact.conclusion.args for fact in context.facts_of(reads[0].op))
        yield from (point for among, point in members if among == reads[0].args[0] and point in terms)


def _alike(pattern: Term, term: Term, x: Term) -> bool:
    while pattern.op == term.op == "apply":
        pattern, term = pattern.args[0], term.args[0]
    return pattern in (term, plain(term), x)


def _solving(x: Term, pattern: Term, term: Term) -> Iterator[Term]:
    for index, value in zip(pattern.args, term.args, strict=True):
        if value.loose or x not in index.free:
            continue
        if index == x and value.sort.fits(x.sort):
            yield value
        elif index.op == value.op == "apply":
            yield from _solving(x, index, value)
        elif x.sort == index.sort == value.sort == INT and not index.loose:
            offset = normal_form(index - x)
            if x not in offset.free:
                yield normal_form(value - offset)
        elif x.sort == REAL and value.sort.scalar and not index.loose:
            solution = attempt(solve_linear, index - value, x)
            yield from [] if solution is None else [solution]


def instances(context: Context, fact: Theorem, terms: list[Term], *, ends: bool = False) -> Iterator[Theorem]:
    """The fact's instances that mention the terms. A guard is proved if that is routine, and else kept."""
    claim = fact.conclusion
    if claim.op == "forall":
        values = list(dict.fromkeys(_values_for(context, claim, terms)))[:MAX_INSTANCES]
        if ends and (limits := range_of(claim) or _start_of(claim)) and limits[0] not in values:
            values.append(limits[0])
        for value in values:
            if instance := attempt(logic.specialise, fact, value):
                yield from instances(context, instance, terms, ends=ends)
    elif claim.op == "implies" and (consequence := attempt(_consequence, context, fact)):
        yield from instances(context, consequence, terms, ends=ends)
    elif claim.op == "and":
        for part in conjuncts(fact):
            yield from instances(context, part, terms, ends=ends)
    elif claim.op == "named" and claim.args[0].op == "forall":
        yield fact
        yield from instances(context, forwards(logic.unfold(claim), fact), terms, ends=ends)
    elif claim.op == "almost_surely":
        if inside := attempt(context.pointwise, fact):
            yield from instances(context, inside, terms, ends=ends)
    else:
        yield fact


def _start_of(claim: Term) -> tuple[Term, ...]:
    """The first integer, if the claim is about all from there on."""
    body = claim.args[0].args[0]
    if claim.args[0].data != INT or body.op != "implies" or body.args[0].op != "ge":
        return ()
    index, start = body.args[0].args
    return (start,) if index.op == "bound" and not start.loose else ()


def _consequence(context: Context, fact: Theorem) -> Theorem:
    """A quantified condition opens a scope, in which the same fact must not be tried again."""
    if is_arithmetic(fact.conclusion.args[0]) and "sum" not in operators(fact.conclusion.args[0]):
        return context.use(fact)
    return context.once(fact.conclusion, partial(context.use, fact))


def concludes(formula: Term, *ops: str) -> bool:
    """Whether some consequence of the formula has one of the operators."""
    if formula.op in ("forall", "lambda", "implies", "almost_surely"):
        return concludes(formula.args[-1], *ops)
    if formula.op == "or" and not is_arithmetic(formula):
        return False
    return any(concludes(part, *ops) for part in formula.args) if formula.op == "and" else formula.op in ops


def facts_about(context: Context, op: str, term: Term) -> Iterator[Theorem]:
    """The facts with this operator, general ones at the indices that the term reads."""
    terms = [part for part in term.subterms() if not part.loose]
    for fact in list(context.facts):
        if concludes(fact.conclusion, op):
            yield from (found for found in instances(context, fact, terms, ends=True) if found.conclusion.op == op)


def rows_summed(term: Term) -> list[Term]:
    """Where a sum reads a table. A fact about each row may speak of the sum along it."""
    reads = [part for part in term.subterms() if part.op in ("apply", "entry")] if term.op == "sum" else []
    return [part for part in reads if part.args[0].op != "var" or part.sort.parts]


def arithmetic_instances(context: Context, general: Iterable[Theorem], atom: Term) -> list[Theorem]:
    """The instances of general facts that mention an atom, in normal form."""
    terms = [part for part in atom.subterms() if not part.loose] if atom.op in _MEANS else whole_subterms(atom)
    terms += [part for slope in terms if slope.op == "gradient" for part in whole_subterms(apply(*slope.args))]

    terms += rows_summed(atom)
    usable = [f for f in general if concludes(f.conclusion, *_ARITHMETIC) and not f.conclusion.args[0].data.parts]
    if atom.op == "apply" and atom.args[0].random and atom.args[1].sort == INT:
        # A fact about its mean would lead to the next member's, and so on.
        usable = [f for f in usable if f.conclusion.random or "almost_surely" in operators(f.conclusion)]
    found = (_nested(context, fact, instance) for fact in usable for instance in instances(context, fact, terms))
    return [part for instance in found if instance for part in conjuncts(instance)]


def _nested(context: Context, fact: Theorem, instance: Theorem) -> Theorem | None:
    """The normal form of one step of a recurrence may ask for the next, and so on without end."""
    keys = (("instance of", fact.conclusion, level) for level in range(MAX_NESTED))
    key = next((key for key in keys if key not in context.session.asked), ("instance of", fact.conclusion, 0))
    return attempt(context.once, key, partial(_simplified, context, fact, instance))


def _simplified(context: Context, fact: Theorem, instance: Theorem) -> Theorem | None:
    """The terms of a sum in an instance must not ask for that instance again, in one scope after another."""
    claim = instance.conclusion
    if any(part.op == "lambda" for part in claim.subterms()):
        key = fact.conclusion if "expect" in operators(claim) else claim  # which in a new scope is a new claim
        return attempt(context.once, ("instance", key), partial(context.simplified, instance))
    return attempt(context.simplified, instance) or instance
