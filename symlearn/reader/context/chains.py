"""The steps of a chain of relations, each with its statement and its doubts."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from ...kernel.terms import INT, Term
from ..errors import IllTyped, Unreadable
from ..meaning.conditions import CHECKED, relation
from ..meaning.facts import Fact, Knowledge, name_of, variable_name
from ..meaning.reading import Guesses, Reading
from ..meaning.statements import Read, attempt, settled, state
from ..meaning.usage import usage_of
from ..syntax.atoms import spell
from ..syntax.tree import free_keys
from . import doubts
from .declarations import facts_of, obscured, saying
from .faults import scope_fault
from .leniency import rounded, usual
from .links import Link, Setting, Side
from .roles import classify
from .steps import Step

_UNCHECKED = {"\\approx": "an approximation", "\\propto": "a proportionality", "\\to": "a convergence"}


def _meaning(r: Reading, link: Link) -> list[Term]:
    """The sides as far as they are values, and then the relation if it can be checked."""
    left, right = link.trees
    if link.role == "definition" and link.definition:
        return (
            [r.term(link.definition.tree)]
            if link.definition.tree.text[:2] != "\\{" and link.definition.kind != "type"
            else []
        )
    if link.role == "declaration":
        return []
    if link.sign.kind != "relation":
        whole = r.condition(link.tree)
        return [*whole.args[: 2 * (link.sign.kind == "arrow")], whole]
    if link.sign.text not in CHECKED:
        return [r.term(side) for side in link.trees if side.op != "infinity"]
    whole = relation(r, left, link.sign.text, right)
    return [*whole.args, whole] if whole.op in ("eq", "ne", "lt", "le", "gt", "ge") else [whole]


def _read_all(r: Reading, links: list[Link]) -> list[Read]:
    reads, cache = [], dict[Fact, Read]()
    for link in links:
        error = link.left.error or link.right.error
        read = Read(error=error) if error else attempt(r, partial(_meaning, r, link))
        if link.role in ("claim", "restatement") and not read.error and _is_checked(link):
            for fact in link.local:
                r.known.add(fact)
            try:
                state(r, read, cache)
            finally:
                for fact in link.local:
                    r.known.remove(fact)
        reads.append(read)
    return reads


def _is_checked(link: Link) -> bool:
    return link.sign.kind != "relation" or link.sign.text in CHECKED


def _read(links: list[Link], known: Knowledge) -> list[Read]:
    trees = [tree for link in links for tree in link.trees]
    try:
        reads = settled(known, trees, partial(_read_all, links=links))
        if any(read.error and read.trace.doubts for read in reads):  # perhaps the bold letters were numbers
            plainer = settled(known, trees, partial(_read_all, links=links), Guesses(plain=True))
            reads = min(reads, plainer, key=lambda found: sum(read.error is not None for read in found))
    except Unreadable as error:
        return [Read(error=error) for _ in links]
    return reads


def read_chain(links: list[Link], setting: Setting) -> list[Step]:
    """The steps of a chain. Its definitions and hypotheses are put in force."""
    scopes, known = setting.scopes, setting.scopes.known
    for at, link in enumerate(links):
        if link.sign.kind == "relation":
            classify(links, at, setting)
        elif setting.mood.assumed:
            link.role = "hypothesis"
    for link in links:
        if link.role == "definition" and link.definition and not (link.left.error or link.right.error):
            scopes.add(link.definition, _life(link, setting))
    reads = _read(links, known)
    steps = [_step(link, read, links, setting) for link, read in zip(links, reads, strict=True)]
    for link, read in zip(links, reads, strict=True):
        _put_in_force(link, read, links[0], setting)
    for link in links:
        for usage in map(usage_of, link.trees):
            known.called |= usage.called - usage.bare
            known.transposed |= usage.with_transposes(
                is_power="T" in setting.seen and bool(known.about("T"))
            ).transposed
    return steps


def _life(link: Link, setting: Setting) -> str:
    """A value that a letter is given in passing does not outlast its paragraph."""
    is_value = (
        link.definition is not None and not free_keys(link.definition.tree) and link.definition.tree.op != "bracket"
    )
    if link.definition and not setting.display and not setting.mood.assumed:
        is_random = setting.scopes.known.about(link.definition.name, "random")
        if is_random or link.definition.tree.op == "symbol":  # "the event X = x"
            return "sentence"
    if link.definition and link.definition.parameters and setting.mood.cue != "case":
        return ""
    return setting.mood.life if setting.mood.assumed else "paragraph" * is_value


def _put_in_force(link: Link, read: Read, first: Link, setting: Setting) -> None:
    scopes, life = setting.scopes, _life(link, setting)
    said = saying(link.written, link.sign.place, "display" if setting.display else "prose")
    if link.role == "claim":
        return
    subject = first.definition.subject if first.definition and link.role == "declaration" else link.left.tree
    if read.error or link.sign.text in ("\\gets", "\\subseteq"):
        head = link.definition.subject if link.definition else subject
        letters = {atom.text for side in (link.left, link.right) for atom in side.atoms if atom.kind == "letter"}
        if link.definition:
            scopes.known.remove(link.definition)
        for fact in obscured({name_of(head)} if name_of(head) else letters, said):
            scopes.add(fact, life)
    elif link.role == "restatement" and link.definition:
        if not setting.is_claimed:
            scopes.add(link.definition, life)
    elif link.role in ("hypothesis", "declaration"):
        written = link.tree if link.role == "hypothesis" else link.tree._replace(args=(subject, link.right.tree))
        for fact in facts_of(written._replace(text=written.text.replace(":=", "=").replace("=:", "=")), said):
            scopes.add(fact, life)


def _step(link: Link, read: Read, links: list[Link], setting: Setting) -> Step:
    known, trace = setting.scopes.known, read.trace
    step = Step(link.sign.place, link.written, display=setting.display, sides=tuple(read.terms[:2]))
    step.facts = tuple(fact for fact in trace.facts if fact is not link.definition)
    step.assumed = tuple(filter(None, trace.assumed.values()))
    integers = {name.data[0] for term in read.terms for name in term.free if name.sort == INT}
    step.names = frozenset(name for name in trace.names if variable_name(name) not in integers)
    step.opaque, step.annotated = trace.opaque, known.annotated
    left, right = (known.unfolded(tree) for tree in link.trees)
    step.doubts = [*trace.doubts, *link.doubts, *setting.doubts, *doubts.about_letters(known, trace, left ^ right)]
    if read.error:
        is_fault = isinstance(read.error, IllTyped) and not trace.doubts and not trace.loosely_shaped
        is_fault &= not any(known.about(name, "obscure") or not _is_typed(known, name) for name in trace.names)
        step.status, step.message = "ill-typed" if is_fault else "unread", str(read.error)
    elif fault := scope_fault(link, links, setting):
        step.status, step.message = "unknown" if step.doubts else "ill-typed", fault
        if link.role == "definition" and link.definition:
            known.add(replace(link.definition, kind="obscure"))
    elif link.role not in ("claim", "restatement"):
        step.status = "definition"
        given = "an assignment" if link.sign.text == "\\gets" else f"a {link.role}, taken as given"
        step.message = f"defines {spell(_head(link).atoms)}" if link.definition else given
    elif read.statement is None:
        step.status, step.message = "unknown", f"{_UNCHECKED.get(link.sign.text, link.sign.text)} is not checked"
    else:
        step.statement = read.statement
        step.lenient = rounded(read.statement, link.trees) or usual(read.statement, read.former, not known.annotated)
        doubts.weigh(step, link, read, len(links) == 1, setting)
    return step


def _head(link: Link) -> Side:
    return link.left if link.definition and link.definition.subject == link.left.tree else link.right


def _is_typed(known: Knowledge, name: str) -> bool:
    """A shape is faulted only where no letter of the step is described in a way that might explain it."""
    return not known.about(name, "described", "lapsed") or bool(known.about(name, "type", "definition"))
