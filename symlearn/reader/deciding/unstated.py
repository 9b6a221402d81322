"""What writers on learning theory leave unsaid. Each of these is named in the verdict of a step that rests on it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial, reduce

from ...kernel.binding import apply, bind, fresh, lam, map_body, transform
from ...kernel.build import ONE, all_of, forall, in_order, provided
from ...kernel.terms import INT, OPERATORS, REAL, Term, function_sort, node
from ...parsing.meaning.facts import SIGNS, Knowledge, variable_name
from ...parsing.meaning.reading import Guesses
from ...parsing.meaning.sorts import head_of, letter, stem
from ...render.text import text
from ...theories import laws

_CALLS = ("apply", "gradient", "derivative")
_OTHER_LAWS = re.compile(r"(?<!sub)(?<!sub-)gaussian|normal|noise|bernoulli|errors?\b|\[0, ?1\]", re.IGNORECASE)
_SIGN_LETTERS = ("\\sigma", "\\epsilon", "\\varepsilon", "\\xi")


def random_signs(claim: Term, known: Knowledge, guesses: Guesses) -> Iterator[tuple[Term, str]]:
    """In a text on Rademacher complexity, the σᵢ of a mean over σ are independent signs, if they have no law."""
    random = [name for name in in_order(claim.free) if name.random]
    averaged = {variable_name(name): name for name in map(letter, guesses.averaged) if name in _SIGN_LETTERS}
    for name in random if SIGNS in known.conventions else ():
        written = averaged.get(name.data[0], "")
        if written and name.sort == function_sort(INT, REAL) and not _has_another_law(written, known):
            said = f"the {text(name)}ᵢ are independent random signs"
            yield from ((part, said) for part in _are_signs(name, claim))
            if others := [other for other in random if other != name]:
                apart = node("independent", name, node("tuple", *others) if others[1:] else others[0])
                yield apart, f"{text(name)} is independent of {', '.join(map(text, others))}"


def _has_another_law(name: str, known: Knowledge) -> bool:
    said = (fact for spelling in (name, name + "_") for fact in known.about(spelling))
    return any(fact.kind == "obscure" or _OTHER_LAWS.search(fact.text) for fact in said if fact.kind != "lapsed")


def _are_signs(sequence: Term, claim: Term) -> Iterator[Term]:
    yield node("mutual", lam(INT, partial(apply, sequence), "i"))
    yield forall(INT, lambda i: laws.has_law(apply(sequence, i), laws.Named("rademacher", ())), "i")
    if any(part.op in ("sup", "inf") for part in claim.subterms()):  # under which they may all be negated
        yield forall(INT, lambda i: node("same_law", apply(sequence, i), apply(sequence, ONE)), "i")


def dummies(fact: Term, claim: Term) -> list[Term]:
    """The letters that stand for any argument in a fact such as |ℓ(z, h)| ≤ 1, where the claim has ℓ(zᵢ, h) for each h.

    The claim does not have such a letter itself, but a namesake: one that is bound, primed, or has an index.
    """
    parts = list(fact.subterms())
    if any(OPERATORS[part.op].freezes for part in parts):
        return []
    calls = (part for part in parts[::-1] if part.op in _CALLS and part.args[1].op == "var")  # first arguments first
    arguments = {call.args[1]: None for call in calls if any(f.sort.parts for f in call.args[0].free & claim.free)}
    namesakes = {(_letter(part.hint), part.data) for part in claim.subterms() if part.op == "lambda"}
    namesakes |= {
        (_letter(head_of(part).data[0]), part.sort)
        for part in claim.subterms()
        if head_of(part).op == "var"
        and (part.op == "apply" and part.args[1].sort == INT or "'" in head_of(part).data[0])
    }
    points = (name for name in arguments if name.sort != INT and not name.sort.parts and name not in claim.free)
    found = [name for name in points if (name.data[0], name.sort) in namesakes]
    while fact.op == "forall":
        fact = fact.args[0].args[0]
    is_solved = fact.op == "eq" and not all(set(found) <= side.free for side in fact.args)  # as f(x) = 0 is, for x
    return [] if is_solved or fact.op in ("ne", "not") else found


def _letter(name: str) -> str:
    return variable_name(stem(name).rstrip("'"))


def for_all(names: list[Term], guards: list[Term], fact: Term) -> Term:
    """The fact at all values of these letters that meet the guards."""
    if fact.op == "forall" and fact.args[0].data == INT:  # the provers must know which f_t it is to find its points
        return node("forall", map_body(fact.args[0], partial(for_all, names, guards)))
    values = {name: fresh(name.sort) for name in names}
    body = transform(provided(all_of(guards), fact), lambda part, *_: values.get(part))
    return reduce(lambda inner, name: node("forall", bind(values[name], inner, name.data[0])), names[::-1], body)
