"""Reading formulas together, and gathering the facts that bear on each."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial, reduce
from typing import TypeVar

from ...kernel.build import ONE, TRUE, between
from ...kernel.errors import RuleError
from ...kernel.statement import Statement
from ...kernel.terms import Term, node
from ...language.sizes import size_conventions
from ..errors import Unreadable
from ..syntax.tree import Node, chain
from . import analysis, blocks, conditions, derivatives, functions, library, probability, recursions, sets  # noqa: F401
from .customs import note_sample_means
from .facts import Fact, Knowledge, variable_name
from .reading import Guesses, Reading, Revised, Trace
from .usage import Usage, usage_of

MAX_REVISIONS, MAX_FACTS = 80, 60
T = TypeVar("T")


def settled(known: Knowledge, trees: Sequence[Node], read: Callable[[Reading], T], guesses: Guesses | None = None) -> T:
    """What `read` gives once it no longer changes a guess."""
    usage, guesses = reduce(Usage.__or__, map(usage_of, trees), Usage()), guesses or Guesses()
    for _ in range(MAX_REVISIONS):
        try:
            return read(Reading(known, usage, guesses))
        except Revised:
            continue
    raise Unreadable("too much is undeclared to tell what the letters stand for")


@dataclass
class Read:
    """The terms for some trees, or why there are none."""

    terms: list[Term] = field(default_factory=list)
    trace: Trace = field(default_factory=Trace)
    error: Unreadable | None = None
    statement: Statement | None = None
    sources: dict[Term, Trace] = field(default_factory=dict)  # what each hypothesis was read from
    own: Trace = field(default_factory=Trace)  # of the terms, without their hypotheses


def attempt(r: Reading, make: Callable[[], list[Term]]) -> Read:
    read = Read()
    r.trace, r.bound = read.trace, {}
    try:
        read.terms = make()
    except Unreadable as error:
        names = {name.data[0]: variable_name(origin) for name, origin in r.origins.items()}
        read.error = type(error)(re.sub(r"#\d+", lambda found: names.get(found[0], "x"), str(error)))
    except RuleError as error:
        read.error = Unreadable(str(error))
    except RecursionError:
        read.error = Unreadable("the formula is nested too deeply")
    return read


def hypotheses_of(r: Reading, fact: Fact) -> list[Term]:
    """What a type or a condition says, if it says more than a sort."""
    r.use(fact)
    if fact.kind == "type" and sets.is_space(r, fact.tree):
        return []
    written = chain(fact.subject, "\\in", fact.tree) if fact.kind == "type" else fact.tree
    usage = r.usage
    r.notice(usage_of(written))
    try:
        term = conditions.generalised(r, written, fact.particular)
    finally:
        r.usage = usage
    return [] if term == TRUE else [term]


def _absorb(r: Reading, read: Read, fact: Fact, found: Read) -> None:
    r.trace = read.trace
    if found.error or len(read.sources) >= MAX_FACTS:
        r.caveat(f"{fact.text} could not be used" + f": {found.error}" * bool(found.error))
    elif not any(caveat.grave for caveat in found.trace.caveats):
        read.trace.absorb(found.trace)
        read.sources |= {term: found.trace for term in found.terms if term not in read.sources}
    else:
        r.caveat(f"{fact.text} could not be used")


def state(r: Reading, read: Read, cache: dict[Fact, Read]) -> None:
    """Give a claim its statement: under each fact that shares a letter with it, or with another such fact."""
    trace, done = read.trace, set[str]()
    for fact in dict.fromkeys(fact for fact, _ in trace.members):
        indices = [index for other, index in trace.members if other is fact]
        _absorb(r, read, fact, attempt(r, partial(recursions.equations, r, fact, indices)))
    while names := sorted(trace.names - done):
        done |= set(names)
        for fact in dict.fromkeys(fact for name in names for fact in r.known.about(name, "type", "condition", "claim")):
            if fact not in cache:
                cache[fact] = attempt(r, partial(hypotheses_of, r, fact))
            _absorb(r, read, fact, cache[fact])
    note_sample_means(r, read.terms[-1])
    free = frozenset[Term]().union(*(term.free for term in (*read.terms, *read.sources)))
    for index, size in trace.extents:
        if index.op != "num" and index.free <= free:
            trace.assumed[between(ONE, index, size)] = ""
        elif index.op == "num" and size.op != "num" and index != ONE:
            trace.assumed[node("ge", size, index)] = ""
    given = [*read.sources, *(term for term in trace.assumed if term.free & free)]
    positive = size_conventions(*read.terms, *given)
    read.statement = Statement(read.terms[-1], tuple(dict.fromkeys([*positive, *given])))
