"""Relations, connectives, quantifiers, and what is said of random variables."""

from collections.abc import Iterable

from ...kernel.binding import apply, bind
from ...kernel.build import ONE, TRUE, ZERO, all_of, flattened, index_range
from ...kernel.terms import BOOL, INT, Sort, Term, node, num
from ..boxes import (
    COMMA,
    DOTS,
    Box,
    Fence,
    Glyph,
    Level,
    Row,
    at_least,
    joined,
    listed,
    related,
    row,
    superscript,
    words,
)
from .arithmetic import reindexed, shifted
from .context import Printer, Rule
from .names import calligraphic, suggests_an_integer

SIGNS = {"eq": "=", "ne": "≠", "lt": "<", "le": "≤", "gt": ">", "ge": "≥", "iff": "⟺", "implies": "⟹"}
_REVERSED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
_PROPERTIES = ("invertible", "symmetric", "orthogonal", "positive_definite", "positive_semidefinite", "integrable")
_QUANTIFIERS = ("forall", "exists")


def space(p: Printer, sort: Sort) -> Box:
    """The set of all the values of a sort."""
    if sort.kind == "matrix":
        sizes = sort.shape[:1] if sort.shape[1] == ONE else sort.shape
        wanted = Level.OPEN if len(sizes) > 1 else Level.SUM
        return superscript(Glyph("ℝ"), joined(Glyph("×", "binary"), [p.small(size, wanted) for size in sizes]))
    if sort.kind == "function":
        takes = []
        while sort.kind == "function":
            takes.append(_factor(p, sort.parts[0]))
            sort = sort.parts[1]
        return related(joined(Glyph("×", "binary"), takes, Level.SUM), "→", space(p, sort))
    if sort.kind == "tuple":
        return joined(Glyph("×", "binary"), [_factor(p, part) for part in sort.parts], Level.SUM)
    if sort.kind == "list":
        return row(Glyph("lists", "name"), Fence("(", space(p, sort.parts[0]), ")"))
    if sort.kind == "space":
        return calligraphic(sort.name)
    if sort == BOOL:
        return Fence("{", listed(Glyph("true", "name"), Glyph("false", "name")), "}")
    return Glyph("ℤ" if sort == INT else "ℝ")


def _factor(p: Printer, sort: Sort) -> Box:
    return Fence("(", space(p, sort), ")") if sort.kind == "function" else space(p, sort)


def member(p: Printer, name: Term) -> Box:
    """`w ∈ ℝ^d`, or `f : ℝ → ℝ`."""
    return related(p(name), ":" if name.sort.kind == "function" else "∈", space(p, name.sort))


def counted(p: Printer, function: Term | None, low: Term) -> int:
    """1 where a range of entries that starts at 0 is to be printed from 1, else 0."""
    if p.plain or low != ZERO:
        return 0
    return int(function is None or any(index.loose for part in function.subterms() for index in _from_zero(part)))


def _from_zero(term: Term) -> tuple[Term, ...]:
    """The indices that the term counts from 0: those of entries, rows and columns, and the i of X[i + 1]."""
    if term.op == "apply" and term.args[1].op == "add" and ONE in term.args[1].args and term.random:
        return term.args[1:]
    return term.args[1:] if term.op == "entry" else term.args[2:] if term.data == ("slice",) else ()


def ascending(formula: Term) -> Term:
    """An inequality with its smaller side first."""
    return node(_REVERSED[formula.op], *reversed(formula.args)) if formula.op in ("gt", "ge") else formula


def _relation(p: Printer, term: Term) -> Box:
    op, (left, right) = term.op, term.args
    if left.sort == BOOL:
        sides = p(left, Level.OR), p(right if op == "eq" else ~right, Level.OR)
        return joined(Glyph("⟺", "relation"), sides, Level.IMPLICATION)
    if op in ("lt", "le") and left.op == "num" and right.op != "num" and not p.as_written:
        op, left, right = _REVERSED[op], right, left
    return related(p(left, Level.SUM), SIGNS[op], p(right, Level.SUM))


def _between(p: Printer, first: Term, second: Term) -> Box | None:
    """a ≤ x ≤ b."""
    first, second = ascending(first), ascending(second)
    if not {first.op, second.op} <= {"lt", "le"}:
        return None
    for low, high in ((first, second), (second, first)):
        if low.args[1] == high.args[0] and high.args[0].op != "num":
            left = related(p(low.args[0], Level.SUM), SIGNS[low.op], p(low.args[1], Level.SUM))
            return related(left, SIGNS[high.op], p(high.args[1], Level.SUM))
    return None


def _sequence(p: Printer, function: Term, *said: Box) -> Box:
    inner, index, body = p.enter(function)
    if any(index in part.args and part.op != "apply" for part in body.subterms()):  # no pattern shows in two terms
        return row(inner(body, Level.SUM), words("for"), member(inner, index), *said, level=Level.AND)
    first = [p(apply(function, num(place)), Level.SUM) for place in (1, 2)]
    return row(listed(*first, DOTS), *said, level=Level.RELATION)


def _one_law(formula: Term) -> tuple[Term, Term] | None:
    """A sequence and a variable, if the formula says that every member of the first has the law of the second."""
    if formula.op != "forall" or formula.args[0].data != INT or formula.args[0].args[0].op != "same_law":
        return None
    function = formula.args[0]
    varying, fixed = sorted(function.args[0].args, key=lambda side: not side.loose)
    return (function.with_args(varying), fixed) if varying.loose and not fixed.loose else None


def identical(formula: Term) -> Term | None:
    """The sequence, if the formula says that its members have one law, and no more."""
    found = _one_law(formula)
    return found[0] if found and found[1] in (apply(found[0], ONE), apply(found[0], ZERO)) else None


def conjuncts(p: Printer, formulas: Iterable[Term]) -> list[Box]:
    """A phrase for each formula, or one for two that are said together."""
    waiting, phrases = list(dict.fromkeys(formulas)), []
    while waiting:
        first = waiting.pop(0)
        pairs = ((other, _together(p, first, other)) for other in waiting)
        other, phrase = next((pair for pair in pairs if pair[1]), (None, None))
        waiting = [formula for formula in waiting if formula is not other]
        phrases.append(phrase or p(first))
    return phrases


def _together(p: Printer, first: Term, second: Term) -> Box | None:
    for independent, alike in ((first, second), (second, first)):
        if independent.op == "mutual" and (found := _one_law(alike)) and independent.args[0] == found[0]:
            copies = words("are independent copies of"), p(found[1], Level.SUM)
            return _sequence(p, found[0], *(copies if identical(alike) is None else [words("are i.i.d.")]))
    return _between(p, first, second)


def _lists_values(parts: list[Term]) -> bool:
    return all(part.op == "eq" and part.args[0] == parts[0].args[0] and part.args[0].sort != BOOL for part in parts)


def _connective(p: Printer, term: Term) -> Box:
    parts = p.typed.operands(term)
    if term.op == "or" and len(parts) > 1 and _lists_values(parts):
        values = listed(*(p(part.args[1]) for part in parts))
        return related(p(parts[0].args[0], Level.SUM), "∈", Fence("{", values, "}"))
    phrases = conjuncts(p, parts) if term.op == "and" else [*map(p, parts)]
    if len(phrases) == 1:
        return phrases[0]
    # "and" within "or" gets brackets too: prose has no rule of precedence.
    closed = [Fence("(", box, ")") if isinstance(box, Row) and box.level <= Level.AND else box for box in phrases]
    return joined(words(term.op), closed, Level.AND if term.op == "and" else Level.OR)


def _not(p: Printer, term: Term) -> Box:
    (inner,) = term.args
    if inner.op == "eq":
        return p(node("ne", *inner.args)) if inner.args[0].sort != BOOL else _negated(p(inner))
    if inner.op in _PROPERTIES:
        return _property(p, inner, "is not")
    match p(inner):
        case Row(items=(element, Glyph("∈"), among)) if inner.op == "apply":
            return related(element, "∉", among)
    return _negated(p(inner))


def _negated(box: Box) -> Box:
    return row(words("not"), Fence("(", box, ")"), level=Level.RELATION)


def _property(p: Printer, term: Term, verb: str = "is") -> Box:
    # SymPy's Q.positive_definite does not include symmetry, so ours says that it does.
    name = "symmetric " * (term.op == "positive_definite") + term.op.replace("_", " ")
    return row(p(term.args[0], Level.SUM), words(f"{verb} {name}"), level=Level.RELATION)


def integer_range(index: Term, condition: Term) -> tuple[Term, Term] | None:
    ends = index_range(index, condition)
    return ends if ends and ends[0].sort == ends[1].sort == INT else None


def _counting(p: Printer, index: Term, low: Term, high: Term) -> Box:
    return related(p(index), "=", listed(p(low), DOTS, p(high)))


def interval(p: Printer, name: Term, formulas: list[Term]) -> tuple[Box, list[Term]] | None:
    """The interval between two numbers that the formulas put the variable in, and the two that do so."""
    bounds = [formula for formula in map(ascending, formulas) if formula.op in ("lt", "le")]
    low = next((bound for bound in bounds if bound.args[1] == name and bound.args[0].op == "num"), None)
    high = next((bound for bound in bounds if bound.args[0] == name and bound.args[1].op == "num"), None)
    if low is None or high is None:
        return None
    return Fence("(["[low.op == "le"], listed(p(low.args[0]), p(high.args[1])), ")]"[high.op == "le"]), [low, high]


def _is_membership(formula: Term, name: Term) -> bool:
    return formula.op == "apply" and formula.args[1] == name and (name.sort != INT or not formula.random)


def ranging(p: Printer, bound: Term, condition: Term, such_that: Box) -> Box:
    """The values that a bound variable takes: `i = 1, …, n`, `h ∈ H`, `t > 0` or `w ∈ ℝ^d : ‖w‖ ≤ 1`."""
    if ends := integer_range(bound, condition):
        return _counting(p, bound, *ends)
    if condition == TRUE:
        return p(bound) if bound.sort.kind == "function" else member(p, bound)
    parts = list(flattened(condition, "and"))
    if len(parts) == 2 and bound.sort != INT and (found := interval(p, bound, parts)):
        return related(p(bound), "∈", found[0])
    if len(parts) > 1 and (among := next((part for part in parts if _is_membership(part, bound)), None)) is not None:
        rest = p(all_of(part for part in parts if part != among), Level.OR)
        return row(p(among), such_that, rest, level=Level.RELATION)
    phrase, cases = p(condition), list(flattened(condition, "or"))
    lists_integers = len(cases) > 1 and _lists_values(cases) and all(case.args[1].sort == INT for case in cases)
    among_integers = _is_membership(condition, bound) and condition.args[0].sort.parts[0] == INT
    if (
        lists_integers or among_integers or not (bound.sort == INT or suggests_an_integer(p(bound)))
    ):  # else its kind must be said
        match phrase:
            case Row(items=(first, Glyph(kind="relation"), _)) if first == p(bound):
                return phrase
    name = p(bound) if bound.sort.kind == "function" else member(p, bound)
    return row(name, such_that, at_least(Level.OR, phrase), level=Level.RELATION)


def _restriction(op: str, bound: Term, body: Term) -> tuple[Term, Term]:
    """What a quantifier ranges over, and what it claims there."""
    if op == "forall" and body.op == "implies" and bound in body.args[0].free:
        return body.args[0], body.args[1]
    parts = list(flattened(body, "and"))
    if op == "exists" and len(parts) > 2 and integer_range(bound, all_of(parts[:2])):
        return all_of(parts[:2]), all_of(parts[2:])
    if op == "exists" and len(parts) > 1 and parts[0].op == "apply" and parts[0].args[1] == bound:
        return parts[0], all_of(parts[1:])
    return TRUE, body


def _quantified(p: Printer, term: Term) -> Box:
    if (sequence := identical(term)) is not None:
        return _sequence(p, sequence, words("are identically distributed"))
    quantifier, ranges, claim = words("for all" if term.op == "forall" else "for some"), list[Box](), term
    while claim.op == term.op and (claim is term or identical(claim) is None):
        p, values, claim = _bound(p, claim)
        ranges[-1:] = _merged(ranges[-1], values) if ranges else [values]
    values = joined(words("and"), ranges, Level.AND)
    if claim.op in _QUANTIFIERS:  # said first, so that the order of the quantifiers is plain
        return row(quantifier, values, COMMA, p(claim), level=Level.QUANTIFIED)
    return row(p(claim, Level.IMPLICATION), quantifier, values, level=Level.QUANTIFIED)


def _bound(p: Printer, term: Term) -> tuple[Printer, Box, Term]:
    """The printer inside a quantifier, the values of its variable, and what it claims of them."""
    inner, bound, body = p.enter(term.args[0])
    condition, claim = _restriction(term.op, bound, body)
    if (ends := integer_range(bound, condition)) and counted(p, term.args[0], ends[0]):
        return inner, _counting(inner, bound, ONE, shifted(ends[1], 1)), reindexed(bind(bound, claim), bound, 1)
    return inner, ranging(inner, bound, condition, words("such that")), claim


def _merged(first: Box, second: Box) -> list[Box]:
    """u ∈ I and v ∈ I become u, v ∈ I."""
    match first, second:
        case Row(items=(names, Glyph("∈"), within)), Row(items=(name, Glyph("∈"), same)) if within == same:
            return [related(listed(names, name), "∈", within)]
    return [first, second]


def _as_sample(p: Printer, term: Term) -> Term:
    """Without an index, the sequences of a sample would look like its distribution's example."""
    columns = term.args if term.op == "tuple" else (term,)
    return next((sample for sample in p.having("sample") if sample.args[3:] == columns), term)


def _pair(said: str) -> Rule:
    def rule(p: Printer, term: Term) -> Box:
        left, right = (p(_as_sample(p, arg), Level.SUM) for arg in term.args)
        return row(left, words("and"), right, words(said), level=Level.AND)

    return rule


RULES: dict[str, Rule] = {
    **dict.fromkeys(("eq", "ne", *_REVERSED), _relation),
    **dict.fromkeys(("and", "or"), _connective),
    **dict.fromkeys(_QUANTIFIERS, _quantified),
    **dict.fromkeys(_PROPERTIES, _property),
    **dict.fromkeys(("true", "false"), lambda p, term: Glyph(term.op, "name")),
    "not": _not,
    "implies": lambda p, t: joined(Glyph("⟹", "relation"), [p(arg, Level.OR) for arg in t.args], Level.IMPLICATION),
    "almost_surely": lambda p, t: row(p(t.args[0], Level.RELATION), words("almost surely"), level=Level.AND),
    "independent": _pair("are independent"),
    "same_law": _pair("have the same law"),
    "determined": lambda p, term: row(
        p(term.args[0], Level.SUM), words("is a function of"), p(term.args[1], Level.SUM), level=Level.AND
    ),
    "mutual": lambda p, term: _sequence(p, term.args[0], words("are independent")),
}
