"""What the main line of a proof rests on: results, hypotheses and ideas, each with the instance that was used.

The main line leaves out the proofs of side conditions, and the premises that arithmetic was handed and did not need.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from ...kernel import solver
from ...kernel.arithmetic import arithmetic
from ...kernel.binding import substitute
from ...kernel.build import ZERO, flattened, surely
from ...kernel.smt import Script
from ...kernel.statement import Statement
from ...kernel.terms import BOOL, Term, variable
from ...kernel.theorem import Theorem
from ...provers.algebra import operators, root_degree
from ...provers.context import LOCAL
from ...provers.derived_rules import attempt
from ...provers.scalars import exponentials
from ...theories.integrals.intervals import EXISTENCE
from . import ideas
from .ideas import Idea, Kind

SIDE_CONDITIONS = frozenset({"integrable", "finite", "differentiable", "determined", "continuous", *EXISTENCE})
_CORES = "(set-option :produce-unsat-cores true)(set-option :smt.core.minimize true)(set-option :rlimit 40000)"
Values = tuple[tuple[Term, ...], ...]  # what is put for variables further down the proof: names and values in turn
_EQUATIONAL = ("rewrite", "transitive", "abstract")
_ABOUT_LAWS = SIDE_CONDITIONS | {"same_law", "independent", "mutual"}
_ORDERS = ("le", "lt", "ge", "gt")
_DEFINED = ("variance", "covariance", "prob", "norm", "named", "apply", "expect_given", "rank", "sinh", "cosh", "tanh")


class Known(NamedTuple):
    """A theorem, a lemma or a derivation that has a proof."""

    source: Any
    title: str  # empty for a derivation
    statement: Statement


@dataclass(frozen=True, eq=False)
class Ground:
    kind: Kind
    theorem: Theorem  # the instance, as the proof used it
    root: Theorem  # the axiom, assumption or instance of a result that it was taken from
    values: Values = ()
    idea: Idea | None = None
    result: Known | None = None
    hypothesis: Term | None = None  # as the author wrote it
    aside: bool = False  # whether it served to bring a term to normal form

    def at(self, term: Term) -> Term:
        """A term of its theorem, in the letters of the step."""
        return _at(term, self.values)

    @property
    def subject(self) -> Term:
        """What the axiom was applied to."""
        return self.at(self.root.arguments[0])

    @property
    def facts(self) -> list[Term]:
        """What it says, without the conditions for its terms to have values."""
        said = flattened(bare(self.at((self.root if self.result else self.theorem).conclusion)), "and")
        return list(said[-len(flattened(self.result.statement.claim, "and")) :] if self.result else said)


def _at(term: Term, values: Values) -> Term:
    for pairs in values:
        placed = attempt(substitute, term, dict(zip(pairs[::2], pairs[1::2], strict=True)))
        term = term if placed is None else placed
    return term


@dataclass
class MainLine:
    grounds: list[Ground] = field(default_factory=list)
    cuts: dict[Term, Theorem] = field(default_factory=dict)  # what is assumed on the way, and proved elsewhere
    splits: list[Term] = field(default_factory=list)  # the conditions on which it goes by cases
    arithmetic: list[tuple[Term, list[Theorem]]] = field(default_factory=list)  # what arithmetic showed, and from what


def bare(formula: Term) -> Term:
    return formula.args[0] if formula.op == "almost_surely" else formula


def main_line(proof: Theorem, given: Iterable[Term], known: Mapping[Theorem, Known]) -> MainLine:
    return _Walk(proof, given, known).line


def needed(step: Theorem) -> list[Theorem]:
    """Premises of an arithmetic step from which it still follows, less those that can be spared."""
    goal, tactic, effort, *support = step.arguments
    premises = [item for item in support if isinstance(item, Theorem)]
    if len(premises) < len(support):  # a derived rule, which says what to leave opaque, also knows what it needs
        return premises

    def least(kept: list[Theorem], rest: list[Theorem], *, grown: bool) -> list[Theorem]:
        if not rest or (grown and attempt(arithmetic, goal, tactic, effort, *kept) is not None):
            return []
        if len(rest) == 1:
            return rest
        first, second = rest[: len(rest) // 2], rest[len(rest) // 2 :]
        later = least([*kept, *first], second, grown=True)
        return [*least([*kept, *later], first, grown=bool(later)), *later]

    ordered = sorted(premises, key=lambda premise: premise.conclusion.weight)
    core = _core(goal, ordered) if len(ordered) > 1 else None
    return least([], ordered, grown=True) if core is None else core


def _core(goal: Term, premises: list[Theorem]) -> list[Theorem] | None:
    """Z3 names them in one query, if its general method is enough. A proof is at hand, so nothing rests on this."""
    flags = [variable(f"{LOCAL}premise {k}", BOOL) for k in range(len(premises))]
    script = Script([~goal, *(flag >> premise.conclusion for flag, premise in zip(flags, premises, strict=True))])
    names = [script.atoms[flag] for flag in flags]
    answer = solver.run(f"{_CORES}{script.text}(check-sat-assuming ({' '.join(names)}))(get-unsat-core)", 2.0) or ""
    verdict, *core = answer.replace("(", " ").replace(")", " ").split() or [""]
    return (
        [premise for name, premise in zip(names, premises, strict=True) if name in core] if verdict == "unsat" else None
    )


@cache
def _about_exp() -> dict[Term, tuple[Idea, Idea]]:
    """What the provers derive once and for all, by what it says, with its names for exp and for log."""
    rises, tangent = (fact(ZERO, ZERO).arguments[0] for fact in (exponentials.monotone, exponentials.above_tangent))
    return {
        rises.conclusion: (ideas.EXP_RISES, ideas.LOG_RISES),
        tangent.conclusion: (ideas.EXP_TANGENT, ideas.LOG_TANGENT),
    }


def _descent(theorem: Theorem) -> tuple[list[Theorem], list[Theorem]]:
    """The ever more general statements from which it is taken, and the proofs of their conditions."""
    path, conditions = [theorem], list[Theorem]()
    while True:
        step = path[-1]
        if step.rule in ("conjunct", "specialise", "symmetric", "certain", "instantiate_space"):
            path.append(step.arguments[0])
        elif step.rule == "modus_ponens" and step.arguments[0].rule == "unfold":
            path.append(step.arguments[1])
        elif step.rule == "modus_ponens" and step.arguments[0].conclusion.op == "implies":
            if step.arguments[0].rule == "discharge":
                return path, conditions
            path.append(step.arguments[0])
            conditions.append(step.arguments[1])
        else:
            return path, conditions


def _premises(step: Theorem) -> list[Theorem]:
    return [item for item in step.arguments if isinstance(item, Theorem)]


def _is_rewriting(formula: Term) -> bool:
    return formula.op == "eq" and formula.args[0].sort != BOOL


def is_range(formula: Term) -> bool:
    """Whether it only compares a letter with a number, or two integers."""
    relation = formula.args[0] if formula.op == "not" else formula
    if relation.op not in (_ORDERS if relation is formula else ("eq",)):
        return False
    ops = sorted(side.op for side in relation.args)
    return ops == ["num", "var"] and not relation.random


class _Place(NamedTuple):
    """Where in the proof a step is met."""

    aside: bool = False  # within a rewriting, where an inequality is only a condition
    values: Values = ()


class _Walk:
    def __init__(self, proof: Theorem, given: Iterable[Term], known: Mapping[Theorem, Known]) -> None:
        self.line, self.known = MainLine(), known
        self.given = {bare(part) for hypothesis in given for part in flattened(bare(hypothesis), "and")}
        self.claimed = operators(proof.conclusion)
        self.assumed: dict[Term, bool] = {}  # each formula that is, with whether that is only aside
        self.proofs: dict[Term, tuple[Theorem, Values]] = {}
        self.waiting, seen = [(proof, _Place())], set[tuple[Theorem, _Place]]()
        conditions = SIDE_CONDITIONS - self.claimed
        while self.waiting:
            step, place = self.waiting.pop()
            if step.conclusion.op not in conditions and (step, place) not in seen:
                seen.update([(step, place), (step, place._replace(aside=True))])
                self._visit(step, place)

    def _push(self, steps: Sequence[Theorem], place: _Place) -> None:
        self.waiting += [(step, place) for step in reversed(steps)]

    def _visit(self, step: Theorem, place: _Place) -> None:
        path, conditions = _descent(step)
        root = path[-1]
        general = _descent(root.arguments[0])[0] if root.rule == "instantiate" else []
        if result := next((self.known[each] for each in (*path, *general) if each in self.known), None):
            root = next((each for each in path if each in self.known), root)
            self.line.grounds.append(Ground(Kind.RESULT, step, root, place.values, result=result))
        elif root.rule == "assume":
            self._assumption(path, place)
            self._push(conditions if all(each.rule != "specialise" for each in path) else [], place)
        elif general and (both := _about_exp().get(general[0].conclusion)):
            self._idea(both["log" in self.claimed and "exp" not in self.claimed], step, root, place)
        elif root.rule == "sum_of_squares" and conditions:  # a matrix is 0 because its norm is
            self._push(conditions, place)
        elif not _premises(root) and root.rule != "arithmetic":
            idea = self._named(root, step)
            self._push(conditions if root.rule in ideas.CARRIERS or (idea and idea.passes) else [], place)
            if idea:
                self._idea(idea, step, root, place)
        else:
            self._push(conditions, place)
            if root.rule == "generalise" and path[1:] and path[-2].rule == "specialise":
                place = place._replace(values=((root.arguments[1], path[-2].arguments[1]), *place.values))
            self._inference(root, place)

    def _inference(self, step: Theorem, place: _Place) -> None:
        if step.rule == "modus_ponens" and step.arguments[0].rule == "discharge":
            (rest, formula), fact = step.arguments[0].arguments, step.arguments[1]
            self.line.cuts.setdefault(formula, fact)
            self.proofs.setdefault(formula := _at(formula, place.values), (fact, place.values))
            self._push([fact] * (formula in self.assumed), place._replace(aside=self.assumed.get(formula, False)))
            self._push([rest], place)
        elif step.rule == "arithmetic":
            premises = needed(step)
            self.line.arithmetic += [(step.conclusion, premises)] * (not place.aside)
            self._push(premises, place)
        elif step.rule == "instantiate":
            self._push(step.arguments[:1], place._replace(values=(step.arguments[1:], *place.values)))
        else:
            self.line.splits += [step.arguments[0]] if step.rule == "cases" and not place.aside else []
            is_normalising = step.rule in _EQUATIONAL and all(_is_rewriting(x.conclusion) for x in _premises(step))
            self._push(_premises(step), place._replace(aside=place.aside or is_normalising))

    def _assumption(self, path: list[Theorem], place: _Place) -> None:
        """A hypothesis of the step, or else something that the proof shows elsewhere."""
        formulas = [_at(step.conclusion, place.values) for step in path]
        if (stated := next((bare(formula) for formula in formulas if bare(formula) in self.given), None)) is not None:
            is_slight = is_range(stated) or (place.aside and bare(formulas[0]).op in (*_ORDERS, "not"))
            is_slight |= stated.op == "exists" and stated.args[0].args[0].op == "apply"  # a class has a member
            kind = Kind.RANGE if is_slight else Kind.HYPOTHESIS
            self.line.grounds.append(
                Ground(kind, path[0], path[-1], place.values, hypothesis=stated, aside=place.aside)
            )
            return
        for formula in dict.fromkeys([formulas[-1], surely(formulas[-1])]):
            if self.assumed.get(formula, 2) > place.aside:
                self.assumed[formula] = place.aside
                if formula in self.proofs:
                    self._push(self.proofs[formula][:1], _Place(place.aside, self.proofs[formula][1]))

    def _idea(self, idea: Idea, step: Theorem, root: Theorem, place: _Place) -> None:
        if not (place.aside and idea.orders):
            self.line.grounds.append(Ground(idea.kind, step, root, place.values, idea, aside=place.aside))

    def _named(self, root: Theorem, step: Theorem) -> Idea | None:
        if root.rule == "unfold":
            return ideas.DEFINITION if root.arguments[0].op in _DEFINED else None
        if root.rule == "induction" and not operators(root.conclusion).isdisjoint(_ABOUT_LAWS - self.claimed):
            return None
        if root.rule not in ("function_facts", "function_identities"):
            return ideas.BY_RULE.get(root.rule)
        call, fact = root.arguments[0], step.conclusion
        if call.op == "exp" and fact.op == "lt":
            return ideas.EXP_POSITIVE
        if call.op == "exp" and call.args[0] != ZERO:
            return ideas.LOG_TANGENT if call.args[0].op == "log" else ideas.EXP_TANGENT
        if call.op in ("exp", "log", "pow"):
            return ideas.LOGARITHMS if call.op == "log" else ideas.ROOTS if root_degree(call) else ideas.EXPONENTS
        return Idea(f"the properties of {_FUNCTION_NAMES.get(call.op, call.op)}", Kind.SIGN, about=call.op)


_FUNCTION_NAMES = {"factorial": "factorials", "binomial": "binomial coefficients", "gamma": "Γ", "pi": "π"}
