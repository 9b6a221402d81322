"""Hypotheses in words: "Let n be a positive integer, and let w ∈ ℝ^d. Suppose that …"."""

from collections.abc import Iterable, Sequence

from ..kernel.binding import apply
from ..kernel.build import ONE, ZERO, surely
from ..kernel.terms import BOOL, INT, REAL, Sort, Term, num
from .arithmetic import flattened
from .boxes import DOTS, Box, Level, listed, related, row, words
from .logic import ascending, conjuncts, identical, space
from .printer import Printer
from .prose import Prose

_NOUNS = {"int": "integer", "real": "number", "bool": "condition", "function": "function", "tuple": "tuple"}
_RANDOM_NOUNS = {"real": "random variable", "bool": "event"}


def separate(formulas: Iterable[Term]) -> list[Term]:
    """Each conjunct once."""
    return list(dict.fromkeys(part for formula in formulas for part in flattened(formula, "and") if part.op != "true"))


def asserted(p: Printer, formula: Term) -> Box:
    """A claim or hypothesis, said to hold almost surely if it is random."""
    return p(surely(formula))


def setting(p: Printer, variables: Iterable[Term], given: Iterable[Term]) -> Prose:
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
    sentences = [_sentence("Let ", clauses), _sentence("Let ", typed), _sentence("Suppose that ", _facts(p, left))]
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
    certain, random = ([formula for formula in formulas if formula.random == flag] for flag in (False, True))
    surely_ = [row(box, words("almost surely"), level=Level.AND) for box in conjuncts(p, random)]
    phrases = [*conjuncts(p, certain), *surely_]
    loose = any(getattr(box, "level", Level.ATOM) < Level.RELATION for box in phrases)
    return [["that ", box] if loose and place else [box] for place, box in enumerate(phrases)]


def _take(hypotheses: list[Term], *wanted: Term) -> bool:
    """Remove the hypothesis if it is there: it is about to be said another way."""
    found = [hypothesis for hypothesis in hypotheses if ascending(hypothesis) in wanted]
    hypotheses[:] = [hypothesis for hypothesis in hypotheses if hypothesis not in found]
    return bool(found)


def _sign(name: Term, hypotheses: list[Term]) -> str:
    positive = [name > ZERO, *([name >= ONE] if name.sort == INT else [])]
    return "positive" if _take(hypotheses, *positive) else "nonnegative" if _take(hypotheses, name >= ZERO) else ""


def _is_sequence(sort: Sort) -> bool:
    return sort.kind == "function" and sort.parts[0] == INT


def _dependence(name: Term, hypotheses: list[Term]) -> str:
    def is_this(function: Term | None) -> bool:
        return (
            function is not None
            and function.args[0].op == "apply"
            and function.args[0].args[0] == name
            and function.args[0].args[1].op == "bound"
        )

    if not _take(hypotheses, *(h for h in hypotheses if h.op == "mutual" and is_this(h.args[0]))):
        return ""
    return "i.i.d." if _take(hypotheses, *(h for h in hypotheses if is_this(identical(h)))) else "independent"


def _noun(p: Printer, name: Term, hypotheses: list[Term]) -> tuple[str, Box | None] | None:
    """What the variable is, in the singular, and the space that it lies in. None where a formula says it better."""
    sequence = _is_sequence(name.sort)
    sort = name.sort.parts[1] if sequence else name.sort
    if sort.kind == "function" and sort.parts[1] == BOOL:
        return "random subset" if name.random else "subset", space(p, sort.parts[0])
    if not (name.random or sequence or sort in (INT, BOOL)):
        return None
    noun = _NOUNS.get(sort.kind) or ("vector" if sort.shape[1] == ONE else "matrix")
    if name.random:
        noun = _RANDOM_NOUNS.get(sort.kind, f"random {noun}")
    elif sort == REAL:
        noun = "real number"
    adjective = (
        _dependence(name, hypotheses)
        if sequence
        else _sign(name, hypotheses)
        if sort == INT and not name.random
        else ""
    )
    return f"{adjective} {noun}".strip(), None if sort.scalar or sort == BOOL else space(p, sort)


def _typed(p: Printer, name: Term, hypotheses: list[Term]) -> tuple[str, Box]:
    """What follows the name in `t > 0` or `w ∈ ℝ^d`."""
    bounded_above = any(
        h.op in ("lt", "le") and h.args[0] == name and h.args[1].op == "num" for h in map(ascending, hypotheses)
    )
    if name.sort == REAL and not bounded_above and (sign := _sign(name, hypotheses)):
        return ">" if sign == "positive" else "≥", p(ZERO)
    return ":" if name.sort.kind == "function" else "∈", space(p, name.sort)


def _described(p: Printer, names: list[Term], noun: str, within: Box | None, first: bool) -> Prose:
    if len(names) > 1 or _is_sequence(names[0].sort):
        phrase = noun.removesuffix("x") + "ces" if noun.endswith("matrix") else noun + "s"
    else:
        phrase = f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"
    link = " of " if noun.endswith("subset") else " " if noun.endswith("function") else " in "
    subjects = enumerated([[_subject(p, name)] for name in names])
    return [*subjects, f" be {phrase}" if first else f" {phrase}", *([link, within] if within else [])]


def _subject(p: Printer, name: Term) -> Box:
    return listed(p(apply(name, ONE)), p(apply(name, num(2))), DOTS) if _is_sequence(name.sort) else p(name)
