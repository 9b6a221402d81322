"""Phrases that tie a letter to other formulas: "an eigenvector of A with eigenvalue λ", "Lipschitz on C".

The words may say more than is taken from them, so the letter still counts as described.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ...parsing.meaning.facts import index_letters, name_of
from ...parsing.meaning.sets import REALS
from ...parsing.meaning.sorts import is_capital, letter
from ...parsing.syntax.atoms import FORMULA
from ...parsing.syntax.conditions import attributed
from ...parsing.syntax.progressions import INDEX, apart, run_in
from ...parsing.syntax.properties import properties
from ...parsing.syntax.tree import NOTHING, Node, chain, key, number, replaced, symbol, tree
from .clauses import END, WORD, is_subject

MOST_FORMULAS = 16  # of one phrase
_X, _I = symbol("x"), symbol("i")
_SHORT = {
    "IS ": r"(?:be|is|are|denotes?) (?:(?:an?|the|any|some) )?",
    "THE ": r"(?:(?:an?|the|its|some) )?",
    "HAS ": r"(?:(?:be|is) an? (?:[\w-]+ )?(?:random variable|matrix) with|has|have|with) (?:(?:an?|the) )?",
    "OWN ": r"(?:(?:corresponding|associated) )?",
    "UNIT ": r"(?P<unit>unit(?:[ -](?:norm|length))? |normali[sz]ed )?",
    "WITH ": r"(?:with|for|corresponding to|associated (?:with|to)) ",
    "MATRIX ": r"(?:the matrix )?",
    "DENSITY": r"(?:(?:probability )?density(?: function)?|p\.?d\.?f\.?)",
    "CDF": r"(?:(?:cumulative )?distribution function|c\.?d\.?f\.?|CDF)",
    "WORDS": rf"(?:{WORD} ){{0,8}}?",
    "JUST ": r"(?:\b[Tt]he |(?<=that ))",
    "#": FORMULA,
}
_FOR_ALL = r"(?:,? for (?:all|each|every|any)(?: fixed)? #)?"
_SPECTRAL = re.compile(r"\b(?:eigen(?:value)?[ -]?|spectral )decomposition|spectral theorem", re.IGNORECASE)
_SINGULAR = re.compile(r"\bSVD\b|singular[ -]value decomposition", re.IGNORECASE)
_ORDINALS = ("first", "second")


class Words(NamedTuple):
    """What stands round a letter. The words have a mark for each formula."""

    before: str
    after: str
    formulas: Sequence[Sequence[Node]]  # those that follow, each as what it speaks of
    ranged: frozenset[str]  # the letters that the sentence confines, as "for x > 0" does


Rule = Callable[..., Iterator[Node]]
_PHRASES: list[tuple[re.Pattern[str], Rule]] = []


def _phrase(*patterns: str) -> Callable[[Rule], Rule]:
    """@ is the letter, and # a later formula. The rule gets the match, the letter and each such formula."""

    def listing(rule: Rule) -> Rule:
        for pattern in patterns:
            spelled = re.sub("|".join(_SHORT), lambda short: _SHORT[short[0]], pattern)
            _PHRASES.append((re.compile(spelled + END), rule))
        return rule

    return listing


def phrased(subject: Node, words: Words) -> Iterator[Node]:
    """The statements that the words make of it."""
    for pattern, rule in _PHRASES:
        if found := pattern.search(f"{words.before} @ {words.after}".strip()):
            formulas = words.formulas[: found[0].partition("@")[2].count(FORMULA)]
            is_said = found[0].endswith("@") or is_subject(found.string[: found.start()], words.after)
            is_confined = rule is _of_a_function and not found.groupdict().get("on") and _is_ranged(subject, words)
            if all(formulas) and is_said and not is_confined:
                yield from rule(found, subject, *(n[0] if len(n) == 1 else tree("list", *n) for n in formulas))


def _is_ranged(function: Node, words: Words) -> bool:
    """Whether the sentence confines what may be its argument."""
    return bool(words.ranged - index_letters(function))


def _call(head: Node, *arguments: Node) -> Node:
    return tree("call", head, tree("bracket", *arguments, text=f"({',' * (len(arguments) - 1)})"))


def _is(subject: Node, name: str, *others: Node) -> Node:
    return tree("is", subject, *others, text=name)


@_phrase(r"@ IS unit(?:[ -](?:norm|length))? vectors?", r"\b(?:a|any|every|the) unit vector @")
def _unit(_: re.Match[str], vector: Node) -> Iterator[Node]:
    if key(vector):
        yield from (_is(vector, "vector"), chain(tree("bars", vector, text="\\|"), "=", number(1)))


@_phrase(r"@ is orthogonal")
def _orthogonal(_: re.Match[str], matrix: Node) -> Iterator[Node]:
    if key(matrix) and is_capital(key(matrix)):
        yield from (_is(matrix, "matrix"), _is(matrix, "orthogonal"))


def _orthonormal_columns(matrix: Node) -> Iterator[Node]:
    square = tree("product", tree("transpose", matrix), matrix)
    yield from (_is(matrix, "matrix"), chain(square, "=", symbol("\\mathrm{Id}")))


@_phrase(r"@ HAS orthonormal columns", r"@ IS orthonormal matri(?:x|ces)", r"JUST columns of @ are orthonormal")
def _of_columns(_: re.Match[str], matrix: Node) -> Iterator[Node]:
    return _orthonormal_columns(matrix) if key(matrix) else iter(())


@_phrase(r"@ IS orthogonal project(?:ion(?: matrix)?|or)")
def _projection(_: re.Match[str], matrix: Node) -> Iterator[Node]:
    if key(matrix) and is_capital(key(matrix)):
        yield from (_is(matrix, name) for name in ("matrix", "symmetric", "idempotent"))


def decomposed(words: str, equation: Node) -> Iterator[Node]:
    """What the name of a decomposition says of the factors in A = U Σ Vᵀ."""
    factors = equation.args[-1].args if equation.text == "=" and equation.args[-1].op == "product" else ()
    if len(factors) != 3 or factors[2].op != "transpose":
        return
    left, middle, right = *factors[:2], factors[2].args[0]
    if not all(part.op == "symbol" and is_capital(part.text) for part in (left, middle, right)):
        return
    if left == right and _SPECTRAL.search(words):
        yield from (*_orthonormal_columns(left), _is(middle, "matrix"), _is(middle, "symmetric"))
    elif left != right and _SINGULAR.search(words):
        yield from (*_orthonormal_columns(left), *_orthonormal_columns(right))


@_phrase(r"@ IS UNIT eigenvector of MATRIX #,? WITH THE OWN eigenvalue #")
def _eigenvector(found: re.Match[str], vector: Node, matrix: Node, value: Node) -> Iterator[Node]:
    def times(factor: Node) -> Node:
        return tree("product", factor if key(factor) else tree("bracket", factor, text="()"), vector)

    if key(vector) and "list" not in (matrix.op, value.op):
        yield from (_is(vector, "vector"), *[_is(matrix, "matrix")] * bool(key(matrix)))
        yield chain(times(matrix), "=", times(value))
        yield from _unit(found, vector) if found["unit"] else [chain(vector, "\\ne", number(0))]


@_phrase(
    r"@ IS eigenvalue of MATRIX #,? WITH THE OWN UNIT eigenvector #",
    r"@ IS eigenvalue of MATRIX #,? and (?:let )?# (?:be |is )?THE (?:corresponding|associated) UNIT eigenvector",
)
def _eigenvalue(found: re.Match[str], value: Node, matrix: Node, vector: Node) -> Iterator[Node]:
    return _eigenvector(found, vector, matrix, value)


@_phrase(r"@ (?:(?:be|is) WORDSwith|has|have|with) (?:real )?eigenvalues #")
def _spectrum(_: re.Match[str], matrix: Node, values: Node) -> Iterator[Node]:
    items = apart(values.args)
    run = run_in(items)
    if run is None or (run.start, run.end, run.low) != (0, len(items), number(1)) or run.high.op == "infinity":
        return
    if run.pattern == tree("lower", symbol("\\lambda"), INDEX):  # the one letter whose stated order is read
        yield chain(replaced(run.pattern, INDEX, _I), ":=", tree("eigenvalue", matrix, _I, run.high))


_AT_MOST = r"(?:is|be) (?:(?:upper[ -])?bounded(?: (?:from )?above)? by|at most|no (?:larger|greater|more) than)"


@_phrase(
    rf"JUST (?P<norm>Euclidean |2-)?norm of WORDS@ {_AT_MOST} THE (?:constant )?#",
    rf"\b(?:[Aa]ssume|[Ss]uppose|[Ll]et|[Ii]f)(?: that)? @ {_AT_MOST} THE (?:constant )?#",
)
def _bounded(found: re.Match[str], quantity: Node, bound: Node) -> Iterator[Node]:
    is_norm = "norm" in found.groupdict()
    if bound.op != "list" and (is_norm or quantity.op == "bars"):
        yield chain(tree("bars", quantity, text="\\|") if is_norm else quantity, "\\le", bound)


@_phrase(r"@ IS global (?P<end>min|max)im(?:um|i[sz]er)(?: point)? of (?:the function )?#")
def _optimum(found: re.Match[str], point: Node, function: Node) -> Iterator[Node]:
    """A capital, or the letter of the function, is more likely the value there."""
    if key(point) and key(function) and not is_capital(key(point)) and letter(key(point)) != letter(key(function)):
        slot = symbol("h''")
        yield chain(point, ":=", tree("binder", _call(function, slot), slot, NOTHING, text=f"arg{found['end']}"))


@_phrase(r"@ (?:(?:be|is) WORDSwith|has|have) THE (?:unique )?(?:global )?(?P<end>min|max)imi[sz]er #")
def _has_optimum(found: re.Match[str], function: Node, point: Node) -> Iterator[Node]:
    return _optimum(found, point, function)


@_phrase(r"@ IS (?:stationary|critical) point of (?:the function )?#")
def _stationary(_: re.Match[str], point: Node, function: Node) -> Iterator[Node]:
    if key(point) and key(function):
        yield chain(tree("gradient", _call(function, point), text="1"), "=", number(0))


@_phrase(r"@ IS subgradient of # at #")
def _subgradient(_: re.Match[str], slope: Node, function: Node, point: Node) -> Iterator[Node]:
    if key(function) and point.op != "list":
        yield _is(slope, "subgradient", _call(function, point))


_SHAPE = r"strictly (?:convex|concave)|(?:strictly |monotonically |monotone )?(?:non-?)?(?:in|de)creasing"
_ADJECTIVES = r"(?P<said>(?:(?!(?:not|or|if|on|in|of|for|with)\b)(?:\$[^$]+\$|[\w.–-])+,? ){1,9}?)"
_WHERE = (
    r"(?:(?P<on>on|over) THE (?:(?:closed|convex|compact) )*(?:set |interval |domain )?#"
    r"|(?P<in>in|as a function of) #|in (?:its|the) (?P<place>first|second) argument)"
)


_SHARES_A_SET = r",? ?and # (?:is |be )?WORDS(?:on|over) "  # f is increasing and g is decreasing on C


@_phrase(rf"@ IS {_ADJECTIVES}{_WHERE}{_FOR_ALL}", rf"@ IS (?P<said>[^\ufffc,.;]+?)(?!{_SHARES_A_SET}){_FOR_ALL}")
def _of_a_function(found: re.Match[str], function: Node, *formulas: Node) -> Iterator[Node]:
    """What holds on a set or in one argument, and the shapes that no plain description has."""
    groups, shapes = found.groupdict(), re.findall(_SHAPE, found["said"])
    names, rest = properties(re.sub(_SHAPE, "also", found["said"]))
    where = [tree(name, formulas[0]) for name in ("on", "in") if groups.get(name)]
    where += [tree("in", number(_ORDINALS.index(groups["place"]) + 1))] if groups.get("place") else []
    is_section = function.op == "call" and symbol("\\cdot") in function.args[1].args
    if rest or not name_of(function) or any(part.args[0].op == "list" for part in where):
        return
    said = [name for name in names if name.split()[0] in ("convex", "concave", "lipschitz", "strongly_convex")]
    where = [part for part in where if REALS not in (part.args[0], *part.args[0].args[: part.args[0].op == "power"])]
    said *= bool(where or is_section)
    for shape in shapes:
        if "creasing" not in shape:
            said += [shape.split()[1], shape.replace(" ", "_")]
        elif "function" in names or function.op == "call" or key(function) == function.text:
            said.append("strictly_" * ("strictly" in shape) + _direction(shape))
    for name in said:
        yield from (part._replace(args=(*part.args, *where)) for part in attributed([function], name))


def _direction(words: str) -> str:
    return "increasing" if ("increasing" in words) != ("non" in words) else "decreasing"


@_phrase(
    r"@ (?:IS (?:discrete )?random variable )?(?:which |that )?"
    r"(?:(?:takes?|taking)(?: on)? (?:the )?values?|be|is|equals?) # with probability #"
    r"(?:(?:,|,? and) (?:the value )?# with probability #)*(?P<rest>,? and (?:the value )?# otherwise)?"
)
def _finite_law(found: re.Match[str], variable: Node, *formulas: Node) -> Iterator[Node]:
    others = (tree("minus", tree("bracket", chance, text="()")) for chance in formulas[1::2])
    pairs = (*formulas, *[tree("add", number(1), *others)] * bool(found["rest"]))
    if key(variable) and len(pairs) > 2 and all(part.op != "list" for part in pairs):
        yield from (_is(variable, "random"), _is(variable, "valued", *pairs))


def _function_in(written: Node) -> Node:
    """The p of p or p(x), or else nothing."""
    is_call = written.op == "call" and written.args[1].text == "()"
    return written.args[0] if is_call else written if key(written) else NOTHING


@_phrase(r"@ HAS DENSITY #")
def _has_density(_: re.Match[str], variable: Node, density: Node) -> Iterator[Node]:
    if variable.op == "symbol" and key(_function_in(density)):
        yield from (_is(variable, "random"), _is(variable, "distributed", _function_in(density)))


@_phrase(r"@ IS DENSITY of (?:(?:a|the) random variable )?#")
def _is_density(found: re.Match[str], density: Node, variable: Node) -> Iterator[Node]:
    return _has_density(found, variable, density)


@_phrase(r"@ HAS CDF #")
def _has_distribution_function(_: re.Match[str], variable: Node, function: Node) -> Iterator[Node]:
    if variable.op == "symbol" and is_capital(variable.text) and key(_function_in(function)):
        below = tree("moment", tree("bracket", chain(variable, "\\le", _X), text="()"), text="P -")
        yield from (_is(variable, "random"), chain(_call(_function_in(function), _X), ":=", below))


@_phrase(r"@ IS CDF of (?:(?:a|the) random variable )?#")
def _is_distribution_function(found: re.Match[str], function: Node, variable: Node) -> Iterator[Node]:
    return _has_distribution_function(found, variable, function)
