"""Reasons that quote the instance of a result or an idea that a proof used."""

from __future__ import annotations

from collections.abc import Sequence

from ...kernel.build import ZERO, flattened, in_order
from ...kernel.terms import Term
from ...provers.algebra import operators
from ...records import Wording
from ...render.latex import latex
from . import rewriting, wording
from .grounds import SIDE_CONDITIONS, Ground, MainLine, bare, is_range
from .ideas import Kind
from .rewriting import canonical
from .squares import is_square
from .workings import Workings


def with_instance(w: Workings, ground: Ground, facts: Sequence[Term]) -> Wording:
    """A reason with the instance that is meant, and for a result the hypotheses that it needs."""
    if ground.hypothesis is not None:
        return w.names.get(ground.hypothesis) or wording.since([ground.hypothesis])
    name: Wording = (wording.name_of(ground) or wording.SHOWN_BEFORE,)
    is_quoted = not ground.idea or ground.idea.quoted
    instance = wording.listed([(fact,) for fact in w.lettering.all_shown(facts if is_quoted else ())])
    if instance and any(fact.random for fact in facts) and not w.statement.claim.random:
        instance += (" at each outcome",)
    if not ground.result:
        return wording.joined([name, instance], ": ")
    needs = (part for h in in_order(ground.root.hypotheses) for part in flattened(bare(ground.at(h)), "and"))
    kinds = {part.op for h in ground.result.statement.given for part in flattened(h, "and")}
    wanted = [h for h in needs if h.op in kinds and not is_evident(h) and operators(h).isdisjoint(SIDE_CONDITIONS)]
    stated = {part for h in w.statement.given for part in flattened(h, "and")}
    wanted = [h for h in wanted if h not in stated or not (is_range(h) or len(wanted) > wording.MAX_NAMED + 1)]
    shown = w.lettering.all_shown(wanted) if ground.result.title else []
    conditions = wording.since(shown) if len(shown) <= wording.MAX_NAMED + 1 else ()
    head = wording.joined([name, instance], ": ") if instance else wording.joined([name, _values(w, ground)], ", ")
    return wording.joined([head, conditions], ", ")


def _values(w: Workings, ground: Ground) -> Wording:
    """What stands for the letters of a theorem. Those of a lemma are in no reader's sight."""
    is_listed = ground.result is not None and not hasattr(ground.result.source, "_patterns")
    pairs = ground.root.arguments[1:] if ground.root.rule == "instantiate" and is_listed else ()
    letters = {name.data[0] for name in ground.result.statement.variables} if ground.result else set()
    said = [
        (shown, f" for ${latex(name)}$")
        for name, value in zip(pairs[::2], pairs[1::2], strict=True)
        if name.data[0] in letters
        and rewriting.is_value(value)
        and (value.op != "var" or value.data[0] != name.data[0])
        for shown in w.lettering.all_shown([_as_written(w, ground.at(value))])
    ]
    return ("with ", *wording.listed(said)) if said else ()


def _as_written(w: Workings, value: Term) -> Term:
    """Matching may have found the value in a normal form."""
    claim = w.statement.claim
    parts = [part for part in claim.subterms() if not part.loose and part.free == value.free and part.sort.scalar]
    if value in parts or operators(value).isdisjoint(("log", "pow")):
        return value
    return next((part for part in parts if part.weight < value.weight and w.normal(part) == w.normal(value)), value)


def in_detail(w: Workings, line: MainLine, claim: Term) -> Wording:
    """The reason, with the instances of its results and ideas. Nothing, if there is none to show."""
    grounds = [ground for ground in wording.leading(line, claim) if ground.kind <= Kind.IDEA]
    told = []
    for ground in grounds[: wording.MAX_NAMED]:
        alike = (each for each in line.grounds if wording.identity(each) == wording.identity(ground))
        facts = [fact for each in alike for fact in each.facts if ground.result or wording.is_relation(fact)]
        said = {canonical(claim), canonical(w.statement.claim)}
        facts = [fact for fact in {frozenset(x.args): x for x in facts}.values() if canonical(fact) not in said]
        told.append(with_instance(w, ground, facts if len(facts) <= wording.MAX_NAMED else []))
    if all(len(each) == 1 for each in told):
        return ()
    stated = (g.hypothesis for g in wording.leading(line, claim) if g.kind is Kind.HYPOTHESIS)
    unsaid = (h for h in stated if h is not None and not any(h in each for each in told))
    return wording.joined([*told, wording.since(unsaid)], "; ")


def is_evident(condition: Term) -> bool:
    relation = wording.ascending(condition)
    if not wording.is_relation(relation):
        return not condition.free
    low, high = relation.args
    return (
        not condition.free
        or canonical(low) == canonical(high)
        or (relation.op == "le" and low == ZERO and is_square(high))
    )
