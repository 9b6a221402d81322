"""A step as a statement for the kernel, with less or more of its context."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

from ...kernel.binding import open_with
from ...kernel.build import ONE, TRUE, flattened, in_order
from ...kernel.definedness import defined
from ...kernel.statement import Statement
from ...kernel.terms import INT, OPERATORS, REAL, Term, num
from ...language.roles import standard_use
from ...parsing.errors import IllTyped, Unreadable
from ...parsing.meaning.conditions import CHECKED, relation
from ...parsing.meaning.facts import Fact, Knowledge, variable_name
from ...parsing.meaning.reading import Caveat, Guesses, Reading, Trace
from ...parsing.meaning.statements import Read, attempt, settled, state
from ...parsing.syntax.tree import keys, spelled
from ...provers.algebra import is_ring_operation
from ...render.text import text
from ..context.steps import Question, Relation
from .unstated import dummies, for_all, random_signs

_COUNTS = ("n", "m", "d", "k", "N", "K", "T")
_FRACTIONS = ("p", "q", "delta")
_SCALES = (
    "sigma",
    "eta",
    "lambda",
    "alpha",
    "beta",
    "gamma",
    "epsilon",
    "varepsilon",
    "rho",
    "tau",
    "L",
    "M",
    "B",
    "G",
    "R",
)
_BOUNDS = ("C", "D")  # which are also added constants, of either sign
_QUADRATIC = ("var", "apply", "add", "mul", "pow", "sum", "lambda", "named", "eq")
_NOTATION = ("random", "constant", "function", "class", "event", "vector", "matrix")


class Premise(NamedTuple):
    """A hypothesis of the statement, and why it may be taken."""

    term: Term
    facts: tuple[Fact, ...] = ()  # the one that says it, and those that it was read with
    unstated: str = ""  # what it says, if the author left it out
    defaults: tuple[Caveat, ...] = ()

    @property
    def is_claimed(self) -> bool:
        return any(fact.kind == "claim" for fact in self.facts)

    @property
    def is_certain(self) -> bool:
        return not (self.unstated or self.defaults) and all(map(is_certain, self.facts))

    @property
    def may_be_stale(self) -> bool:
        """Whether it is in doubt, and says more than a bound on one letter or that some variables are independent."""
        is_light = len(self.term.free) == 1 and self.term.depth < 4 or self.term.op in ("mutual", "independent")
        return not (is_light or all(map(is_certain, self.facts[:1])))


def is_certain(fact: Fact) -> bool:
    """That a letter is random, or a function, or has a shape, is no less general than saying nothing of it."""
    is_shape = fact.kind == "type" and fact.tree.op in ("power", "transpose", "like") or fact.tree.text == "\\mathbb{R}"
    return fact.certain or fact.kind in _NOTATION or is_shape


@dataclass(frozen=True)
class Posed:
    claim: Term
    sides: tuple[Term, ...]
    premises: tuple[Premise, ...]
    trace: Trace  # of the claim alone
    caveats: tuple[Caveat, ...]  # of the claim and of its hypotheses
    known: Knowledge
    guesses: Guesses
    company: tuple[Relation, ...]
    customary: tuple[Premise, ...] = ()  # what goes without saying, and is added last

    @cached_property
    def statement(self) -> Statement:
        return Statement(self.claim, tuple(dict.fromkeys(premise.term for premise in self.premises)))

    def under(self, premises: Iterable[Premise]) -> Posed:
        return replace(self, premises=tuple(premises))

    def reread(self, edited: Relation) -> Posed | None:
        """Another relation in the same letters, under the same hypotheses."""
        guesses = replace(
            self.guesses, **{name: value.copy() for name, value in vars(self.guesses).items() if hasattr(value, "copy")}
        )
        read = _read(edited, self.known, self.company, guesses, stated=False)
        if read.error or len(read.terms) != len(self.sides) + 1:
            return None
        return replace(self, claim=read.terms[-1], sides=tuple(read.terms[:-1]), trace=read.trace)


def is_checked(link: Relation) -> bool:
    return link.sign.kind != "relation" or link.sign.text in CHECKED


def _meaning(r: Reading, link: Relation, *, is_value: bool) -> list[Term]:
    """The sides as far as they are values, and then the relation if it can be checked."""
    left, right = link.trees
    if link.sign.kind == "said" and is_value:
        return [] if left.text[:2] == "\\{" else [r.term(left)]
    if link.sign.kind != "relation":
        whole = r.condition(link.tree)
        return [*whole.args[: 2 * (link.sign.kind == "arrow")], whole]
    if not is_checked(link):
        return [r.term(side) for side in link.trees if side.op != "infinity"]
    whole = relation(r, left, link.sign.text, right)
    return [*whole.args, whole] if whole.op in ("eq", "ne", "lt", "le", "gt", "ge") else [whole]


def _read(link: Relation, known: Knowledge, company: Iterable[Relation], guesses: Guesses, *, stated: bool) -> Read:
    def once(r: Reading) -> Read:
        read = attempt(r, partial(_meaning, r, link, is_value=not stated))
        if stated and not read.error:
            read.own.absorb(read.trace)
            state(r, read, {})
        return read

    trees = [tree for other in (link, *company) for tree in other.trees]
    trees += [fact.tree for fact in known if fact.kind == "claim"]
    try:
        return settled(known, trees, once, guesses)
    except Unreadable as error:
        return Read(error=error)


def read_as_best(
    question: Question, known: Knowledge, *, folded: bool = False, shapes: Mapping[str, str] = {}
) -> tuple[Read, Guesses]:
    """If it is ill-typed by the weaker signs that a letter is a matrix, it is read without them."""
    stated = question.role == "claim" and is_checked(question.relation)
    for plain in (False, True):
        guesses = Guesses(plain=plain, opaque=True, folded=folded, shapes=dict(shapes))
        read = _read(question.relation, known, question.chain, guesses, stated=stated)
        if not plain:
            first = read, guesses
        if not read.error:
            return read, guesses
    return first


def fitting(question: Question) -> tuple[Knowledge, Read, Guesses, Read | None]:
    """The facts with which a step can be read, its reading, and any conflict with those that are certain."""
    known, conflict = question.known, None
    read, guesses = read_as_best(question, known)
    if read.error:  # an earlier claim may have given one of its letters a wrong shape
        stated = known.only(fact for fact in known if fact.kind != "claim")
        if not (again := read_as_best(question, stated))[0].error:
            known, (read, guesses) = stated, again
    for round_ in range(6):
        blamed = [fact for fact in read.trace.facts if fact.origin != "comment"]
        if not read.error:
            break
        doubtful = [fact for fact in blamed if not fact.certain or fact.kind == "definition"]
        if not doubtful and conflict is None and isinstance(read.error, IllTyped):
            conflict = read
        if not blamed:
            blamed = [fact for fact in known if fact.kind == "claim"]
        if not blamed:
            break
        aside = (doubtful or blamed)[: 1 if round_ < 3 else None]
        remarks = [replace(fact, kind="obscure") for fact in aside if fact.kind != "claim"]
        known = known.only([*(fact for fact in known if fact not in aside), *remarks])
        read, guesses = read_as_best(question, known)
    stale = [fact for fact in read.own.facts if fact.kind == "type" and not fact.certain]
    if stale and read.own.opaque:
        without = known.only(fact for fact in known if fact not in stale)
        again = read_as_best(question, without)
        if not (again[0].error or again[0].own.opaque):
            return without, *again, conflict
    return known, read, guesses, conflict


def pose(question: Question, known: Knowledge, *, folded: bool = False) -> Posed | None:
    read, guesses = read_as_best(question, known, folded=folded)
    if folded and read.error:  # the shape of a defined letter may show only when its definition is put in
        read, guesses = read_as_best(question, known, folded=True, shapes=read_as_best(question, known)[1].shapes)
    return posed_from(question, known, read, guesses)


def posed_from(question: Question, known: Knowledge, read: Read, guesses: Guesses) -> Posed | None:
    if read.statement is None:
        return None
    premises = []
    for term in read.statement.given:
        trace = read.sources.get(term, Trace())
        premises.append(
            Premise(term, tuple(trace.facts), defaults=tuple(caveat for caveat in trace.caveats if caveat.default))
        )
    claim = read.terms[-1]
    customary = list(random_signs(claim, known, guesses))
    premises = [_for_any_argument(p, premises, claim, known) for p in premises if not _adds_nothing(p, claim)]
    premises = _relevant(claim, premises)
    free = set(Statement(claim, tuple(premise.term for premise in premises)).variables)
    used = {fact for premise in premises for fact in premise.facts[:1]}
    traces = [read.own, *(trace for trace in read.sources.values() if next(iter(trace.facts), None) in used)]
    # What came in only with a fact that was left out goes with it.
    idle = {term for trace in read.sources.values() for term in trace.usual}.difference(*(t.usual for t in traces))
    premises += [
        Premise(term, unstated=why or text(term))
        for term, why in read.trace.usual.items()
        if term.free & free and (len(term.free) == 1 or term not in idle)
    ]
    posed = Posed(
        claim,
        tuple(read.terms[:-1]),
        tuple(premises),
        read.own,
        tuple(read.trace.caveats),
        known,
        guesses,
        question.chain,
    )
    return replace(posed, customary=tuple(Premise(term, unstated=why) for term, why in customary))


def _for_any_argument(premise: Premise, premises: list[Premise], claim: Term, known: Knowledge) -> Premise:
    """What the text says of f(x), and of no x in particular, holds for each x that meets its other conditions."""
    said = premise.facts[0] if premise.facts else None
    if said is None or said.origin == "comment" or said.kind == "type":
        return premise
    fixed = {variable_name(fact.name) for fact in known if fact.kind == "definition"}
    fixed |= {variable_name(name) for fact in known for name in fact.particular}
    names = [name for name in dummies(premise.term, claim) if name.data[0] not in fixed]
    if not names:
        return premise
    others = (other for other in premises if other != premise and not other.term.free.isdisjoint(names))
    guards = [other.term for other in others if not other.is_claimed and not dummies(other.term, claim)]
    if any(OPERATORS[part.op].freezes for guard in guards for part in guard.subterms()):
        return premise
    caveat = Caveat(f"{said.text} holds for every {' and '.join(map(text, names))}", default=True)
    return premise._replace(term=for_all(names, guards, premise.term), defaults=(*premise.defaults, caveat))


def _adds_nothing(premise: Premise, claim: Term) -> bool:
    """A normal law in the text comes with its first two moments, of which instances are far easier to find."""
    said = premise.term
    while said.op == "forall":
        said = said.args[0].args[0]
    if said.op == "eq" and said.args[0] == said.args[1]:
        return True  # a definition, with itself put in
    is_normal = any(standard_use(part, "normal") for part in premise.term.subterms())
    if not is_normal or any(fact.origin == "comment" for fact in premise.facts):
        return False
    random = [part for part in claim.subterms() if part.random]
    is_high = any(part.op == "pow" and part.args[1] != num(2) for part in random)
    return not is_high and all(part.op in _QUADRATIC for part in random)


def _relevant(claim: Term, premises: list[Premise]) -> list[Premise]:
    """What is certain, and of the rest what brings in few letters that the step does not have."""

    def letters(term: Term) -> set[Term]:
        return {name for name in term.free if name.sort != INT}

    own, parts = letters(claim), {part for part in claim.subterms() if part.args and part.sort.kind != "bool"}
    near = [premise for premise in premises if letters(premise.term) <= own and premise.term.free & claim.free]
    for premise in (premise for premise in premises if premise not in near and letters(premise.term) & own):
        term = at_own_index(premise.term, claim)
        shared = sum(part in parts and not is_ring_operation(part) for part in term.subterms())
        is_direct = term.op == "eq" or not any(side.args for side in premise.term.args)
        is_recursion = premise.term.op == "forall" and any(fact.kind == "definition" for fact in premise.facts[:1])
        near += [premise] * (
            premise.is_certain or is_recursion or len(letters(premise.term) - own) <= min(shared, 2) + is_direct
        )
    reached = claim.free.union(*(premise.term.free for premise in near))
    kept = [
        p
        for p in premises
        if p in near
        or (p.is_certain and p.term.free & reached)
        or (p.term.free <= reached and (not p.is_claimed or len(p.term.free) == 1))
    ]
    # Of the rest, such a part as that a minimiser of something else is in the set.
    pieces = (p._replace(term=part) for p in premises if p not in kept for part in flattened(p.term, "and"))
    return [*kept, *(p for p in pieces if letters(p.term) and letters(p.term) <= own)]


def at_own_index(premise: Term, claim: Term) -> Term:
    """A fact about every x_k, at the k of the claim."""
    is_general = premise.op == "forall" and premise.args[0].data == INT
    own = [name for name in claim.free if is_general and (name.sort, name.data[0]) == (INT, premise.args[0].hint)]
    return open_with(premise.args[0], own[0]) if own else premise


def side_conditions(claim: Term) -> Iterator[Premise]:
    """That each term has a value."""
    for part in dict.fromkeys(flattened(defined(claim), "and")):
        if part != TRUE:
            yield Premise(part, unstated=_worded(part))


def _worded(condition: Term) -> str:
    ops = {part.op for part in condition.subterms()}
    if "exists" in ops:
        return "each supremum and infimum exists"
    integrals = ("has_integral", "integral"), ("has_infinite_integral", "integral")
    for op, words in (("differentiable", "derivative"), ("converges", "limit"), *integrals):
        if op in ops:
            return f"each {words} exists"
    return text(condition)


def usual_ranges(posed: Posed) -> Iterator[Premise]:
    """For each letter of which nothing is assumed. One that is taken from 1 is a weight or a probability."""
    bounded = frozenset[Term]().union(
        *(p.term.free for p in posed.premises if not p.is_claimed and len(p.term.free) == 1)
    )
    factors = {arg for part in posed.claim.subterms() if part.op in ("mul", "scale", "abs") for arg in part.args}
    if {side.op for side in posed.sides} == {"var", "num"}:
        return  # the range is what it claims
    yield from posed.customary
    for name in in_order(posed.claim.free - bounded):
        letter = name.data[0].rstrip("'") if name.sort in (REAL, INT) and not name.random else None
        if letter in _COUNTS:
            yield Premise(name >= 1, unstated=text(name >= 1))
        elif letter and name.sort == REAL and (letter in _FRACTIONS or ONE - name in factors):
            is_open = letter in _FRACTIONS
            within = (name > 0) & (name < 1) if is_open else (name >= 0) & (name <= 1)
            yield Premise(within, unstated=text(within))
        elif letter in _SCALES or letter in _BOUNDS and _is_a_scale(name, posed):
            yield Premise(name > 0, unstated=text(name > 0))


def _is_a_scale(name: Term, posed: Posed) -> bool:
    """Whether it multiplies something other than a number, and the text gives it no set."""
    products = (part for part in posed.claim.subterms() if part.op in ("mul", "scale"))
    rests = ([arg for arg in part.args if name not in arg.free] for part in products if name in part.free)
    return any(arg.free for rest in rests for arg in rest) and not posed.known.about(name.data[0], "type")


def unread_about(posed: Posed, facts: Iterable[Fact] = ()) -> Iterator[tuple[str, Fact]]:
    """Each letter of which the text says something that was not used, and that no comment settles."""
    known, sets = posed.known, {name for fact in facts if fact.kind == "type" for name in keys(fact.tree)}
    for name in sorted(posed.trace.names | sets):
        is_settled = any(fact.origin == "comment" and fact.kind != "obscure" for fact in known.about(name))
        relatives = {name} if known.about(name, "type", "definition") else {name, name.rstrip("_^")}
        for fact in (
            fact for other in sorted(relatives) for fact in known.about(other, "described", "obscure", "lapsed")
        ):
            if fact.kind == "obscure" or not is_settled:
                yield spelled(name), fact
