"""What writers on learning theory leave unsaid. Each of these is named in the verdict of a step that rests on it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial, reduce

from ...kernel.binding import apply, bind, fresh, lam, map_body, transform
from ...kernel.build import all_of, forall, in_order, provided
from ...kernel.terms import INT, OPERATORS, REAL, Term, function_sort, node
from ...parsing.meaning.facts import SIGNS, Knowledge, variable_name
from ...parsing.meaning.reading import Guesses
from ...parsing.meaning.sorts import head_of, letter, stem
from ...render.text import text
from ...theories import laws

_CALLS = ("apply", "gradient", "derivative")
_SIGN_LETTERS = ("\\sigma", "\\epsilon", "\\varepsilon", "\\xi")


def random_signs(claim: Term, known: Knowledge, guesses: Guesses) -> Iterator[tuple[Term, str]]:
    """In a text on Rademacher complexity, the σᵢ of a mean over σ are independent signs, if they have no law."""
    sequences = (name for name in in_order(claim.free) if name.random and name.sort == function_sort(INT, REAL))
    for name in sequences if SIGNS in known.conventions else ():
        written = next((other for other in _SIGN_LETTERS if variable_name(other) == name.data[0]), "")
        said = [
            fact for mark in ("", "_") for fact in known.about(written + mark, "obscure", "described", "definition")
        ]
        is_averaged = any(letter(other) == written for other in guesses.averaged)
        if is_averaged and all(fact.kind == "described" and "Rademacher" in fact.text for fact in said):
            yield from ((part, f"the {text(name)}ᵢ are independent random signs") for part in _are_signs(name))


def _are_signs(sequence: Term) -> Iterator[Term]:
    yield node("mutual", lam(INT, partial(apply, sequence), "i"))
    yield forall(INT, lambda i: laws.has_law(apply(sequence, i), laws.Named("rademacher", ())), "i")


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
