"""Small finite learning problems: a class gets a few members, and a hypothesis in it is chosen among them."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from ..exact.families import membership
from ..kernel.binding import apply, fresh, lam, open_with
from ..kernel.build import TRUE, all_of, any_of, eq, flattened, ite
from ..kernel.definitions import bare
from ..kernel.terms import BOOL, INT, REAL, Sort, Term, function_sort, node, num, variable
from ..language import roles
from .hypotheses import facts, helper
from .survey import Survey

Member = tuple[Term, Term]  # with a condition under which it is in the class
MAX_MEMBERS = 3
CHOSEN = "chosen"  # the label of a member picked by a score


def listed(predicate: Term) -> list[Member]:
    """The first members of a class that is written as a list: h = a or h = b, or h = f(k) for some k in a range."""
    if predicate.op != "lambda" or predicate.sort.parts[1] != BOOL:
        return []
    h = fresh(predicate.data)

    def members(condition: Term) -> list[Member]:
        parts = flattened(condition, "and")
        for part in parts:
            if part.op == "eq" and part.args[0] == h:
                return [(part.args[1], all_of(other for other in parts if other != part))]
        if condition.op == "exists" and condition.args[0].data == INT:
            return [found for k in range(MAX_MEMBERS) for found in members(open_with(condition.args[0], num(k + 1)))]
        return [found for part in condition.args for found in members(part)] if condition.op == "or" else []

    return [] if predicate.data.scalar else members(open_with(predicate, h))


def is_class(name: Term) -> bool:
    sort = name.sort
    return sort.kind == "function" and sort.parts[1] == BOOL and sort.parts[0] != INT and not name.random


def stock(survey: Survey, sort: Sort) -> list[Term]:
    """New variables for the members of arbitrary classes. Classes share them, so one may lie within another."""
    taken = {name.data[0] for name in survey.statement.variables}
    letter = next((letter for letter in "hgfe" if not any(name.startswith(f"{letter}_1") for name in taken)), "member")
    return [variable(f"{letter}_{k + 1}", sort) for k in range(MAX_MEMBERS)]


def _best(members: list[Member], score: Term, *, least: bool) -> Term:
    chosen = members[0][0]
    for member, present in members[1:]:
        scores = apply(score, member), apply(score, chosen)
        chosen = ite(all_of([present, scores[0] < scores[1] if least else scores[0] > scores[1]]), member, chosen)
    unnamed = [member for member, _ in members if member.op == "lambda"]
    return node("named", chosen, score, *unnamed, data=(CHOSEN, "least" if least else "greatest"))


def choices(survey: Survey) -> Iterator[tuple[Term, Term]]:
    """Definitions of each class and of each hypothesis said to be in one. The first for a variable is the usual one."""
    for name in filter(is_class, survey.statement.variables):
        members = stock(survey, name.sort.parts[0])
        for size in (2, 1, 3):
            yield name, class_of(members[:size])
    named: dict[Term, list[Term]] = defaultdict(list)
    for formula in (*(fact.formula for fact in survey.facts), *_antecedents(survey.statement.claim)):
        if formula.op == "apply" and not formula.loose and (name := bare(formula.args[1])).op == "var":
            predicate = bare(formula.args[0])
            members = list(_within(survey, name, predicate))
            if not name.random and predicate.op == "var":  # a step about two members seldom fails where they are one
                named[predicate].append(name)
                members[:2] = members[:2][:: -1 if named[predicate].index(name) % 2 else 1]
            yield from ((name, member) for member in members)


def _antecedents(claim: Term) -> list[Term]:
    return [fact.formula for fact in facts(claim.args[0])] if claim.op == "implies" else []


def _parametrised(survey: Survey, name: Term, predicate: Term) -> list[Member]:
    """Members of a class such as {x ↦ w·x}: those that fit the sample for an ERM, and others with new parameters."""
    found = membership(apply(predicate, name)) if predicate.op == "lambda" else None
    if found is None:
        return []
    allowed, member = found[1]
    fitted = [w for erm in survey.with_role(roles.ERM) if erm.args[0] == name for w in _fitted(erm)]
    free = [helper(name, letter, member.data) for letter in ("wvu" if name.random else "w")]
    return [(apply(member, w), apply(allowed, w)) for w in fitted or free]


def _fitted(erm: Term) -> list[Term]:
    """Parameters among which the best on the sample often is."""
    variety, (_, size, _, *columns) = erm.args[1].data[2], erm.args[3].args
    if variety == "thresholds":
        first, last = apply(columns[0], num(1)), apply(columns[0], size)
        return [first, last, node("min", first, last) - 1]
    if variety != "linear" or len(columns) != 2:
        return []

    def over_sample(term: Callable[[Term, Term], Term]) -> Term:
        return node("sum", lam(INT, lambda i: term(*(apply(column, i) for column in columns)), "i"), 1, size)

    products = over_sample(lambda x, y: y * x)
    if products.sort.shape:
        return [node("pinv", over_sample(lambda x, _: x @ x.T)) @ products]
    squares = over_sample(lambda x, _: x**2)
    return [ite(squares > 0, products / squares, 0)]


def class_of(members: list[Term]) -> Term:
    return lam(members[0].sort, lambda h: any_of(eq(h, member) for member in members), "h")


def _within(survey: Survey, name: Term, predicate: Term) -> Iterator[Term]:
    if predicate.op == "var" and is_class(predicate):
        members = [(h, TRUE if k == 0 else apply(predicate, h)) for k, h in enumerate(stock(survey, name.sort))]
    else:
        members = listed(predicate) or _parametrised(survey, name, predicate)
    if not members:
        return
    if name.random and len(members) > 1:
        wanted = function_sort(name.sort, REAL)
        scores = [part for part in survey.subterms if part.sort == wanted and part.random and not part.loose]
        scores = [score for score in scores if name not in score.free and score.op != "lambda"] or scores
        # The empirical risk that its own hypotheses apply to it comes first.
        own = {part for given in survey.statement.given if name in given.free for part in given.subterms()}
        for score in sorted(scores, key=lambda score: score not in own):
            yield from (_best(members, score, least=least) for least in (True, False))
    yield from (member for member, _ in members)
