"""A candidate from the generator, as a setting. What the user has fixed is never drawn."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np
from flint import fmpq

from ...exact.machine import Outcome
from ...instances.classes import is_class, stock
from ...instances.draws import Style
from ...instances.numbers import literal
from ...instances.sets import sets_in, written_out
from ...instances.sketch import Budget, Candidate, Cell
from ...instances.survey import Survey
from ...kernel.binding import substitute, unnamed
from ...kernel.build import in_order
from ...kernel.terms import INT, REAL, Sort, Term, function_sort
from ...theories.laws import Stated
from ..arrays.arithmetic import Value
from ..arrays.functions import MISMATCH, Cycle, Formula, Lookup, Members, Written, arity
from ..arrays.laws import Family, Law, Place, Space, Table, marginal
from ..arrays.scope import Meter
from ..errors import BadValue, NotComputable
from ..formulas import facts, is_drawn, is_sequence, listed_functions, value_sort
from ..inputs.described import description
from ..inputs.named import drawn_from, granted_by, named_in
from . import draws
from .cases import Case
from .choosers import chooser
from .floats import Rounding, exact, floats, scope_of, short
from .setting import Setting

_SKEWS = (0.5, 0.5, 0.2, 0.9)
_READING = 500_000  # steps of the evaluator, for one candidate
_MAX_PERIOD, _MAX_STEPS = 20, 500  # of a sequence, and of a recurrence
_MAX_ENTRIES = 400  # of a user's matrix that the generator is shown


class Converter:
    """Holds the setting that is being made."""

    sketch: Rounding

    def __init__(
        self, case: Case, values: Mapping[Term, Value], laws: Mapping[Family, Law], rng: np.random.Generator
    ) -> None:
        self.case, self.fixed, self.rng, self.meter = case, dict(values), rng, Meter()
        self.free = [name for name in case.variables if not name.random and name not in values]
        self.chosen = [name for name in case.variables if name.random and not is_drawn(name)]
        named = named_in(case.statement.given)
        self.survey = survey = Survey(case.statement, [*laws, *_examples(case), *([name] for name in named)])
        self.places = _places(survey, list(filter(is_drawn, case.variables)))
        self.laws = dict(self._placed(names, law) for names, law in laws.items())
        self.families = {place.family: description(case.given, place.family) for place in self.places.values()}
        alone = (name for name in named if len(self.places[name].family) == 1)
        self.named = {self.places[name].family: named[name] for name in alone}
        for family in self.laws.keys() & self.named.keys():
            raise BadValue(f"a hypothesis gives {self.named[family].variable} its law: leave it out of laws=")
        known = {*self.laws, *self.named, *(family for family, described in self.families.items() if described)}
        survey.opaque |= {name for name, at in self.places.items() if at.family in known}
        survey.opaque |= {*self.chosen, *(name for name, x in values.items() if np.size(x) > _MAX_ENTRIES)}
        survey.fixed |= {name: exact(x, name.sort, values) for name, x in values.items() if name not in survey.opaque}
        self._parts = [part for whole in (case.claim, case.guard, *case.given) for part in whole.subterms()]
        self.setting, self.longest = Setting({}), 0
        self.tables: Mapping[Cell, Value] = {}  # the cells of the latest proposal, in which a problem lists functions
        self._made: dict[Term, Value] = {}

    def _placed(self, names: Family, law: Law) -> tuple[Family, Law]:
        places = [self.places[name] for name in names]
        family = places[0].family
        if sorted(place.column for place in places) != list(range(len(family))):
            raise BadValue(f"give one joint law for ({', '.join(map(str, family))}), keyed by that tuple")
        return family, marginal(law, np.argsort([place.column for place in places]))

    def is_free(self, name: Term) -> bool:
        """Whether the variable's value or law is ours to choose."""
        return self.places[name].family not in self.laws if name in self.places else name not in self.fixed

    def members(self, family: Family) -> list[Term]:
        return [name for name, place in self.places.items() if place.family == family]

    def read_integers(self, candidate: Candidate, style: Style, period: int) -> dict[Term, Value]:
        """Start on a candidate. Its sequences will repeat with the period; or if that is 0, as late as may be."""
        self.sketch, self._made = Rounding(self.survey, candidate, style, _READING), dict(self.fixed)
        self.sketch.supplied_function, style.period = self._supplied, 0
        integers = {name: self._value(name) for name in self.case.variables if name.sort == INT and not name.random}
        largest = min(int(max(integers.values(), default=4)), _MAX_STEPS if self.survey.recurrent else _MAX_PERIOD)
        style.period = max(min(period, largest + 1) or largest + 3, 1)
        self._indices = list(range(1, style.period + 1) if period else range(style.period))
        return integers

    def read_values(self) -> None:
        """Make the setting, which has no laws yet."""
        values = self.fixed | {name: self._value(name) for name in self.free}
        self.setting = Setting(values, pools={sort: self._pool(sort) for sort in self._pooled}, meter=self.meter)
        self.meter.used += Budget(steps=_READING).charge(self.sketch) // 8

    def _value(self, name: Term) -> Value:
        if name not in self._made:
            self._made[name] = self._read(name)
        return self._made[name]

    def _read(self, name: Term) -> Value:
        sketch, definition = self.sketch, self.sketch.values.get(name)
        if name.sort.kind != "function":
            return floats(sketch.variable(name, sketch.nowhere))
        if name in sets_in(self.survey) and (written := written_out(sketch, name)) is not None:
            return Written(written)
        if is_class(name):
            members = stock(self.survey, name.sort.parts[0])
            listed = [member for member in members if definition is not None and member in definition.free]
            return Members(list(map(self._value, listed or members)), name.sort.parts[0])
        if definition is not None and not any(other.sort.parts for other in definition.free):
            numbers = {x: literal(short(sketch.variable(x, sketch.nowhere))) for x in in_order(definition.free)}
            return Written(substitute(definition, {x: term for x, term in numbers.items() if term is not None}))
        if definition is not None and definition.op == "var":  # a class knows its members by identity
            return self._value(definition)
        if _is_indexed(name.sort):
            return self._cycle(sketch.variable(name, sketch.nowhere), name.sort.parts[1])
        if definition is not None:
            return scope_of({other: self._value(other) for other in in_order(definition.free)})(definition)
        return self._function(name.sort, {cell[2:]: x for cell, x in self.tables.items() if cell[0] == name})

    def _supplied(self, name: Term) -> Value | None:
        ours = name.sort.kind == "function" and not (name.random or name in self.fixed or name in self.sketch.values)
        return exact(self._value(name), name.sort, self._made) if ours and not _is_indexed(name.sort) else None

    def _cycle(self, sequence: Value, sort: Sort) -> Cycle:
        terms = [sequence(fmpq(i)) for i in self._indices]
        terms = [self._cycle(x, sort.parts[1]) if sort.kind == "function" else floats(x) for x in terms]
        terms = terms if self._indices[0] else [*terms[1:], terms[0]]
        return Cycle(terms if sort.parts else np.array(terms), sort)

    def _function(self, sort: Sort, rows: dict[Cell, Value]) -> Value:
        """A formula, unless a learning problem has listed its values."""
        (domain, result), keys = sort.parts, sorted({key[0] for key in rows})
        scope = scope_of({size: self._value(size) for size in in_order(sort.free)})
        if domain == INT and result.kind == "function":
            own = ({key[1:]: x for key, x in rows.items() if key[0] == k} for k in keys or range(draws.POOL))
            return Cycle([self._function(result, each) for each in own], result)
        if not rows:
            return draws.formula(self.rng, sort, scope)
        if arity(sort) == 2:
            return Formula(sort, MISMATCH, (1, -1), 0.0)
        values = np.array([floats(rows[key,]) for key in keys])
        points = np.array([np.full(scope.shape(domain), key, float) for key in keys])
        return Lookup(points, values, Formula(sort, "{}", (0,), values[0]), sort)

    @cached_property
    def _pooled(self) -> list[Sort]:
        """The sorts that classes and quantifiers range over, for which a setting needs a stock of values."""
        parts = self._parts
        classes = [part.sort.parts[0] for part in parts if part.op == "var" and is_class(part)]
        ranged = [part.args[0].data for part in parts if part.op in ("forall", "exists", "inf", "sup")]
        ranged += [name.sort for name in self.chosen]
        ranged += [side.sort for part in parts if part.op == "eq" for side in part.args if side.op == "var"]
        return sorted(dict.fromkeys([*classes, *(sort for sort in ranged if sort.kind == "function")]), key=repr)

    def _pool(self, sort: Sort) -> list[Value]:
        """It holds every member of every class."""
        lists = [self._value(name) for name in self.free if name.sort == function_sort(INT, sort) and sort.parts]
        pool = [member for each in lists if isinstance(each, Cycle) for member in each.terms]
        if not pool or any(is_class(name) for name in self.free):
            pool += map(self._value, stock(self.survey, sort))
        others = [self._value(name) for name in self.free if name.sort == sort]
        pool += [x for x in others if not any(x is member for member in pool)]
        return pool + [Written(term) for term in listed_functions(self._parts) if term.sort.fits(sort)]

    def read_laws(self) -> Term | None:
        """Give every family its laws, or else return a hypothesis that describes no law at these values."""
        laws: dict[Family, list[Law]] = {}
        granted: set[Term] = set()
        for family, described in self.families.items():
            law = self.laws.get(family)
            if stated := self.named.get(family):
                each = [drawn_from(stated, self.setting.scope(), i) for i in self._own_indices(stated)]
                laws[family] = [member for member in each if member is not None]
                if None in each:
                    return unnamed(stated.hypothesis)
                granted |= granted_by(stated)
                continue
            if law is None and described is not None:
                if (law := described.law(family, self.setting.scope(), draws.pick(self.rng, _SKEWS))) is None:
                    return draws.pick(self.rng, in_order(described.facts))
                granted |= described.facts
            laws[family] = [law] if law else self._laws(family)
        loose = {at.group for name, at in self.places.items() if is_sequence(name) and name not in self.survey.repeated}
        loose -= {self.places[stated.variable].group for stated in self.named.values() if stated.varies}
        copied = frozenset(group for group in sorted(loose) if self.rng.random() < 0.5)
        found = {name: chooser(name, self.case, self.setting, self.rng) for name in self.chosen}
        granted.update(part for _, met in found.values() for part in met)
        choosers = {name: rule for name, (rule, _) in found.items()}
        mirrored = bool(copied) and not self.laws and not self.named and self.rng.random() < 0.5
        space = Space(self.places, laws, copied, choosers, frozenset(granted), mirrored)
        self.setting = replace(self.setting, space=space)
        return None

    def _own_indices(self, stated: Stated) -> list[int]:
        """Those of the members whose laws the others repeat, as the sequences among the parameters do."""
        if not stated.varies:
            return [1]
        sequences = {name for name in self.free if is_sequence(name)}
        parts = (part for whole in stated.named.parameters for part in whole.subterms(lambda t: t.op != "apply"))
        reads = (part for part in parts if part.op in ("apply", "var") and stated.position in part.free)
        if not all(
            part.op == "apply" and part.args[0] in sequences and part.args[1] == stated.position for part in reads
        ):
            raise NotComputable(f"the law of {stated.variable} may vary only through sequences that are drawn")
        return list(range(1, len(self._indices) + 1))

    def _laws(self, family: Family) -> list[Law]:
        """One for each index in turn, unless they must be the same."""
        survey, members = self.survey, self.members(family)
        names = [
            max((x for x in members if survey.original(x) == name), key=lambda x: len(survey.limits.get(x, ())))
            for name in family
        ]
        varied = any(map(is_sequence, members)) and survey.identical.isdisjoint(members)
        moments = any(fact.formula.op == "eq" and not fact.formula.free.isdisjoint(members) for fact in survey.facts)
        smooth = self.longest and list(map(value_sort, names)) == [REAL] and not moments and self.rng.random() < 0.6
        indices = sorted(self._indices, key=lambda i: i == 0) if varied else [1]
        self.meter.used += 40 * len(indices)
        return [(self._density(names[0], i) if smooth else None) or self._table(names, i) for i in indices]

    def _density(self, name: Term, index: int) -> Law | None:
        room = self.sketch.room(name, (self.survey.original(name), 0, "density"), fmpq(index))
        low, high = (far if end is None else floats(end) for end, far in ((room.low, -np.inf), (room.high, np.inf)))
        return draws.continuous(self.rng, low, high) if low < high and not room.among else None

    def _table(self, names: list[Term], index: int) -> Table:
        def at(name: Term, face: int) -> Value:
            die = self.sketch.die(name)
            value = self.sketch.variable(name, Outcome({(die, index if die.repeated else 1): face}))
            return floats(value(fmpq(index)) if is_sequence(name) else value)

        weights = np.array(list(map(floats, self.sketch.die(names[0]).weights)))
        columns = [np.array([at(name, face) for face in range(len(weights))]) for name in names]
        rows = np.hstack([column.reshape(len(weights), -1) for column in columns])
        _, first, alike = np.unique(rows, axis=0, return_index=True, return_inverse=True)
        return Table(tuple(column[first] for column in columns), np.bincount(alike.ravel(), weights))


def _is_indexed(sort: Sort) -> bool:
    """Whether it is a sequence of numbers or matrices, with one index or more."""
    return not sort.parts or (sort.kind == "function" and sort.parts[0] == INT and _is_indexed(sort.parts[1]))


def _examples(case: Case) -> list[list[Term]]:
    """The variables of each distribution that something is drawn from."""
    sides = (side for part in case.given for fact in facts(part) if fact.op == "same_law" for side in fact.args)
    groups = ([name for name in side.free if name.random] for side in sides)
    return [names for names in groups if not any(map(is_sequence, names))]


def _places(survey: Survey, names: list[Term]) -> dict[Term, Place]:
    """Variables on one die are drawn together, and dice with the same weights have one table."""
    owners = {name: survey.weight_owner(name) for name in names}
    groups = [(survey.blocks[name], is_sequence(name)) for name in names]
    places = {}
    for name, group in zip(names, groups, strict=True):
        family = tuple(dict.fromkeys(survey.original(other) for other in names if owners[other] == owners[name]))
        places[name] = Place(groups.index(group), family, family.index(survey.original(name)))
    return places
