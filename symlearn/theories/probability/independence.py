"""Independence and identical laws."""

from ...kernel.binding import apply, map_body, open_with, substitute
from ...kernel.build import all_of, eq, expect, for_range, forall, integrable, provided
from ...kernel.errors import require
from ...kernel.signature import alike, binder, declare
from ...kernel.terms import BOOL, INT, Term, node
from ...kernel.theorem import Theorem, parts, rule
from .measurability import components, determined_by, reads_only

declare("independent", "any any", BOOL, freezes=True)
declare("mutual", "lambda", binder(BOOL, "any", "int"), freezes=True)  # f(i) are independent, over all integers i
declare("same_law", "any any", alike(BOOL), freezes=True)


@rule
def independent_functions(independence: Theorem, left: Term, right: Term) -> Term:
    """Functions of independent variables are independent, in either order. Warrant: definition of independence."""
    first, second = parts(independence.conclusion, "independent")
    result = node("independent", left, right) & node("independent", right, left)
    return provided(all_of([determined_by(left, first), determined_by(right, second)]), result)


@rule
def disjoint_blocks(independence: Theorem, block: Term, left: Term, right: Term) -> Term:
    """A function of the members of an independent family in a block is independent of a function of the others. The
    block is not random. Warrant: the grouping lemma."""
    (family,) = parts(independence.conclusion, "mutual")
    require(not block.random, "the block of indices is random")
    inside = reads_only(left, family, lambda index: apply(block, index))
    outside = reads_only(right, family, lambda index: ~apply(block, index))
    return provided(all_of([inside, outside]), node("independent", left, right))


@rule
def memberwise_functions(independence: Theorem, other: Term) -> Term:
    """If the Zᵢ are independent, so are the fᵢ(Zᵢ). Warrant: definition of independence."""
    (family,) = parts(independence.conclusion, "mutual")
    own = forall(INT, lambda i: reads_only(open_with(other, i), family, lambda index: eq(index, i)))
    return provided(own, node("mutual", other))


@rule
def factorise(term: Term) -> Term:
    """The mean of a product of independent, integrable variables is the product of their means. The range of the
    product is not random. Warrant: Fubini's theorem."""
    (body,) = parts(term, "expect")
    if body.op == "product":
        function, low, high = body.args
        require(not low.random and not high.random, "the range of the product is random")
        conditions = [node("mutual", function), for_range(low, high, lambda i: integrable(open_with(function, i)))]
        means = node("product", map_body(function, expect), low, high)
    else:
        require(len(parts(body, "mul", "scale", "matmul")) == 2, "write the variable as a product of two factors")
        conditions = [node("independent", *body.args), *map(integrable, body.args)]
        means = body.with_args(*map(expect, body.args))
    return all_of(conditions) >> (integrable(body) & eq(term, means))


@rule
def irrelevant_condition(term: Term) -> Term:
    """E[Y | X] = E Y, for an integrable Y that is independent of X. Warrant: factorisation, and the definition of
    conditional expectation."""
    body, given = parts(term, "cond")
    return (node("independent", body, given) & integrable(body)) >> node("almost_surely", eq(term, expect(body)))


@rule
def same_law(identical: Theorem, template: Term, *names: Term) -> Term:
    """A fixed function of variables with one law has one law, mean and integrability, and the same almost-sure facts.

    The template is that function, with the names for its arguments. No name is the size of a matrix in it.
    Warrant: change of variables.
    """
    require(not template.random and not any(name.random for name in names), "the function itself is random")
    sizes = frozenset().union(*(part.sort.free for part in template.subterms()))
    require(sizes.isdisjoint(names), "a matrix of another size is another variable, so the function is not fixed")
    sides = [components(side) for side in parts(identical.conclusion, "same_law")]
    require(len(sides[0]) == len(sides[1]) == len(set(names)) == len(names), "give one name for each component")
    left, right = (substitute(template, dict(zip(names, side, strict=True))) for side in sides)
    ops = ("almost_surely",) if template.sort.kind == "bool" else ("expect", "integrable")
    laws = [] if template.sort.kind == "bool" else [node("same_law", left, right)]
    return all_of([*(eq(node(op, left), node(op, right)) for op in ops), *laws])


@rule
def same_law_as(first: Theorem, second: Theorem) -> Term:
    """Variables that have the law of a third have the same law. Warrant: equality of measures."""
    (a, third), (b, other) = parts(first.conclusion, "same_law"), parts(second.conclusion, "same_law")
    require(third == other, "the variables are not compared with the same one")
    return node("same_law", a, b) & node("same_law", third, a)
