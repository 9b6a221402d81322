"""What the moves leave between two sides: a square, a bound under a sum or a mean, or just a reason."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from operator import le

from ...kernel.binding import open_with
from ...kernel.build import ONE, ZERO, between, eq, times, total
from ...kernel.polynomials import normal_form
from ...kernel.terms import Term, node, num
from ...provers.algebra import atoms, lowest_terms, monomials
from ...provers.algebra import product as product_of
from ...provers.derived_rules import attempt
from ...records import Wording
from . import ideas, rewriting, wording
from .grounds import MainLine
from .ideas import Kind
from .instances import in_detail, is_evident
from .links import DEFINITION, EXPANDING, Link
from .rewriting import canonical, tidied
from .squares import as_squares, is_square
from .workings import Setting, Workings


def closing(
    w: Workings, setting: Setting, claim: Term, line: MainLine, done: Sequence[Link]
) -> tuple[list[Link], bool] | None:
    """The lines for what the moves have left, and whether they say more than a reason."""
    a, b = claim.args
    is_whole = all(link.relation == "eq" for link in done)  # so that it is the step, in other terms
    if not is_whole and claim.op == "le" and setting.context.holds(eq(a, b)):
        claim = eq(a, b)
    if any(link.ground for link in done) and (found := w.searched(setting, claim)):
        line = found[1]
    elif not (is_whole and w.holds(setting, claim, [link.claim for link in done])):
        return None
    if claim.op == "le" and (more := attempt(_with_squares, w, setting, a, b, line)):
        return more, True
    reason = w.renamed(wording.reason(line, claim))
    instances = in_detail(w, line, claim)
    told = wording.joined([_pointwise(w, setting, claim, line), instances], "; ")
    if told and not instances:
        rest = replace(line, grounds=[ground for ground in line.grounds if ground.kind is not Kind.LIFTING])
        inner = wording.reason(rest, claim)
        told = wording.joined([told, () if inner == wording.ALGEBRA else inner], "; ")
    x, y = (rewriting.unfolded(side, ()) if told[:1] == ("taking means in ",) else side for side in (a, b))
    links = [Link(a, "eq", x, DEFINITION), Link(x, claim.op, y, told or reason), Link(y, "eq", b, DEFINITION)]
    return [link for k, link in enumerate(links) if k == 1 or link.low != link.high], bool(told)


def _with_squares(w: Workings, setting: Setting, a: Term, b: Term, line: MainLine) -> list[Link] | None:
    """a ≤ a + squares = b."""
    has_squares = any(ground.idea is ideas.SQUARES or ground.kind is Kind.LIFTING for ground in line.grounds)
    has_more = any(ground.kind <= Kind.HYPOTHESIS and not ground.aside for ground in line.grounds)
    if has_more or not (has_squares or wording.rests_on_squares(line)):
        return None
    normal = setting.context.normal
    for squares in _squares(w, setting, a, b, line):
        top, bottom = lowest_terms(normal(b - a) / normal(squares))
        surplus = tidied(times([top if bottom == ONE else top / bottom, squares]))
        if not set(atoms(top / bottom)).isdisjoint(x for x in atoms(normal(squares)) if x.args):
            continue
        surplus = w.lettering.restored(surplus)
        written = {canonical(part) for part in _parts(a, b) if is_square(part)}
        if all(canonical(part) in written for part in _parts(squares) if is_square(part)):
            return None
        more = tidied(a + surplus)
        links = [Link(a, "le", more, (ideas.SQUARES.words,)), Link(more, "eq", b, EXPANDING)]
        if w.lettering.is_fit(more) and all(w.holds(setting, link.claim) for link in links):
            return links
    return None


def _squares(w: Workings, setting: Setting, a: Term, b: Term, line: MainLine) -> Iterator[Term]:
    def is_nonnegative(term: Term) -> bool:
        return bool(setting.context.holds(term >= 0))

    for ground in line.grounds:
        whole = ground.subject if ground.idea is ideas.SQUARES or ground.kind is Kind.LIFTING else ZERO
        if ground.idea is ideas.SQUARES and not w.lettering.general(whole):
            yield node("norm", whole) ** 2
        elif ground.kind is Kind.LIFTING and whole.op in rewriting.TOTALS and not w.lettering.general(whole):
            body, _, again = rewriting.inside(whole)
            if (found := as_squares(body, is_nonnegative)) is not None:
                yield again(found)
    if (found := as_squares(setting.context.normal(b - a), is_nonnegative)) is not None:
        yield found


def _pointwise(w: Workings, setting: Setting, claim: Term, line: MainLine) -> Wording:
    """The bound under a sum or a mean, if it holds wherever the step's hypotheses do."""
    lifted = [ground for ground in line.grounds if ground.idea in (ideas.TERMWISE, ideas.MONOTONE_MEAN)]
    if not lifted or claim.op == "eq" or any(ground.result and ground.result.title for ground in line.grounds):
        return ()

    def checked(whole: Term, bound: Callable[..., Term], *others: Term) -> Term | None:
        """The bound between the bodies of these totals."""
        bodies, inner = [x.args[0] for x in (whole, *others)], setting.afresh()
        if whole.op in ("sum", "product"):
            i = w.lettering.letter(node("bound", data=(0, bodies[0].data)), bodies[0].hint)
            bodies, inner = (
                [open_with(f, i) for f in bodies],
                inner.supposing(between(whole.args[1], i, whole.args[2])),
            )
        shown = w.lettering.shown(bound(*bodies))
        return shown if shown is not None and w.searched(inner, shown) else None

    pair, outcome = rewriting.differing_bodies(*claim.args), attempt(rewriting.at_one_outcome, claim)
    found = [checked(pair[0], le, pair[1]) if pair else None]
    if found[0] is None and outcome is not None and w.searched(setting.afresh(), outcome):
        found = [outcome]
    is_direct = not any(ground.kind is Kind.RESULT and ground.idea for ground in line.grounds)
    if (
        found[0] is None
        and is_direct
        and len(wholes := dict.fromkeys(ground.subject for ground in lifted)) <= wording.MAX_NAMED
    ):
        found = [attempt(checked, whole, _balanced) for whole in wholes if not w.lettering.general(whole)]
    bounds = [(bound,) for bound in found if bound is not None and not is_evident(bound)]
    words = "taking means in " if lifted[0].idea is ideas.MONOTONE_MEAN else "term by term, "
    return (words, *wording.listed(bounds)) if bounds else ()


def _parts(*terms: Term) -> list[Term]:
    """The parts of the terms, those under binders with one variable for each sort."""
    found = list(terms)
    for part in found:
        if part.op == "lambda":
            found.append(open_with(part, node("var", data=("#", part.data, False))))
        else:
            found += part.args[: 1 if part.op == "named" else None]
    return found


def _balanced(body: Term) -> Term:
    """0 ≤ body, with its negative terms on the left."""
    parts = [(c, product_of(powers)) for c, powers in monomials(body)]
    low, high = (normal_form(total(num(abs(c)) * part for c, part in parts if sign * c > 0)) for sign in (-1, 1))
    return low <= high
