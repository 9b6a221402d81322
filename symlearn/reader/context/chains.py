"""Telling, in a chain of relations, the definitions and the hypotheses from the claims."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import partial

from ...kernel.terms import Term
from ..errors import IllTyped, Unreadable
from ..meaning.conditions import CHECKED, relation
from ..meaning.facts import Fact, Knowledge, index_letters, name_of
from ..meaning.reading import Doubt, Guesses, Reading
from ..meaning.sets import REALS
from ..meaning.statements import Read, attempt, settled, state
from ..meaning.usage import usage_of
from ..syntax.atoms import Atom, Atoms, spell
from ..syntax.conditions import linked
from ..syntax.tree import NOTHING, Node, called, chain, free_keys, key, number
from . import doubts
from .declarations import facts_of, is_head, obscured
from .scopes import Scopes
from .sentences import Mood
from .steps import Step

_UNCHECKED = {"\\approx": "an approximation", "\\propto": "a proportionality", "\\to": "a convergence"}


@dataclass
class Side:
    atoms: Atoms
    tree: Node = NOTHING
    error: Unreadable | None = None


@dataclass
class Link:
    left: Side
    sign: Atom
    right: Side
    notes: str = ""  # the words in its margin
    role: str = "claim"  # or definition, restatement, hypothesis or declaration
    definition: Fact | None = None
    doubts: list[Doubt] = field(default_factory=list)
    local: list[Fact] = field(default_factory=list)  # the facts in its margin

    @property
    def written(self) -> str:
        return spell((*self.left.atoms, self.sign, *self.right.atoms))

    @property
    def mark(self) -> str:
        """What stands over the sign."""
        return "".join(atom.text for part in self.sign.parts for atom in part).lower()

    @property
    def trees(self) -> tuple[Node, Node]:
        return self.left.tree, self.right.tree

    @property
    def tree(self) -> Node:
        if self.sign.kind == "arrow":
            return linked(self.sign.text, *self.trees)
        identical = self.sign.text == "\\sim" and "iid" in self.mark.replace(".", "")
        return (
            self.left.tree
            if self.sign.kind == "said"
            else chain(self.left.tree, "iid" if identical else self.sign.text, self.right.tree)
        )


@dataclass
class Setting:
    """Where a chain stands."""

    scopes: Scopes
    mood: Mood
    display: bool
    near: str  # the words that lead up to it
    far: str  # the telling words of its section
    seen: set[str]  # the letters met before its formula
    doubts: list[Doubt] = field(default_factory=list)


def _definition(known: Knowledge, link: Link, head: Node, body: Node, earlier: list[Node]) -> str:
    """definition, restatement or nothing, for `head = body`."""
    name = name_of(head)
    if not is_head(head) or name in known.unfolded(body) or any(name in known.unfolded(side) for side in earlier):
        return ""
    if head.op == "call":
        parameters = [name_of(part) for part in called(head).args]
        used = {name_of(part) for part in body.walk()} | known.unfolded(body)
        special = any("*" in part for part in parameters)
        is_factor = name in usage_of(body).bare or known.about(name, "type", "random", "constant")
        if special or is_factor or not used & set(parameters) and body != NOTHING and not free_keys(body):
            return ""
    if head.op == "lower" and known.about(key(head.args[0]), "type", "definition") and not known.about(name, "type"):
        return ""  # an entry
    old = [
        fact
        for fact in known.about(name, "definition")
        if head.op != "lower" or index_letters(head) or fact.subject == head or index_letters(fact.subject)
    ]
    if old and body.text[:2] != "\\{":
        return "restatement" if old[0].origin != "comment" and (head.op == "call") == bool(old[0].parameters) else ""
    is_solved_for = any("=" in fact.tree.text.split() for fact in known.about(name, "condition"))
    return "" if is_solved_for or head.text in ("e", "\\pi") and not free_keys(body) else "definition"


def _classify(links: list[Link], at: int, setting: Setting) -> None:
    link, known, mood = links[at], setting.scopes.known, setting.mood
    sign, (left, right) = link.sign.text, link.trees
    earlier = [other.left.tree for other in links[:at]]
    said = Fact("definition", left, right, link.written, link.sign.place, "display" if setting.display else "prose")
    marked = sign in (":=", "\\gets") or any(word in link.mark for word in ("def", "delta", "triangle")) and not at
    if sign == "=:" and is_head(right):
        link.role, link.definition = "definition", replace(said, subject=right, tree=left)
    elif marked and is_head(left) and name_of(left) not in free_keys(right) and sign != "\\gets":
        link.role, link.definition = "definition", said
    elif (
        sign == "\\gets"
        or (sign in ("\\in", "\\sim", "\\subseteq") and (not at or links[0].definition))
        and (at or name_of(left) or sign != "\\in")
    ):
        link.role = "declaration"
    elif "!" in link.mark or "set" in link.mark or sign in (":=", "=:"):
        link.role = "hypothesis"
    elif sign == "=" and not at and (column := _column(left, right)):
        link.role, link.definition = "definition", replace(said, kind="type", tree=column)
    elif sign in ("=", "\\equiv") and not at and (role := _definition(known, link, left, right, [])):
        link.role, link.definition = role, said
    elif sign in ("=", "\\equiv") and _is_named_last(links, at, setting, earlier):
        link.role, link.definition = "definition", replace(said, subject=right, tree=left)
    elif mood.to_zero and sign == "=" and number(0) in (left, right) and not _has_zero_hypothesis(setting, link):
        link.role = "hypothesis"
    elif mood.assumed and (not at or sign != "=" and links[0].role == "hypothesis" and links[0].sign.text != "="):
        link.role = "hypothesis"
    elif sign == "=" and not at and _is_recurrence(left, right):
        link.role = "hypothesis"


def _column(name: Node, listed: Node) -> Node | None:
    """The set of x in x = (x_1, ..., x_d)^T."""
    items = (listed.args[0] if listed.op == "transpose" else listed).args
    if name.op != "symbol" or len(items) < 3 or items[-2].op != "dots" or key(items[-1]) != name.text + "_":
        return None
    return Node("power", "", (REALS, items[-1].args[1])) if items[0].args[1:] == (number(1),) else None


def _is_named_last(links: list[Link], at: int, setting: Setting, earlier: list[Node]) -> bool:
    link, known = links[at], setting.scopes.known
    left, right = link.trees
    is_new = name_of(right) not in setting.seen or setting.mood.assumed or known.about(name_of(right), "described")
    if (
        not is_new
        or doubts.is_settled(known, name_of(right))
        or index_letters(left) & free_keys(left) - free_keys(right)
    ):
        return False
    return right.op != "call" and _definition(known, link, right, left, earlier) == "definition"


def _has_zero_hypothesis(setting: Setting, link: Link) -> bool:
    """Whether an earlier row of the same formula was the one set to zero, so that this one follows from it."""
    facts = (fact for name in free_keys(link.tree) for fact in setting.scopes.known.about(name, "condition"))
    return any(
        fact.origin == "display" and 0 <= link.sign.place.line - fact.place.line < 6 and "derivative" in str(fact.tree)
        for fact in facts
    )


def _is_recurrence(left: Node, right: Node) -> bool:
    return left.op in ("lower", "upper") and key(left) in free_keys(right) and left not in right.walk()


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
            plainer = settled(known, trees, partial(_read_all, links=links), Guesses(shapes={"": ""}))
            reads = min(reads, plainer, key=lambda found: sum(read.error is not None for read in found))
    except Unreadable as error:
        return [Read(error=error) for _ in links]
    return reads


def read_chain(links: list[Link], setting: Setting) -> list[Step]:
    """The steps of a chain. Its definitions and hypotheses are put in force."""
    scopes, known = setting.scopes, setting.scopes.known
    for at, link in enumerate(links):
        if link.sign.kind == "relation":
            _classify(links, at, setting)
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


def _is_claimed(setting: Setting) -> bool:
    return setting.mood.cue == "claim" or setting.scopes.in_theorem and not setting.mood.cue


def _life(link: Link, setting: Setting) -> str:
    """A value that a letter is given in passing does not outlast its paragraph."""
    is_value = (
        link.definition is not None and not free_keys(link.definition.tree) and link.definition.tree.op != "bracket"
    )
    return setting.mood.life if setting.mood.assumed else "paragraph" * is_value


def _put_in_force(link: Link, read: Read, first: Link, setting: Setting) -> None:
    scopes, life = setting.scopes, _life(link, setting)
    said = Fact("", NOTHING, text=link.written, place=link.sign.place, origin="display" if setting.display else "prose")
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
        if not _is_claimed(setting):
            scopes.add(link.definition, life)
    elif link.role in ("hypothesis", "declaration"):
        written = link.tree if link.role == "hypothesis" else link.tree._replace(args=(subject, link.right.tree))
        for fact in facts_of(written._replace(text=written.text.replace(":=", "=").replace("=:", "=")), said):
            scopes.add(fact, life)


def _step(link: Link, read: Read, links: list[Link], setting: Setting) -> Step:
    known, trace = setting.scopes.known, read.trace
    step = Step(link.sign.place, link.written, display=setting.display, sides=tuple(read.terms[:2]))
    step.facts = tuple(fact for fact in trace.facts if fact is not link.definition)
    step.assumed, step.names = tuple(filter(None, trace.assumed.values())), frozenset(trace.names)
    step.opaque = trace.opaque
    left, right = (known.unfolded(tree) for tree in link.trees)
    step.doubts = [*trace.doubts, *link.doubts, *setting.doubts, *doubts.about_letters(known, trace, left ^ right)]
    if read.error:
        is_fault = isinstance(read.error, IllTyped) and not trace.doubts and not trace.loosely_shaped
        is_fault &= not any(known.about(name, "obscure") or not _is_typed(known, name) for name in trace.names)
        step.status, step.message = "ill-typed" if is_fault else "unread", str(read.error)
    elif fault := _scope_fault(link, links, setting):
        step.status, step.message = "unknown" if step.doubts else "ill-typed", fault
        if link.role == "definition" and link.definition:
            known.add(replace(link.definition, kind="obscure"))
    elif link.role not in ("claim", "restatement"):
        step.status = "definition"
        step.message = f"defines {spell(_head(link).atoms)}" if link.definition else f"a {link.role}, taken as given"
    elif read.statement is None:
        step.status, step.message = "unknown", f"{_UNCHECKED.get(link.sign.text, link.sign.text)} is not checked"
    else:
        step.statement = read.statement
        _weigh(step, link, read, len(links) == 1, setting)
    return step


def _head(link: Link) -> Side:
    return link.left if link.definition and link.definition.subject == link.left.tree else link.right


def _is_typed(known: Knowledge, name: str) -> bool:
    """A shape is faulted only where no letter of the step is described in a way that might explain it."""
    return not known.about(name, "described", "lapsed") or bool(known.about(name, "type", "definition"))


def _scope_fault(link: Link, links: list[Link], setting: Setting) -> str:
    known = setting.scopes.known
    if link.role in ("hypothesis", "declaration") or link.sign.kind != "relation":
        return ""
    for side, other in (link.trees, link.trees[::-1]):
        index = doubts.escaped_index(side, [other] if side is links[0].left.tree else [other, links[0].left.tree])
        if index and not known.about(index, "type", "condition", "definition") and index not in known.unfolded(other):
            return f"the index {index} occurs outside its sum, which ends at the next + or −"
    stray = doubts.stray_size(known, link.trees, setting.seen) if link.role == "claim" else None
    return f"{stray[0]} occurs on one side only, and nothing introduces it; {stray[1]} was introduced" if stray else ""


def _weigh(step: Step, link: Link, read: Read, alone: bool, setting: Setting) -> None:
    known, annotated = setting.scopes.known, setting.scopes.annotated
    near = f"{setting.near} {link.notes} {link.mark}"
    step.doubts += doubts.about_words(known, read.trace, read.terms[-1], near, setting.far, annotated=annotated)
    step.likeness = doubts.likeness(link.trees, read, near, alone=alone, annotated=annotated)
    if not setting.display or link.sign.kind != "relation" and not annotated:
        step.likeness = step.likeness or "it is stated in passing"
    if step.likeness and link.sign.text != "=" and not annotated:
        step.doubts.append(Doubt(f"it may be a condition and no claim: {step.likeness}"))
    if link.sign.text in ("\\ne", "\\notin"):
        step.doubts.append(Doubt("≠ often means only that the sides are not always equal"))
    if "?" in link.mark or link.mark.strip(".") in ("d", "c", "+c", "p"):
        step.doubts.append(Doubt(f"its sign is marked '{link.mark}'"))
    if link.role == "restatement" and not _is_claimed(setting):
        step.doubts.append(Doubt(f"it may define {spell(link.left.atoms)} anew: write := if so"))
    if link.sign.text in ("\\in", ":=", "=:") or any(
        fact.origin == "display" and fact.kind == "condition" for fact in step.facts
    ):
        step.likeness = step.likeness or "it may rest on more than the hypotheses that were read"
