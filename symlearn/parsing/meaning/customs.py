"""Notation that notes on statistics use without defining it. Each reading is a guess, which a proof names."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from ...kernel.binding import apply, lam
from ...kernel.build import ONE, eq
from ...kernel.terms import INT, Term, node
from ...render.text import text
from ..syntax.tree import Node, free_keys, key, symbol, tree, unbracketed
from .facts import Fact, Knowledge, name_of
from .reading import Reading
from .sorts import is_declared, letter

_BARRED = re.compile(r"\\bar\{(.*)\}(?:_\{?\w\}?)?")
_AVERAGE = re.compile(r"\b(?:mean|average|centroid)")
_OTHER_AVERAGE = re.compile(r"weighted|population|true|running|moving|geometric|harmonic|class|group|cluster")
_WEIGHTS = re.compile(r"densit|\bmass\b|\bp\.?[dm]\.?f\b|probability distribution", re.IGNORECASE)
_SIGNED = re.compile(r"log|derivative|gradient|difference|score|error|\bof (?:\w+ ){1,3}(?:densit|mass)")
_COEFFICIENTS, _NOISES = ("\\beta", "\\theta", "w"), ("\\varepsilon", "\\epsilon")
_LIKELIHOODS = ("L", "\\mathcal{L}")


def _words(r: Reading, name: str) -> str:
    return " ".join(fact.text for fact in r.known.about(name, "described"))


def note_sample_means(r: Reading, claim: Term) -> None:
    """x̄ is the mean of the x_i that the claim sums, unless the text says something else of it."""
    names = {r.origins[name]: name for name in claim.free if name in r.origins}
    for name in sorted(names) if r.guesses.opaque and not r.known.annotated else ():
        barred, words = _BARRED.fullmatch(name), _words(r, name)
        sample = names.get(barred[1] + "_", names.get(barred[1] + "^")) if barred else None
        is_other = words and (not _AVERAGE.search(words) or _OTHER_AVERAGE.search(words))
        if sample is None or is_other or r.known.about(name, "definition", "obscure", "lapsed", "constant"):
            continue
        mean, ranges = names[name], set(_ranges(claim, sample))
        if len(ranges) == 1 and sample.sort.parts == (INT, mean.sort) and sample.random == mean.random:
            ((low, size),) = ranges
            if low == ONE and not size.loose:
                said = eq(mean, node("sum", lam(INT, partial(apply, sample), "i"), low, size) / size)
                r.trace.usual[said] = text(said)


def _ranges(claim: Term, sample: Term) -> Iterator[tuple[Term, ...]]:
    return (part.args[1:] for part in claim.subterms() if part.op == "sum" and sample in part.args[0].free)


def note_weight(r: Reading, name: str, value: Term) -> None:
    """What the words call a density or a mass function is not negative."""
    words = _words(r, name)
    if _WEIGHTS.search(words) and not _SIGNED.search(words) and value.sort.scalar and not value.random:
        r.trace.usual[r.closed(value >= 0)] = f"{name} is not negative"


def likelihoods(known: Knowledge) -> list[Fact]:
    """The definitions of L(θ) as a product."""
    facts = (fact for name in _LIKELIHOODS for fact in known.about(name, "definition"))
    return [fact for fact in facts if fact.parameters and (fact.tree.op, fact.tree.text) == ("binder", "prod")]


def log_likelihood(r: Reading, head: Node, bracket: Node) -> Node | None:
    """ℓ(θ) is log L(θ), unless ℓ has another meaning."""
    if head != symbol("\\ell") or not r.guesses.opaque or head in r.bound or is_declared(r, head.text):
        return None
    words = _words(r, head.text)
    fact = next((fact for fact in likelihoods(r.known) if fact.parameters == bracket.args), None)
    if fact is None or words and ("likelihood" not in words or "negative" in words):
        return None
    r.caveat(f"\\ell is the logarithm of {fact.name}", default=True)
    return tree("function", fact.subject, text="log")


def coefficients_of_model(r: Reading, fact: Fact) -> list[Node]:
    """The β of y = Xβ + ε, where it is bound: the data stay what they are while a fit varies it."""
    noise = unbracketed(fact.tree.args[-1]) if fact.tree.op == "add" else fact.tree
    is_model = noise is not fact.tree and letter(key(noise)) in _NOISES and letter(fact.name) in ("y", "Y")
    if not is_model or fact.origin == "comment" or fact.parameters:
        return []
    inside = {*free_keys(fact.tree)}
    return [slot for slot in r.bound if name_of(slot) in inside and letter(name_of(slot)) in _COEFFICIENTS]
