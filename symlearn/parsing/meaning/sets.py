"""Sets, as far as they give a letter its sort or a condition."""

from __future__ import annotations

from collections.abc import Callable

from ...kernel.binding import apply, bind
from ...kernel.build import FALSE, ONE, TRUE, all_of, any_of, between, eq, for_range, forall
from ...kernel.terms import BOOL, INT, REAL, Sort, Term, function_sort, matrix_sort, node, variable
from ...theories.functions import is_integer
from ..errors import Unreadable
from ..syntax.tree import NOTHING, Node, chain, key, number, symbol, tree
from ..syntax.writing import written
from .facts import Fact, variable_name
from .named_sets import predicate
from .reading import Reading

REALS, NATURALS, INTEGERS = (Node("symbol", f"\\mathbb{{{name}}}") for name in "RNZ")
OPERATIONS = ("union", "intersection", "without")
_SIGNED = {
    "+": "ge",
    "++": "gt",
    ">0": "gt",
    "\\ge0": "ge",
    "0": "ge",
    "0+": "ge",
    "*": "ne",
    "+*": "gt",
    ">1": "above",
}
_NOT_REAL = ("\\mathbb{C}", "\\mathbb{F}")
_OF_MATRICES = ("\\mathbb{S}", "\\mathbb{H}")


def resolved(r: Reading, among: Node) -> Node:
    """Through the definitions of its name."""
    for _ in range(10):
        fact = r.known.latest(among.text, "definition") if among.op == "symbol" else None
        if fact is None or fact.subject != among or r.is_shadowed(among):
            break
        among = r.use(fact).tree
    return among


def _numbers(among: Node) -> tuple[str, str]:
    """R, N or Z and its decoration, or else nothing."""
    if among.op == "lower" and among.args[1:] == (number(0),):
        kind, decoration = _numbers(among.args[0])
        return kind, "0" + decoration
    name, _, rest = among.text.partition("}") if among.op == "symbol" else ("", "", "")
    if name not in ("\\mathbb{R", "\\mathbb{N", "\\mathbb{Z", "\\mathbf{R"):
        return "", ""
    return name[-1], "".join(mark for mark in rest if mark not in "_^{} ")


def _factors(product: Node) -> list[Node]:
    return [part for part in product.args if part.op != "times"] if product.op == "product" else [product]


def _counting(among: Node) -> tuple[Node, Node | None] | None:
    """The ends of {1, ..., n} or [n]."""
    if among.op != "bracket":
        return None
    if among.text == "[]":
        return number(1), among.args[0]
    dots = next((at for at, item in enumerate(among.args) if item.op == "dots"), None)
    if not dots or among.text[:2] != "\\{" or key(among.args[0])[-1:] in ("_", "^"):
        return None
    first = [int(item.text) for item in among.args[:dots] if item.op == "number" and item.text.isdigit()]
    if dots > 1 and (len(first) < dots or first != list(range(first[0], first[0] + dots))):
        raise Unreadable("a list with … is read only if it counts in ones")
    return among.args[0], among.args[-1] if among.args[-1].op != "dots" else None


def ends(r: Reading, among: Node) -> tuple[Node, Node | None] | None:
    among = resolved(r, among)
    return (number(1), None) if among == NATURALS else _counting(among)


def listed(among: Node) -> tuple[Node, ...]:
    is_list = among.op == "bracket" and among.text[:2] == "\\{" and not set(among.text) & set(":|")
    if not is_list or any(item.op == "dots" for item in among.args):
        return ()
    signed = (
        (tree("minus", item.args[0]), item.args[0]) if item.op == "either sign" else (item,) for item in among.args
    )
    return tuple(item for both in signed for item in both)


def element_sort(r: Reading, among: Node) -> Sort | None:
    """None for a set of which nothing is known."""
    among = resolved(r, among)
    kind = _numbers(among)[0]
    if kind:
        return REAL if kind == "R" else INT
    if among.op == "like":  # whatever another letter is in
        return r.term(among.args[0]).sort
    if among.op == "transpose" and among.text == "T":
        among = Node("power", "", (among.args[0], Node("symbol", "T")))
    if among.op == "power" and (inner := element_sort(r, among.args[0])) and inner.scalar:
        signed = among.args[1].op == "product" and any(part.op == "times" for part in among.args[1].args)
        sizes = [r.integer(size, "a dimension") for size in _dimensions(among.args[1], signed)]
        if len(sizes) > 2:
            raise Unreadable("an array with more than two indices is not read")
        return matrix_sort(sizes[0], sizes[1] if sizes[1:] else 1)
    if size := _matrix_space(among):
        return matrix_sort(*(r.integer(part, "a dimension") for part in (size[0], size[-1])))
    if is_unreal(among):
        raise Unreadable(f"what lies in {written(among)} is not read: only real numbers, vectors and matrices are")
    if _counting(among):
        return INT
    if items := listed(among):
        if all(item.op == "call" for item in items):  # whose values may be anything
            return None
        return INT if all(r.value(item).sort == INT for item in items) else REAL
    if among.op == "bracket" and among.text[1:-1] == ",":
        return REAL
    if built := _image(among):
        return _some(r, built, lambda value: value)[1]
    if among.op == "without":
        return element_sort(r, among.args[0])
    if among.op == "product" and all(sorts := [element_sort(r, factor) for factor in _factors(among)]):
        return Sort("tuple", parts=tuple(filter(None, sorts)))
    members = r.known.latest(key(among), "class")
    if members and members.tree != NOTHING and members.tree.op != "chain":  # a subset
        return element_sort(r, r.use(members).tree)
    return _mapping(r, r.use(members).tree) if members else None


def _matrix_space(among: Node) -> list[Node]:
    """The sizes in M_n(ℝ), or in 𝕊ⁿ₊, which holds symmetric matrices. 𝕊 with an exponent like d − 1 is a sphere."""
    if among.op == "power" and among.args[0].text.startswith("\\mathbb{S}") and key(among.args[1]):
        return [among.args[1]]
    head = among.args[0] if among.op == "call" and among.args[1].args == (REALS,) else NOTHING
    if not head.args[1:] or head.args[0].text not in ("M", "\\mathcal{M}", "\\mathrm{M}", "\\mathrm{Mat}"):
        return []
    return [size for part in head.args[1:] for size in _dimensions(part, part.op == "product")]


def is_unreal(among: Node) -> bool:
    """A set of which nothing is known is taken to hold real numbers, unless it plainly does not."""
    root = next((part.text for part in among.walk() if part.op == "symbol"), "") if among.op != "bracket" else ""
    is_power = among.op == "power"
    has_two_sizes = is_power and Node("times", "\\times") in among.args[1].args
    return root.startswith(_NOT_REAL) or is_power and root.startswith(_OF_MATRICES) or has_two_sizes


def _dimensions(exponent: Node, signed: bool) -> list[Node]:
    if not signed:
        return [exponent]
    groups: list[list[Node]] = [[]]
    for part in exponent.args:
        if part == Node("times", "\\times"):
            groups.append([])
        else:
            groups[-1].append(part)
    return [group[0] if len(group) == 1 else Node("product", "", tuple(group)) for group in groups]


def _mapping(r: Reading, signature: Node) -> Sort:
    """The sort of a function. A set of which nothing is known is taken as the reals."""
    if signature == NOTHING:
        return function_sort(REAL, REAL)
    if signature.text != "\\to":
        raise Unreadable("the sets between which a function maps are not read")
    takes = [element_sort(r, among) or REAL for among in _factors(signature.args[0])]
    sort = element_sort(r, signature.args[1]) or REAL
    for argument in reversed(takes):
        sort = function_sort(argument, sort)
    return sort


def is_typed(r: Reading, fact: Fact) -> bool:
    """Whether a function's fact gives the sorts of its arguments."""
    return fact.tree != NOTHING and all(element_sort(r, among) for among in _factors(fact.tree.args[0]))


def function_variable(r: Reading, fact: Fact, indices: int = 0) -> Term:
    r.trace.names.add(r.use(fact).name)
    sort = _mapping(r, fact.tree)
    if not is_typed(r, fact):
        sort = r.guesses.functions.get(fact.name, sort)
    for _ in range(indices):
        sort = function_sort(INT, sort)
    term = variable(variable_name(fact.name), sort, random=bool(r.known.about(fact.name, "random")))
    r.origins[term] = fact.name
    if fact.tree != NOTHING and element_sort(r, fact.tree.args[1]):
        values = everywhere(term, lambda value: member(r, value, fact.tree.args[1]))
        r.trace.assumed |= {values: ""} if values != TRUE else {}
    return term


def everywhere(term: Term, claim: Callable[[Term], Term]) -> Term:
    """The claim for a value, or for each value of a function."""
    if term.sort.kind != "function":
        return claim(term)
    return forall(term.sort.parts[0], lambda x: everywhere(apply(term, x), claim), "x")


def member(r: Reading, term: Term, named: Node) -> Term:
    among = resolved(r, named)
    kind, decoration = _numbers(among)
    if kind:
        return _number_in(r, term, kind, decoration)
    if among.op == "empty":
        return FALSE
    if among.op == "bracket" and among.text == "()":
        return member(r, term, among.args[0])
    if among.op in OPERATIONS:
        first, second = (member(r, term, part) for part in among.args)
        return first | second if among.op == "union" else all_of([first, second if among.op != "without" else ~second])
    if _matrix_space(among):
        said = ("symmetric", "positive_semidefinite", "positive_definite")[min(among.args[0].text.count("+"), 2)]
        return TRUE if among.op == "call" else all_of([node("symmetric", term), node(said, term)])
    if among.op in ("power", "transpose") and (sort := element_sort(r, among)):
        if term.sort != sort:
            raise Unreadable("the shape of a term is not that of the set that it is said to be in")
        return _entries_in(r, term, among.args[0])
    if counting := _counting(among):
        low = r.integer(counting[0], "the start of a range")
        high = counting[1] and r.integer(counting[1], "the end of a range")
        return all_of([is_integer(term), low <= term if high is None else between(low, term, high)])
    if items := listed(among):
        return any_of(eq(term, r.term(item)) for item in items)
    if among.op == "bracket" and among.text[1:-1] == ",":
        return _in_interval(r, term, among)
    if built := _image(among):
        return _some(r, built, lambda value: eq(term, value))[0]
    if among.op == "bracket" and among.text[2:-2] in (":", "|"):
        head = among.args[0]
        name = head.args[0] if head.op == "chain" and "=" not in head.text else head
        if key(name):
            with r.binding({name: term}, among):
                return all_of(r.condition(part) for part in among.args if part is not name)
        among = named
    inside = apply(predicate(r, among, term.sort), term)
    whole = r.known.latest(key(among), "class")
    return (
        all_of([inside, member(r, term, whole.tree)]) if whole and whole.tree.op not in ("chain", "nothing") else inside
    )


def indicator_of(r: Reading, among: Node, sort: Sort) -> Term:
    """The set as the kernel has it: the function that tells whether a thing is in it."""
    x = r.fresh(symbol("x"), sort)
    return bind(x, member(r, x, among), "x")


def _entries_in(r: Reading, matrix: Term, among: Node) -> Term:
    rows, columns = matrix.sort.shape

    def row(i: Term) -> Term:
        if columns == ONE:
            return member(r, node("entry", matrix, i, 0), among)
        return for_range(0, columns - 1, lambda j: member(r, node("entry", matrix, i, j), among), "j")

    return for_range(0, rows - 1, row)


def _image(among: Node) -> Node | None:
    """`{f(w) : w ∈ W}` or `{h_1, ..., h_N}`, as the value and its range."""
    if among.op != "bracket" or among.text[:2] != "\\{":
        return None
    first, last = among.args[0], among.args[-1]
    if among.text[2:-2] in (":", "|") and not key(first) and first.op != "chain":
        return tree("list", first, last)
    if first.op == last.op == "lower" and key(first) == key(last) and any(item.op == "dots" for item in among.args):
        counting = tree("bracket", first.args[1], Node("dots"), last.args[1], text="\\{,\\}")
        index = symbol("k'")
        return tree("list", first._replace(args=(first.args[0], index)), chain(index, "\\in", counting))
    return None


def _some(r: Reading, image: Node, claim: Callable[[Term], Term]) -> tuple[Term, Sort]:
    """That the claim holds of some value in an image, and the sort of the values."""
    value, within = image.args
    sort = element_sort(r, within.args[1]) if within.text == "\\in" else None
    if sort is None:
        raise Unreadable("this set is not read")
    x = r.fresh(within.args[0], sort)
    with r.binding({within.args[0]: x}, value):
        term, allowed = r.term(value), r.condition(within)
    said = claim(term)
    return node("exists", bind(x, all_of([allowed, said]) if said.sort == BOOL else TRUE, "k")), term.sort


def _number_in(r: Reading, term: Term, kind: str, decoration: str) -> Term:
    if not term.sort.scalar or (decoration and decoration not in _SIGNED):
        raise Unreadable("this set of numbers is not read")
    sign = _SIGNED.get(decoration, "")
    if kind != "R" and decoration in ("+", "*") or (kind, decoration) == ("N", ""):
        sign = "gt"
    elif decoration == "+":  # which authors write for both
        r.caveat("ℝ₊ is read as holding 0")
    if sign in ("gt", "above") and kind != "R":
        return all_of([is_integer(term), node("ge", term, 1 + (sign == "above"))])
    bound = TRUE if not sign else node("gt", term, 1) if sign == "above" else node(sign, term, 0)
    return all_of([TRUE if kind == "R" else is_integer(term), bound])


def _in_interval(r: Reading, term: Term, interval: Node) -> Term:
    low, high = interval.args
    parts = []
    if low != Node("minus", "", (Node("infinity"),)):
        parts.append(node("le" if interval.text[0] == "[" else "lt", r.scalar(low, "an end of an interval"), term))
    if high.op != "infinity":
        parts.append(node("le" if interval.text[-1] == "]" else "lt", term, r.scalar(high, "an end of an interval")))
    return all_of(parts)


def is_space(r: Reading, among: Node) -> bool:
    """Whether a set says no more than its sort."""
    among = resolved(r, among)
    return (
        among in (REALS, INTEGERS)
        or among.op == "call"
        and bool(_matrix_space(among))
        or among.op == "like"
        or among.op in ("power", "transpose")
        and resolved(r, among.args[0]) == REALS
    )
