"""Hypotheses in words: "Let n be a positive integer, and let w ∈ ℝ^d. Suppose that …"."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from ...kernel.binding import apply, lam, substitute
from ...kernel.build import ONE, TRUE, ZERO, exists, flattened, forall, surely
from ...kernel.means import written_finite
from ...kernel.statement import Statement
from ...kernel.terms import BOOL, INT, REAL, Term, function_sort, node, num
from ..boxes import DOTS, Box, Fence, Glyph, Level, level, listed, parens, related, subscript
from ..layout.binders import governing
from ..layout.context import Printer
from ..layout.logic import ascending, conjuncts, identical, interval, space
from ..layout.operators import is_hypothesis
from ..layout.recursion import equations, is_component
from ..layout.roles import ABBREVIATIONS
from ..prose import Prose

_NOUNS = {"int": "integer", "real": "real number", "bool": "condition", "function": "function", "tuple": "tuple"}
_NOUNS |= {"space": "point"}
_RANDOM_NOUNS = {"real": "random variable", "bool": "event"}
_SHORT_FACT = 50  # symbols


def separate(formulas: Iterable[Term]) -> list[Term]:
    """Each conjunct once."""
    return list(dict.fromkeys(part for formula in formulas for part in flattened(formula, "and") if part.op != "true"))


def asserted(p: Printer, formula: Term) -> Box:
    """A claim or hypothesis, said to hold almost surely if it is random."""
    return p(surely(formula))


def setting(p: Printer, variables: Iterable[Term], given: Iterable[Term], defined: Sequence[Term] = ()) -> Prose:
    """The sentences that introduce the variables and state the hypotheses. Each ends with a space."""
    left = worth_saying(given)
    introduced = _introduced(p.small, set(variables), left, defined)
    return [*introduced, *_sentence("Suppose that ", _facts(p.small, left))]


def worth_saying(given: Iterable[Term]) -> list[Term]:
    formulas = separate(given)
    return [formula for formula in formulas if not _goes_without_saying(formula, formulas)]


def declarations(p: Printer, variables: Iterable[Term], given: Sequence[Term]) -> list[Term]:
    """The hypotheses that are said in introducing the variables."""
    left = worth_saying(given)
    _introduced(p.small, set(variables), left, ())
    return [formula for formula in given if formula not in left]


def _introduced(p: Printer, variables: set[Term], left: list[Term], defined: Sequence[Term]) -> Prose:
    """The hypotheses that these sentences state are removed."""
    predictions = _predictions(p, variables, defined)
    data = [*_examples(p, variables), *_samples(p, variables, left)]
    members = _members(p, variables, left)
    nouns: dict[tuple[str, Box | None, Term | None], list[Term]] = {}
    formulas: dict[tuple[str, Box], list[Box]] = {}
    for name in sorted(variables, key=lambda name: (name.sort != INT, name.random, name.data[0].lower(), name.order)):
        if phrase := _noun(p, name, left):
            # Two sequences that were called independent in one breath would be independent of each other.
            apart = name if phrase[0].startswith(("i.i.d.", "independent")) else None
            nouns.setdefault((*phrase, apart), []).append(name)
        else:
            formulas.setdefault(_typed(p, name, left), []).append(p(name))
    clauses = [_described(p, names, *key[:2], place == 0) for place, (key, names) in enumerate(nouns.items())]
    typed: list[Prose] = [[related(listed(*names), *bound)] for bound, names in formulas.items()]
    if len(clauses) == 1 and typed:
        clauses, typed = [[*clauses[0], ", and let ", *enumerated(typed)]], []
    sentences = [
        _sentence("Let ", clauses),
        _sentence("Let ", typed),
        *data,
        _sentence("Write ", [*predictions, *(_definition(p.seeing(term.free), term) for term in defined)]),
        _sentence("Let ", members),
    ]
    return [piece for sentence in sentences for piece in sentence]


def finite_means(p: Printer, statements: Sequence[Statement]) -> Prose:
    """The hypothesis that no author writes. The means are listed if it is not made of them all."""
    assumed = separate(statement.finite_means for statement in statements)
    if assumed and all(s.finite_means == written_finite(s.claim, s.given) for s in statements):
        return ["Each expectation here is assumed finite. "]
    return _sentence("Assume that ", _facts(p.small, assumed))


def _goes_without_saying(formula: Term, others: list[Term]) -> bool:
    """That a size such as d + 1 is positive, where d is."""
    if formula.op != "ge" or formula.args[1] != ONE or (formula.args[0].op, formula.args[0].sort) != ("add", INT):
        return False
    return all(node("ge", part, 1) in others or (part > 0) in others or part == ONE for part in formula.args[0].args)


def _columns(term: Term) -> tuple[Term, ...]:
    return term.args if term.op == "tuple" else (term,)


def _examples(p: Printer, variables: set[Term]) -> Iterator[Prose]:
    """Introduce the example that a distribution is the law of, and remove its variables."""
    for law in p.having("distribution"):
        example = law.args[0]
        if variables.issuperset(_columns(example)):
            variables.difference_update(_columns(example))
            yield ["Let ", related(p(example), "∼", p(law)), " be a random example in ", space(p, example.sort), ". "]


def _samples(p: Printer, variables: set[Term], hypotheses: list[Term]) -> Iterator[Prose]:
    """Introduce each sample, and remove its variables and the hypotheses that make it one."""
    for sample in p.having("sample"):
        _, size, law, *columns = sample.args
        drawn, row = law.args[0], partial(_row, columns)
        iid = [node("mutual", lam(INT, row)), _copies(columns, drawn, None)]
        if not variables.issuperset(columns) or not set(iid) <= set(hypotheses):
            continue
        variables.difference_update(columns)
        own = [h for h in hypotheses if h.random and {name for name in h.free if name.random} <= set(_columns(drawn))]
        _take(hypotheses, *iid, *(_copies(columns, drawn, fact) for fact in own))
        rows = parens(listed(p(row(ONE)), DOTS, p(row(size))))
        yield ["Let ", related(p(sample), "=", rows), " consist of independent copies of ", p(drawn), ". "]


def _row(columns: list[Term], index: Term) -> Term:
    cells = [apply(column, index) for column in columns]
    return node("tuple", *cells) if len(cells) > 1 else cells[0]


def _copies(columns: list[Term], drawn: Term, fact: Term | None) -> Term:
    """That each example of a sample has the law of the one drawn, or else a fact about it, which follows."""
    if fact is None:
        return forall(INT, lambda i: node("same_law", _row(columns, i), drawn))
    return forall(INT, lambda i: substitute(fact, dict(zip(_columns(drawn), _columns(_row(columns, i)), strict=True))))


def _members(p: Printer, variables: set[Term], hypotheses: list[Term]) -> list[Prose]:
    """Introduce the members of classes, and remove them and the hypotheses that say so."""
    found: list[Prose] = []
    for fact in [h for h in hypotheses if h.op == "apply" and h.args[0] in p.having("class")]:
        among, member = fact.args
        name = member.args[0] if member.op == "named" else member
        if name in variables and not any(name in other.free for other in p.having("class")):
            variables.remove(name)
            _take(hypotheses, fact)
            said = f" {'' if found else 'be '}a {'random' if name.random else 'fixed'} member of "
            found.append([p(member), said, p(among)])
    return found


def _predictions(p: Printer, variables: set[Term], defined: Sequence[Term]) -> list[Prose]:
    """Where the notation sets a hypothesis apart from the function that it stands for."""
    if "prediction" not in p.notation.templates:
        return []
    h, x = p.written("hypothesis") or Glyph("h", "letter"), Glyph("x", "letter")
    needed = (
        any(term.data[0] != "group" for term in defined) if abbreviations(p) else any(map(is_hypothesis, variables))
    )
    written = p.written("prediction", h=h, x=x) if needed else None
    return [[written, " for the prediction of ", h, " at ", x]] if written else []


def enumerated(items: Sequence[Prose]) -> Prose:
    """a; a and b; a, b, and c."""
    plain = len(items) == 2 and not any(" and " in piece for item in items for piece in item if isinstance(piece, str))
    separators = ["", *[", "] * (len(items) - 2), " and " if plain else ", and "]
    return [piece for separator, item in zip(separators, items, strict=False) for piece in (separator, *item) if piece]


def _sentence(opening: str, clauses: list[Prose]) -> Prose:
    return [opening, *enumerated(clauses), ". "] if clauses else []


def _facts(p: Printer, formulas: list[Term]) -> list[Prose]:
    """Hypotheses are set apart by "that" where one of them could be taken to govern the next."""
    certain, random = (conjuncts(p, _merged([h for h in formulas if h.random == flag])) for flag in (False, True))
    facts: list[Prose] = [[box] for box in certain]
    if len(random) == 1 and level(random[0]) >= Level.RELATION:
        facts.append([random[0], " almost surely"])
    elif random:
        facts.append(["almost surely ", *enumerated([[box] for box in random])])
    loose = bool(random) or any(level(box) < Level.RELATION for box in certain)
    return [["that ", *fact] if loose and place else fact for place, fact in enumerate(facts)]


def _merged(formulas: list[Term]) -> list[Term]:
    """The short ones about all the indices in one range become one."""
    groups: dict[object, list[Term]] = {}
    for formula in formulas:
        is_ranged = formula.op == "forall" and formula.args[0].data == INT and formula.args[0].args[0].op == "implies"
        is_ranged &= formula.weight < _SHORT_FACT and sum(part.op == "forall" for part in formula.subterms()) == 1
        groups.setdefault((formula.args[0].args[0].args[0],) if is_ranged else formula, []).append(formula)
    found = []
    for first, *others in groups.values():
        if others:
            bodies = [formula.args[0].args[0] for formula in (first, *others)]
            whole = bodies[0].with_args(bodies[0].args[0], node("and", *(body.args[1] for body in bodies)))
            first = first.with_args(first.args[0].with_args(whole))
        found.append(first)
    return found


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


def _is_sequence(name: Term) -> bool:
    """Conditions that are not random make a set of integers."""
    return name.sort.kind == "function" and name.sort.parts[0] == INT and (name.random or name.sort.parts[1] != BOOL)


def _dependence(name: Term, hypotheses: list[Term]) -> str:
    itself = lam(INT, lambda i: apply(name, i))
    if not _take(hypotheses, node("mutual", itself)):
        return ""
    return "i.i.d." if _take(hypotheses, *(h for h in hypotheses if identical(h) == itself)) else "independent"


def _noun(p: Printer, name: Term, hypotheses: list[Term]) -> tuple[str, Box | None] | None:
    """What the variable is, in the singular, and the space that it lies in. None where a formula says it better."""
    sequence = _is_sequence(name)
    sort = name.sort.parts[1] if sequence else name.sort
    if sequence and sort == function_sort(INT, REAL) and not name.random:
        return "sequence of real numbers", None
    if sort.kind == "function" and sort.parts[1] == BOOL:
        member = sort.parts[0]
        is_family = member.kind == "function" and member.parts[1] == BOOL
        noun = "set of subsets" if is_family else "set of functions" if member.kind == "function" else "subset"
        nonempty = _take(hypotheses, exists(sort.parts[0], lambda x: apply(name, x))) if not sequence else False
        return "nonempty " * nonempty + "random " * name.random + noun, space(
            p, member.parts[0] if is_family else member
        )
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
    if (found := interval(p, name, hypotheses)) is None:
        return "∈", space(p, name.sort)
    _take(hypotheses, *found[1])
    return "∈", found[0]


def _described(p: Printer, names: list[Term], noun: str, within: Box | None, first: bool) -> Prose:
    link = " of " if "subset" in noun else " " if "function" in noun else " in "
    if len(names) > 1 or _is_sequence(names[0]):
        head, of, rest = noun.partition(" of ")
        phrase = (head.removesuffix("x") + "ces" if head.endswith("matrix") else head + "s") + of + rest
    else:
        phrase = f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"
    subjects = enumerated([[_subject(p, name)] for name in names])
    return [*subjects, f" be {phrase}" if first else f" {phrase}", *([link, within] if within else [])]


def abbreviations(p: Printer, known: Container[Term] = ()) -> list[Term]:
    """The named terms whose symbol hides a formula, each after those that its formula uses."""
    found = [term for role in ABBREVIATIONS for term in p.having(role)]
    found = [term for term in found if term.data[2:] != ("all",) and term not in known]
    found = list({term.args[0].args[0].args[0] if is_component(term) else term: term for term in found}.values())
    return [term for term in found if not term.loose and term.args[0].op != "var" and p(term) != p(term.args[0])]


def _definition(p: Printer, term: Term) -> Prose:
    meaning = term.args[0]
    if term.data[0] == "group":
        return [related(p(term), "=", replace(p, folded={})(meaning, Level.SUM))]
    if term.data[0] == "recursion":
        return enumerated([[equation] for equation in equations(p, term)])
    if term.data[0] == "class" and term.data[2] in ("finite", "listed"):
        listing = term.data[2] == "listed"
        members = map(p, term.args[1:]) if listing else (p(apply(term.args[2], ONE)), DOTS, p(apply(*term.args[:0:-1])))
        return [related(p(term), "=", Fence("{", listed(*members), "}"))]
    if term.data[0] == "bayes_risk":
        inner, bound, risk = p.enter(meaning.args[0])
        least = governing(subscript(Glyph("inf", "function"), inner(bound)), inner(risk))
        return [related(p(term), "=", least), " (over all ", inner(bound), " whose loss is integrable)"]
    if meaning.op != "lambda" or term.sort.parts[1] == BOOL:
        return [related(p(term), "=", p(meaning, Level.SUM))]
    inner, bound, body = p.enter(meaning)
    return [related(inner(apply(term, bound)), "=", inner(body, Level.SUM))]


def _subject(p: Printer, name: Term) -> Box:
    return listed(p(apply(name, ONE)), p(apply(name, num(2))), DOTS) if _is_sequence(name) else p(name)
