"""What a subscript on E or P means: the letters that are averaged while the others are held fixed, or another law."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ...kernel.binding import substitute, transform
from ...kernel.build import in_order
from ...kernel.terms import INT, Term, node
from ...render.layout.names import TAG, tagged
from ...render.text import text
from ..errors import Unreadable
from ..syntax.progressions import DOTS
from ..syntax.tree import Node, free_keys, key, separators, symbol, tree
from ..syntax.writing import written
from .facts import index_letters
from .randomness import randomised, sounds_random
from .reading import Reading, Revised
from .sorts import free_variable, head_of, is_capital, letter, stem, uninterpreted

# Alone under E, these name a law or its parameter unless they are known to be random.
_PARAMETERS = {
    *"pqPQnmtkwfh",
    *(f"\\{name}" for name in ["theta", "vartheta", "phi", "mu", "nu", "pi", "beta", "lambda", "rho"]),
}
_SAMPLES = ("S", "D")


def _family(name: str) -> str:
    """The same for σ_i and a bold σ."""
    return re.sub(r"\\mathbf\{([^{}]*)\}", r"\1", stem(name))


def _now(terms: list[Term]) -> list[Term]:
    """The random variables that no inner mean has averaged."""
    parts = [part for term in terms for part in term.subterms(lambda part: part.random and part.op != "cond")]
    given = [name for part in parts if part.op == "cond" for name in _now([part.args[1]])]
    return in_order({*given, *(part for part in parts if part.op == "var" and part.random)})


def _replaced(term: Term, values: dict[Term, Term]) -> Term:
    """With values for random variables, except inside the means that it holds."""

    def visit(part: Term, level: int, frozen: bool) -> Term | None:
        if not part.random or part in values:
            return values.get(part, part)
        return (
            substitute(part, {name: values[name] for name in _now([part]) if name in values})
            if part.op == "cond"
            else None
        )

    return transform(term, visit)


def _note_law(r: Reading, name: str, law: str) -> bool:
    """Whether this is the first law that the letter is given. A mean with no law is taken to have that one."""
    laws = r.laws.setdefault(name, {})
    laws[law] = None
    first = next(filter(None, laws), "")
    if "" in laws and first and law in ("", first):
        r.caveat(f"{name} has the law {first} under each mean", default=True)
    return law in ("", first)


def _is_defined_as_fixed(r: Reading, name: str) -> bool:
    """Whether the text defines it by letters none of which looks random, so that a mean over it is of another."""
    fact = r.known.latest(name, "definition")
    if fact is None or fact.origin == "comment" or fact.parameters or fact.tree.op == "bracket":
        return False
    newest = r.known.about(name, "random", "definition")[0]
    if newest.kind == "random" and "\\sim" in newest.text and not fact.certain:
        return True  # it has been given a law since
    return not r.known.about(name, "random") and not any(
        r.known.about(other, "random") or other in r.guesses.random or is_capital(other) or sounds_random(r, other)
        for other in r.known.reached(fact.tree)
    )


def note_plain_mean(r: Reading, values: list[Term]) -> None:
    for name in _now(values):
        _note_law(r, _family(r.origins.get(name, "")), "")


class Subscript:
    def __init__(self, r: Reading, moment: Node, label: str) -> None:
        self.r, self.label, self.given = r, label, tuple[Node, ...]()
        self.body, self.whole = moment.args
        self.laws: dict[str, Node | None] = {}  # by the family of each letter that is averaged
        self.inside = r.known.reached(moment.args[0])
        for part in self.whole.args if self.whole.op == "list" else ():
            self._read(part)
        self.is_sample = any(letter(name) in _SAMPLES for name in self.laws)

    def _read(self, part: Node) -> None:
        law = None
        if part.op == "chain" and part.text in ("\\sim", "iid", "\\in"):
            part, law = part.args
        if part.op == "bracket" and "|" in part.text:
            count = separators(part).index("|") + 1
            part, self.given = tree("list", *part.args[:count]), part.args[count:]
        for name in part.args if part.op in ("bracket", "list", "product") else (part,):
            if key(name) and (law or self._is_averaged(name)):
                if name.op in ("lower", "upper") and DOTS not in self.whole.walk():
                    self._note_other_members(name)
                parts = (fact.tree for fact in self.r.known.about(key(name), "definition") if fact.tree.op == "bracket")
                members = {other for part in parts for other in free_keys(part) - index_letters(part)}
                self.laws |= dict.fromkeys(map(_family, (key(name), *members)), law)

    def _note_other_members(self, name: Node) -> None:
        """x_i may stand for all the x_j of a sum. Beside a member that is singled out, it stands only for itself."""
        r, named = self.r, set(self.whole.walk())
        others = {part for part in self.body.walk() if key(part) == key(name)} - named
        is_listed = DOTS in self.body.walk() and name.args[1].text == "i"
        if not is_listed and any(index_letters(other) <= free_keys(self.body) for other in others):
            raise Unreadable(f"the mean over {self.label} alone, of all its sequence, is not read")
        is_hidden = any(key(name) in free_keys(f.tree) for at in self.inside for f in r.known.about(at, "definition"))
        if others and name.args[1].text != "i" or is_hidden and not index_letters(name):
            r.caveat(f"the mean over {self.label} is over the whole sequence", default=True)

    def _is_averaged(self, name: Node) -> bool:
        r, family = self.r, _family(key(name))
        is_random = any(r.known.about(family + mark, "random") for mark in ("", "_", "^"))
        if name in r.bound and not r.bound[name].random or family.startswith(("\\mathbb", "\\mathrm")):
            return False
        if letter(family) in _SAMPLES and not is_random:
            return family in map(_family, self.inside) or family in r.guesses.averaged
        return is_random or "\\hat" in family or letter(family) not in _PARAMETERS

    @contextmanager
    def averaging(self) -> Iterator[None]:
        """Read what the mean is taken of, in which the letters named are random and not otherwise bound."""
        r, names = self.r, {name for name in self.inside if _family(name) in self.laws}
        if redrawn := {name for name in names - r.guesses.redrawn if _is_defined_as_fixed(r, name)}:
            r.guesses.redrawn |= redrawn
            raise Revised
        new = {name for name in names - r.guesses.random if not r.known.about(name, "random")}
        noted = r.guesses.averaged if r.unfolding else r.guesses.averaged_here
        unaveraged = set(map(stem, names)) - noted
        noted |= unaveraged
        r.guesses.random |= new
        r.guesses.averaged |= unaveraged
        if (new or unaveraged) and (r.origins or r.trace.names):
            raise Revised
        outer = r.bound
        r.bound = {slot: value for slot, value in outer.items() if key(slot) not in names or value.random}
        for name in names:  # a letter that is given a law is not the one that was defined
            definition = r.known.latest(name, "definition")
            if (
                definition
                and definition.subject == symbol(name)
                and definition.tree.op != "bracket"
                and self.laws[_family(name)]
            ):
                r.bound[symbol(name)] = free_variable(r, name)
        try:
            yield
        finally:
            r.bound = outer

    def mean(self, values: list[Term], known: list[Term], combine: Callable[[list[Term], list[Term]], Term]) -> Term:
        r = self.r
        has_named = any(self._family_of(name) in self.laws for name in _now(values))
        if self.is_sample or not has_named:
            randomised(r, *values)
        copies = self._under_their_laws(_now([*values, *known]))
        values, known = ([_replaced(term, copies) for term in terms] for terms in (values, known))
        averaged = {*_now(known), *map(head_of, copies.values())}
        held = [name for name in _now(values) if name not in averaged and self._is_held(name, has_named)]
        if self.laws and not has_named and _now(values) and not self.is_sample:
            r.caveat(f"the mean over {self.label} is over what is random in it", default=True)
            copies = self._under_another_label([name for name in _now(values) if name not in (*held, *_now(known))])
            values = [_replaced(term, copies) for term in values]
        return combine(values, list(dict.fromkeys([*known, *self._holding(held, _now(values))])))

    def _under_another_label(self, names: list[Term]) -> dict[Term, Term]:
        """E_A and E_B may name two laws, if neither names a letter of what is averaged."""
        r, moving = self.r, self._parameters(self.whole)
        others = [name for name in names if r.first_label.setdefault(name, self.label) != self.label or moving]
        return {name: self._copy(name, self.label, moving) for name in others}

    def _holding(self, held: list[Term], inside: list[Term]) -> list[Term]:
        """All the means with this subscript are conditioned on the same letters, so that they add up."""
        r = self.r
        everywhere = r.guesses.held.setdefault(self.label, {})
        alike = {name.data[0]: name for name in held}
        if any(
            everywhere.get(label) != name and everywhere.get(label) not in r.origins for label, name in alike.items()
        ):
            everywhere |= alike
            raise Revised
        fixed = in_order({*everywhere.values(), *held})
        if fixed:
            said = ", ".join(map(text, fixed))
            r.caveat(f"the mean over {self.label} holds {said} fixed", default=True)
            if moving := [name for name in inside if self._family_of(name) in self.laws]:
                apart = node("independent", *(v[0] if len(v) == 1 else node("tuple", *v) for v in (moving, fixed)))
                r.trace.usual[apart] = f"{self.label} is independent of {said}"
        return fixed

    def _family_of(self, name: Term) -> str:
        return _family(self.r.origins.get(name, ""))

    def _is_held(self, name: Term, has_named: bool) -> bool:
        family = self._family_of(name)
        if not self.laws or self.given or family in self.laws:
            return False
        if self.is_sample:  # which is made of sequences, and makes the estimates
            return name.sort.parts[:1] != (INT,) and "hat" not in family and name not in self.r.hidden
        return has_named or family in map(_family, self.r.guesses.averaged)

    def _under_their_laws(self, names: list[Term]) -> dict[Term, Term]:
        """Under another law a letter is another random variable."""
        r, copies = self.r, {}
        if not self.laws or any(self.laws.values()):
            r.caveat(f"nothing is known of the law in {self.label}")
        for name in names:
            family = self._family_of(name)
            law = self.laws.get(family) if self.laws else self.whole
            if law is None:
                continue
            shown, moving = written(law) if self.laws else self.label, self._parameters(law)
            if self.laws and not moving and _note_law(r, family, shown):
                self._note_alike(name, shown)
                continue
            copies[name] = self._copy(name, shown, moving)
        return copies

    def _copy(self, name: Term, law: str, moving: list[Term]) -> Term:
        r = self.r
        shown = r.origins.get(name, name.data[0]).partition(TAG)[0].rstrip("_^")
        label = tagged(f"{{{shown}}}^{{{law}}}", f"{name.data[0]} {law}", len(moving))
        copy = uninterpreted(r, label, moving, name.sort, random=True)
        r.origins[head_of(copy)] = r.origins.get(name, "")
        return copy

    def _note_alike(self, name: Term, law: str) -> None:
        """Two letters that are each given the same law have it."""
        first = self.r.first_with_law.setdefault(law, name)
        is_alone = len(self.laws) == 1 and name.sort.kind != "function"
        if not is_alone and first == name:
            del self.r.first_with_law[law]
        elif is_alone and first != name and first.sort == name.sort:
            self.r.trace.usual[node("same_law", name, first)] = f"{text(name)} and {text(first)} have the law {law}"

    def _parameters(self, law: Node) -> list[Term]:
        """The letters in a law that are bound, varied or random."""
        r = self.r
        names = dict.fromkeys(part for part in law.walk() if key(part) and _family(key(part)) not in self.laws)
        is_random = [name for name in names if key(name) in r.guesses.random or r.known.about(key(name), "random")]
        moving = [name for name in names if not r.is_itself(name) or name in r.usage.varied]
        return [r.term(name) for name in dict.fromkeys([*moving, *is_random * bool(self.laws)])]
