"""The facts that a statement makes, wherever it stands."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from .meaning.facts import Fact, index_letters, name_of
from .meaning.laws import named_law
from .meaning.sets import INTEGERS, NATURALS, REALS
from .meaning.sorts import is_capital, letter
from .meaning.usage import usage_of
from .source.tokens import Place
from .syntax.tree import NOTHING, Node, called, chain, free_keys, key, number, symbol, tree

DEFINING = (":=", "=:")
_TYPES = {"real": REALS, "integer": INTEGERS, "natural": NATURALS, "complex": symbol("\\mathbb{C}")}
KINDS = ("random", "constant", "function", "event", "vector", "matrix", "class")
_OF_RANDOM = ("iid", "independent", "identical", "uncorrelated", "copies", "copy")
_FUNCTIONS = ("f", "g", "h", "\\ell", "\\phi", "\\psi")  # of which Ω is the domain, and no sample space
_NORMAL = ("\\mathcal{N}", "N", "\\mathrm{Normal}")
_SIGNS = ("\\mathrm{Rademacher}", "\\mathrm{Rad}")
_BOTH_SIGNS = tree("bracket", tree("minus", number(1)), number(1), text="\\{,\\}")
_BERNOULLI = ("\\mathrm{Bernoulli}", "\\mathrm{Bern}", "\\mathrm{Ber}")


def saying(text: str, place: Place, origin: str, *, certain: bool = True) -> Fact:
    """What the facts of one statement have in common."""
    return Fact("", NOTHING, text=text, place=place, origin=origin, certain=certain)


def is_head(node: Node) -> bool:
    """Whether a definition may have this as its left side."""
    if node.op == "power":  # a variance
        return node.args[1] == number(2) and any(name in key(node.args[0]) for name in ("sigma", "s", "S"))
    if node.op != "call":
        return bool(key(node)) and node.op != "prime" and not key(node).startswith("\\mathbb")
    arguments = node.args[1].args
    is_moment = key(node.args[0]) in ("E", "P", "\\mathbf{P}", "\\mathbf{E}")
    named = all(key(part) or part.op == "call" for part in arguments) and len(set(arguments)) == len(arguments)
    return node.args[1].op == "bracket" and is_head(node.args[0]) and named and not is_moment


def members(subject: Node) -> list[Node]:
    """A pair has two."""
    return [name for part in subject.args for name in members(part)] if subject.op == "bracket" else [subject]


def is_declaration(statement: Node) -> bool:
    """Whether it gives a letter a set, a law, a signature or a plain bound."""
    if statement.op == "is":
        return all(name_of(name) for subject in statement.args for name in members(subject))
    if statement.op != "chain":
        return False
    signs, subject = statement.text.split(), statement.args[0]
    if signs[0] in ("\\in", "\\sim", "iid", ":", "\\subseteq", "\\notin"):
        return all(name_of(name) for name in members(subject))
    if "\\to" in signs:
        return False
    named = [side for side in statement.args if free_keys(side)]
    return (
        "=" not in signs
        and 0 < len(named) <= max(1, len(signs)) + 1
        and all(map(name_of, named))
        and all(side.op != "call" and (side.op != "power" or len(named) == 1) for side in named)
    )


def facts_of(statement: Node, said: Fact) -> Iterator[Fact]:
    """`said` gives the text, the place and the origin."""
    if statement.op in ("and", "list", "surely"):
        for part in statement.args:
            yield from facts_of(part, said)
    elif statement.op == "is":
        yield from _of_property(statement, said)
    elif statement.op == "chain":
        yield from _of_chain(statement, said)
    else:
        yield replace(said, kind="condition", tree=statement)


def _of_property(statement: Node, said: Fact) -> Iterator[Fact]:
    name, subject = statement.text, statement.args[0]
    if name in _OF_RANDOM:
        letters = (part for whole in statement.args for part in members(whole) if key(part))
        yield from (replace(said, kind="random", subject=part) for part in letters)
    if name == "signs" or name == "rademacher" and said.origin != "comment":
        yield from (fact for part in members(subject) for fact in _of_law(part, "\\sim", symbol(_SIGNS[0]), said))
        return
    if name in ("determined", "sub_gaussian") and key(subject):
        yield replace(said, kind="random", subject=subject)
    if name in ("copies", "copy"):
        for copy, model in zip(members(subject), members(statement.args[1]), strict=False):
            yield replace(said, kind="type", subject=copy, tree=tree("like", model))
    if name in KINDS or name in _TYPES:
        for part in (part.args[0] if part.op == "call" else part for part in members(subject)):
            if key(part):
                kind = name if name in KINDS else "type"
                yield replace(said, kind=kind, subject=part, tree=_TYPES.get(name) or (*statement.args[1:], NOTHING)[0])
    else:
        yield replace(said, kind="condition", tree=statement)


def _of_chain(statement: Node, said: Fact) -> Iterator[Fact]:
    signs, (subject, other, *_) = statement.text.split(), statement.args
    if signs[0] == "=:" or signs == ["="] and subject.op == "number" and key(other):
        subject, other = other, subject
    if signs[0] in DEFINING and is_head(subject):
        yield replace(said, kind="definition", subject=subject, tree=other)
    elif signs == [":"] and other.args[:1] == (symbol("\\Omega"),) and letter(key(subject)) not in _FUNCTIONS:
        yield replace(said, kind="random", subject=subject)
    elif signs == ["\\subseteq"] and key(subject) and name_of(other).startswith("\\mathbb") and other.op != "call":
        yield replace(said, kind="class", subject=subject, tree=other)
    elif signs == [":"] and key(subject):
        yield replace(said, kind="function", subject=subject, tree=other)
    elif signs[0] == "\\in" and all(map(key, members(subject))):
        sets = [part for part in other.args if part.op != "times"] if other.op == "product" else [other]
        if len(sets) == len(members(subject)):
            for name, among in zip(members(subject), sets, strict=True):
                yield replace(said, kind="type", subject=name, tree=among)
        else:
            yield replace(said, kind="condition", tree=chain(subject, "\\in", other))
    elif signs[0] in ("\\sim", "iid"):
        yield from _of_law(subject, signs[0], other, said)
    elif signs == ["\\perp"] and said.origin != "comment" and not any(map(is_capital, free_keys(statement))):
        inner = tree("bracket", subject, other, text="\\langle,\\rangle")
        yield replace(said, kind="condition", tree=chain(inner, "=", number(0)), certain=False)
    elif signs == ["\\perp"]:
        yield from _of_property(tree("is", subject, other, text="independent"), said)
    else:
        yield replace(said, kind="condition", tree=statement)


def _of_law(subject: Node, sign: str, law: Node, said: Fact) -> Iterator[Fact]:
    """Only a comment can make a step false by a law: a text may leave out that its variables are independent."""
    named = named_law(law) if key(subject) and "\\mathbf" not in key(subject) else None
    named = named if named and not named.caveat else None
    is_read = named is not None and said.origin == "comment"
    is_sign = any(key(part) in _SIGNS or part == _BOTH_SIGNS for part in law.walk())
    for name in filter(key, members(subject)):
        yield replace(said, kind="random", subject=name)
        if not is_sign and not is_read and (law.op != "symbol" or "\\mathcal" not in law.text):  # which is any law
            yield replace(said, kind="obscure", subject=name, tree=law)
    if sign == "iid" and index_letters(subject):
        yield replace(said, kind="condition", tree=tree("is", subject, text="iid"))
    if named is not None and (is_read or named.name not in ("bernoulli", "rademacher")):  # which their means fix
        certain = said.certain and (is_read or not named.is_usual_rate)
        yield replace(said, kind="condition", tree=chain(subject, "\\sim", law), certain=certain)
    family, given = (key(law.args[0]), called(law).args) if law.op == "call" and key(subject) else ("", ())
    mean, variance = (tree("moment", tree("bracket", subject, text="[]"), text=f"{m} -") for m in ("E", "Var"))
    known = []
    is_vector = "\\mathbf" in key(subject) or usage_of(law).transposed
    if family in _NORMAL and len(given) == 2 and not (is_vector or is_read):
        is_square = given[1].op == "power" and given[1].args[1] == number(2) or given[1] == number(1)
        known = [chain(mean, "=", given[0]), *[chain(variance, "=", given[1])] * is_square]
    elif is_sign and key(subject):
        known = [chain(mean, "=", number(0)), chain(subject, "\\in", _BOTH_SIGNS)]
    elif family in _BERNOULLI and len(given) == 1:
        known = [
            chain(mean, "=", given[0]),
            chain(subject, "\\in", tree("bracket", *map(number, (0, 1)), text="\\{,\\}")),
        ]
    yield from (replace(said, kind="condition", tree=condition) for condition in known)


def obscured(names: set[str], said: Fact, kind: str = "obscure") -> Iterator[Fact]:
    return (replace(said, kind=kind, subject=symbol(name)) for name in sorted(names))
