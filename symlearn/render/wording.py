"""Hypotheses in words: "Let n be a positive integer, and let w ∈ ℝ^d. Suppose that …"."""

from collections.abc import Iterable, Sequence

from ..kernel.binding import apply, lam
from ..kernel.build import ONE, TRUE, ZERO, exists, forall, surely
from ..kernel.terms import BOOL, INT, Sort, Term, node, num
from .arithmetic import flattened
from .boxes import DOTS, Box, Level, level, listed, related
from .logic import ascending, conjuncts, identical, space
from .notation import ABBREVIATIONS
from .printer import Printer
from .prose import Prose

_NOUNS = {"int": "integer", "real": "real number", "bool": "condition", "function": "function", "tuple": "tuple"}
_RANDOM_NOUNS = {"real": "random variable", "bool": "event"}


def separate(formulas: Iterable[Term]) -> list[Term]:
    """Each conjunct once."""
    return list(dict.fromkeys(part for formula in formulas for part in flattened(formula, "and") if part.op != "true"))


def asserted(p: Printer, formula: Term) -> Box:
    """A claim or hypothesis, said to hold almost surely if it is random."""
    return p(surely(formula))


def setting(p: Printer, variables: Iterable[Term], given: Iterable[Term], defined: Iterable[Term] = ()) -> Prose:
    """The sentences that introduce the variables and state the hypotheses. Each ends with a space."""
    p, left = p.small, separate(given)
    nouns: dict[tuple[str, Box | None], list[Term]] = {}
    formulas: dict[tuple[str, Box], list[Box]] = {}
    for name in sorted(variables, key=lambda name: (name.sort != INT, name.random, name.data[0].lower(), name.order)):
        if phrase := _noun(p, name, left):
            nouns.setdefault(phrase, []).append(name)
        else:
            formulas.setdefault(_typed(p, name, left), []).append(p(name))
    clauses = [_described(p, names, *phrase, place == 0) for place, (phrase, names) in enumerate(nouns.items())]
    typed: list[Prose] = [[related(listed(*names), *bound)] for bound, names in formulas.items()]
    if len(clauses) == 1 and typed:
        clauses, typed = [[*clauses[0], ", and let ", *enumerated(typed)]], []
    sentences = [
        _sentence("Let ", clauses),
        _sentence("Let ", typed),
        _sentence("Write ", [_definition(p, term) for term in defined]),
        _sentence("Suppose that ", _facts(p, left)),
    ]
    return [piece for sentence in sentences for piece in sentence]


def enumerated(items: Sequence[Prose]) -> Prose:
    """a; a and b; a, b, and c."""
    plain = len(items) == 2 and not any(" and " in piece for item in items for piece in item if isinstance(piece, str))
    separators = ["", *[", "] * (len(items) - 2), " and " if plain else ", and "]
    return [piece for separator, item in zip(separators, items, strict=False) for piece in (separator, *item) if piece]


def _sentence(opening: str, clauses: list[Prose]) -> Prose:
    return [opening, *enumerated(clauses), ". "] if clauses else []


def _facts(p: Printer, formulas: list[Term]) -> list[Prose]:
    """Hypotheses are set apart by "that" where one of them could be taken to govern the next."""
    certain, random = (conjuncts(p, [h for h in formulas if h.random == flag]) for flag in (False, True))
    facts: list[Prose] = [[box] for box in certain]
    if len(random) == 1 and level(random[0]) >= Level.RELATION:
        facts.append([random[0], " almost surely"])
    elif random:
        facts.append(["almost surely ", *enumerated([[box] for box in random])])
    loose = bool(random) or any(level(box) < Level.RELATION for box in certain)
    return [["that ", *fact] if loose and place else fact for place, fact in enumerate(facts)]


def _take(hypotheses: list[Term], *wanted: Term) -> bool:
    """Remove the hypothesis if it is there: it is about to be said another way."""
    found = [hypothesis for hypothesis in hypotheses if ascending(hypothesis) in wanted]
    hypotheses[:] = [hypothesis for hypothesis in hypotheses if hypothesis not in found]
    return bool(found)


def _sign(name: Term, hypotheses: list[Term]) -> str:
    """The word for the sign of the variable's values, unless the bound reads better as half of 0 < δ < 1."""
    uppers = [h.args for h in map(ascending, hypotheses) if h.op in ("lt", "le") and h.args[0] == name]
    if any(upper.op == "num" for _, upper in uppers):
        return ""
    for word, op, bound in (("positive", "gt", 0), ("positive", "ge", 1), ("nonnegative", "ge", 0)):
        if (bound == 0 or name.sort == INT) and _take(hypotheses, ascending(_everywhere(name, op, bound))):
            return word
    return ""


def _everywhere(value: Term, op: str, bound: int) -> Term:
    if value.sort.kind == "function":
        return forall(value.sort.parts[0], lambda x: _everywhere(apply(value, x), op, bound))
    return node(op, value, bound) if value.sort.scalar else TRUE


def _is_sequence(sort: Sort) -> bool:
    return sort.kind == "function" and sort.parts[0] == INT


def _dependence(name: Term, hypotheses: list[Term]) -> str:
    itself = lam(INT, lambda i: apply(name, i))
    if not _take(hypotheses, node("mutual", itself)):
        return ""
    return "i.i.d." if _take(hypotheses, *(h for h in hypotheses if identical(h) == itself)) else "independent"


def _noun(p: Printer, name: Term, hypotheses: list[Term]) -> tuple[str, Box | None] | None:
    """What the variable is, in the singular, and the space that it lies in. None where a formula says it better."""
    sequence = _is_sequence(name.sort)
    sort = name.sort.parts[1] if sequence else name.sort
    if sort.kind == "function" and sort.parts[1] == BOOL:
        noun = "set of functions" if sort.parts[0].kind == "function" else "subset"
        nonempty = _take(hypotheses, exists(sort.parts[0], lambda x: apply(name, x))) if not sequence else False
        return "nonempty " * nonempty + "random " * name.random + noun, space(p, sort.parts[0])
    if not (name.random or sequence or sort in (INT, BOOL) or sort.kind == "function"):
        return None
    noun = _NOUNS.get(sort.kind) or ("vector" if sort.shape[1] == ONE else "matrix")
    if name.random:
        noun = _RANDOM_NOUNS.get(sort.kind, f"random {noun}")
    adjectives = [_dependence(name, hypotheses) if sequence else "", _sign(name, hypotheses)]
    return " ".join(filter(None, [*adjectives, noun])), None if sort.scalar or sort == BOOL else space(p, sort)


def _typed(p: Printer, name: Term, hypotheses: list[Term]) -> tuple[str, Box]:
    """What follows the name in `t > 0` or `w ∈ ℝ^d`."""
    if sign := _sign(name, hypotheses):
        return ">" if sign == "positive" else "≥", p(ZERO)
    return "∈", space(p, name.sort)


def _described(p: Printer, names: list[Term], noun: str, within: Box | None, first: bool) -> Prose:
    link = " of " if "subset" in noun else " " if "function" in noun else " in "
    if len(names) > 1 or _is_sequence(names[0].sort):
        head, of, rest = noun.partition(" of ")
        phrase = (head.removesuffix("x") + "ces" if head.endswith("matrix") else head + "s") + of + rest
    else:
        phrase = f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"
    subjects = enumerated([[_subject(p, name)] for name in names])
    return [*subjects, f" be {phrase}" if first else f" {phrase}", *([link, within] if within else [])]


def abbreviations(p: Printer) -> list[Term]:
    """The named terms whose symbol hides a formula, each after those that its formula uses."""
    found = [term for role in ABBREVIATIONS for term in p.having(role)]
    return [term for term in found if not term.loose and term.args[0].op != "var" and p(term) != p(term.args[0])]


def _definition(p: Printer, term: Term) -> Prose:
    meaning = term.args[0]
    if meaning.op != "lambda" or term.sort.parts[1] == BOOL:
        return [related(p(term), "=", p(meaning, Level.SUM))]
    inner, bound, body = p.enter(meaning)
    return [related(inner(apply(term, bound)), "=", inner(body, Level.SUM))]


def _subject(p: Printer, name: Term) -> Box:
    return listed(p(apply(name, ONE)), p(apply(name, num(2))), DOTS) if _is_sequence(name.sort) else p(name)
