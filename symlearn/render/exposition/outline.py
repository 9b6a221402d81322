"""What is said where: which hypotheses a theorem states once, and which of its parts make one statement."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from ...kernel.statement import Statement
from ...kernel.terms import Term
from ...records import Chain, Operands
from ..boxes import Box, Level, Row, parens, related, stem
from ..layout import printer, shorthand
from ..layout.context import Printer
from ..layout.logic import SIGNS
from ..layout.order import LARGE
from ..layout.typed import Typed
from ..lexicon import DEFAULT, Lexicon
from ..prose import Prose
from .settings import Setting, symbols_in
from .wording import declarations, finite_means, separate, setting, worth_saying

_RISING, _FALLING = {"eq", "le", "lt"}, {"eq", "ge", "gt"}


@dataclass(frozen=True)
class Part:
    label: str  # "(a)", or nothing if the theorem has one part
    setting: Prose
    claim: Box
    places: tuple[int, ...]  # of the statements that it joins
    random: bool  # so that it holds almost surely


def then(random: bool) -> str:
    """The words between the hypotheses and the claim."""
    return "Then almost surely" if random else "Then"


@dataclass(frozen=True)
class Outline:
    setting: Prose
    parts: tuple[Part, ...]
    said: Setting  # all that holds for every part
    kept: Setting  # what it takes from a setting that was stated before


def shared_setting(p: Printer, variables: frozenset[Term], given: Sequence[Term]) -> tuple[Setting, Prose]:
    """One that stands before several theorems, and its words."""
    defined = symbols_in(p)
    return Setting(p, variables, tuple(given), tuple(defined)), setting(p, variables, given, defined)


def outline(
    p: Printer,
    statements: Sequence[Statement],
    outer: Setting | None = None,
    *,
    shown: Sequence[Term] | None = None,
) -> Outline:
    """It defines the symbols that the printer has in sight, or only those that are needed for the `shown` terms."""
    runs, kept = _runs(statements), outer.kept_by(p, statements) if outer is not None else Setting(p)
    given = [[h for h in worth_saying(statements[run[0]].given) if h not in kept.given] for run in runs]
    variables = [frozenset().union(*(statements[place].variables for place in run)) for run in runs]
    uses = Counter(name for names in variables for name in names)
    spellings = Counter(name.data[0] for name in uses)
    common = {name for name in uses if uses[name] == len(runs) or (uses[name] > 1 and spellings[name.data[0]] == 1)}
    seen = None if shown is None else {part.data for term in shown for part in term.subterms() if part.op == "named"}
    wanted = [term for term in symbols_in(p, kept.defined) if seen is None or term.data in seen]
    wanted = [term for term in wanted if shorthand.letters(term) <= uses.keys()]
    defined, symbols = ([term for term in wanted if (term.data[0] == "group") == flag] for flag in (False, True))
    common = common.union(kept.variables, *(term.free for term in defined))
    needs = {term: shorthand.letters(term) for term in symbols}
    # What the richest part assumes is said once, unless another part speaks of the same things without assuming it.
    shared = [
        formula
        for formula in max(given, key=len, default=[])
        if formula.free <= common
        and all(formula in own or not formula.free <= names for own, names in zip(given, variables, strict=True))
        and (all(formula in own for own in given) or _declares(p, formula, sum(formula in own for own in given)))
    ]
    parts = [
        Part(
            f"({letters(count)})" if len(runs) > 1 else "",
            setting(
                p.seeing(names | common),
                names - common,
                [formula for formula in own if formula not in shared],
                [term for term in symbols if needs[term] <= names and not needs[term] <= common],
            ),
            _claim(p.seeing(names | common), [statements[place].claim for place in run]),
            tuple(run),
            any(statements[place].claim.random for place in run),
        )
        for count, (run, own, names) in enumerate(zip(runs, given, variables, strict=True))
    ]
    defined += [term for term in symbols if needs[term] <= common]
    words = setting(p.seeing(common), common - kept.variables, shared, defined)
    # A proof may go on with the letters of any part, where all that have them declare them alike.
    letters_said = frozenset(common | {name for name in uses if spellings[name.data[0]] == 1})
    declared = [
        formula
        for formula in declarations(p, letters_said - common, separate(h for own in given for h in own))
        if formula.free <= letters_said
        and all(formula in own or not formula.free <= names for own, names in zip(given, variables, strict=True))
    ]
    stated = [term for term in symbols if any(needs[term] <= names for names in variables)]
    said = Setting(
        p, letters_said, tuple(separate([*kept.given, *shared, *declared])), (*kept.defined, *defined, *stated)
    )
    is_assumed = set(separate(statement.finite_means for statement in statements)) <= set(kept.finite)
    return Outline(
        [*words, *([] if is_assumed else finite_means(p.seeing(common), statements))], tuple(parts), said, kept
    )


def _declares(p: Printer, formula: Term, uses: int) -> bool:
    """Whether it only says what something is, so that a part which does not need it loses nothing by assuming it."""
    data = frozenset().union(*(sample.free for sample in p.having("sample")))
    chosen = {term.args[0] for role in ("erm", "learned") for term in p.having(role)}
    return formula.free <= data or (uses > 1 and (len(formula.free) == 1 or not chosen.isdisjoint(formula.free)))


def _shared(statements: Sequence[Statement]) -> list[Term]:
    given = [separate(statement.given) for statement in statements]
    return [formula for formula in (given[0] if given else []) if all(formula in others for others in given)]


def letters(count: int) -> str:
    return (letters(count // 26 - 1) if count >= 26 else "") + chr(ord("a") + count % 26)


def _runs(statements: Sequence[Statement]) -> list[list[int]]:
    """Consecutive statements a ≤ b, b ≤ c under the same hypotheses go together."""
    runs: list[list[int]] = []
    for place, statement in enumerate(statements):
        if runs and _continues([statements[earlier] for earlier in runs[-1]], statement):
            runs[-1].append(place)
        else:
            runs.append([place])
    return runs


def _continues(run: list[Statement], following: Statement) -> bool:
    claims = [statement.claim for statement in (*run, following)]
    signs = {claim.op for claim in claims}
    return (
        (signs <= _RISING or signs <= _FALLING)
        and claims[-1].args[0].sort.kind != "bool"
        and claims[-2].args[1] == claims[-1].args[0]
        and set(separate(run[0].given)) == set(separate(following.given))
    )


def _claim(p: Printer, claims: list[Term]) -> Box:
    if len(claims) == 1:
        return p(claims[0])
    chain = p(claims[0].args[0], Level.SUM)
    for claim in claims:
        chain = related(chain, SIGNS[claim.op], p(claim.args[1], Level.SUM))
    return chain


def lemmas(chains: Iterable[Chain]) -> list[Chain]:
    """The unnamed derivations that the chains rest on, each once, and after those that it rests on itself."""
    found: list[Chain] = []
    for chain in chains:
        cited = [cite for step in chain.every_step() for cite in step.cites if isinstance(cite, Chain)]
        for lemma in (*chain.lemmas, *cited):
            if lemma not in found:
                found += [earlier for earlier in lemmas([lemma]) if earlier not in found] + [lemma]
    return found


def every_term(chain: Chain, *, whole: bool = True) -> Iterator[Term]:
    yield from (chain.start, chain.statement.claim, *chain.statement.given) if whole else (chain.start,)
    for step in chain.steps:
        yield from (step.side, *(term for choice in step.chosen for term in choice))
        for branch in step.branches:
            yield from (*branch.names, *branch.values, *branch.conditions * (branch.role != "step"))
            yield from (term for inner in branch.chains for term in every_term(inner, whole=False))


def chain_printer(chains: Sequence[Chain], *, plain: bool = False, notation: Lexicon = DEFAULT) -> Printer:
    """One printer for chains that are read together, so that a letter means one thing throughout."""
    shared = _shared([chain.statement for chain in chains])
    p = printer([term for chain in chains for term in every_term(chain)], shared, plain=plain, notation=notation)
    # A computed step gives back Σ cᵢ² for the V that the hypotheses speak of.
    assumed = {part for hypothesis in shared for part in hypothesis.subterms()}
    groups = [term for term in shorthand.definitions(p) if term in assumed and shorthand.letters(term) == term.free]
    folded = {term.args[0]: term for term in groups if term.args[0].op in LARGE and shorthand.written(p, term)}
    return replace(p, folded=folded, typed=Typed(*_typed([*chains, *lemmas(chains)])))


def _typed(chains: Iterable[Chain]) -> Iterator[Iterable[Operands]]:
    """The ends first, since they make the statement."""
    for chain in chains:
        yield from (*chain.typed[:1], *chain.typed[:0:-1])
        yield from _typed(inner for step in chain.steps for branch in step.branches for inner in branch.chains)


def at_side(p: Printer, chain: Chain, place: int) -> Printer:
    """For one side of the chain, which may have been typed in another order than its like elsewhere."""
    return replace(p, typed=p.typed.preferring(chain.typed[place])) if chain.typed[place:] else p


def side(p: Printer, term: Term) -> Box:
    """One side of a line of a chain. An arrow of its own gets brackets, or it would read as a step."""
    if term.sort.kind != "bool":
        return p(term, Level.SUM)
    return parens(box) if _has_arrow(box := p(term)) else box


def _has_arrow(box: Box) -> bool:
    return any(map(_has_arrow, box.items)) if isinstance(box, Row) else stem(box) in (SIGNS["iff"], SIGNS["implies"])
