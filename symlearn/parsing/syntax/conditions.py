"""Relations, and the words and signs that join them."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import pairwise

from ..errors import Unreadable
from ..source.tokens import tokenise
from .atoms import Atom, Atoms
from .expressions import Expressions
from .progressions import DOTS, apart, run_in
from .properties import properties
from .tree import NOTHING, Node, chain, counting, free_keys, key, symbol, tree
from .typesetting import atoms_in

FOR_ALL = ("\\forall", "for all", "for every", "for each", "for any", "for")
FOR_SOME = ("\\exists", "for some")
SURELY = ("almost surely", "a.s.", "a.s")
CONDITIONS = ("chain", "is", "and", "or", "not", "implies", "iff", "surely")
_SIGNS = ("positive", "nonnegative", "negative", "nonzero")
_BOUNDS = ("<", "\\le", ">", "\\ge", "\\ne", "\\succ", "\\succeq")
PAIRS = re.compile(
    r"(?:is |are )?(?:(?P<independent>independent)|(?P<uncorrelated>uncorrelated)) (?:of|from|with)"
    r"|(?:is )?(?:an? )?(?:(?P<copy>independent copy)|(?P<determined>function)) of"
)


class Parser(Expressions):
    def statements(self) -> Node:
        """A list in which `a, b > 0` says something of both."""
        found: list[Node] = []
        subjects: list[Node] = []
        after_comma = False
        while True:
            item = self.condition()
            if is_condition(item):
                said = _distributed(subjects, item)
                if found and after_comma and may_share_bounds(found[-1], said[0]):
                    said = _bounded_alike(found.pop(), said)
                found += said
                subjects = []
            else:
                subjects.append(item)
            after_comma = self.sees(",")
            if not self.take(",", ";"):
                return tree("list", *found, *subjects)

    def ranges(self) -> Node:
        """What stands under a sum, or after "for all"."""
        listed = self.statements()
        node = listed.args[0] if len(listed.args) == 1 else listed
        return tree("such", node, tree("and", *self.statements().args)) if self.take(":", "such that") else node

    def condition(self) -> Node:
        """Or else an expression."""
        if self.sees(*FOR_ALL[:-1], *FOR_SOME) and (said_first := self.attempt(self._quantifier_first)):
            return said_first
        node = self._implication()
        while self.sees(*FOR_ALL, *FOR_SOME, *SURELY):
            word = self.pop().text
            if word in SURELY:
                node = tree("surely", node)
                continue
            ranges = [self._range()]
            while self.take("and"):
                ranges.append(self._range())
            for among in reversed(ranges):
                node = _quantified(word, node, among)
        return node

    def _quantifier_first(self) -> Node:
        word, among = self.pop().text, self._range()
        if not self.take(",", ":"):
            self.refuse()
        return _quantified(word, self.nested(self.condition), among)

    def _range(self) -> Node:
        start, names = self.at, self.attempt(self.expressions)
        if names and len(names.args) > 1 and all(map(key, names.args)) and self.take("\\in"):
            among = self.expression()
            return tree("list", *(chain(name, "\\in", among) for name in names.args))
        self.at = start
        node = self._comparison()
        return tree("such", node, self._joined("or", "\\vee")) if self.take("such that") else node

    def _implication(self) -> Node:
        node = self._joined("or", "\\vee")
        if self.peek().kind != "arrow":
            return node
        arrow = self.pop().text
        return linked(arrow, node, self.nested(self._implication))

    def _joined(self, word: str, sign: str) -> Node:
        parts: list[Node] = []
        while not parts or self.take(word, sign):
            parts.append(self._joined("and", "\\wedge") if word == "or" else self._said())
        if len(parts) > 1 and word == "and" and not is_condition(parts[0]) and is_condition(parts[-1]):
            parts = _distributed(parts[:-1], parts[-1])
        return parts[0] if len(parts) == 1 else tree(word, *parts)

    def _said(self) -> Node:
        if self.take("not", "\\neg"):
            return tree("not", self.nested(self._said))
        node = self._comparison()
        words = self.peek().text if self.peek().kind == "text" and not is_condition(node) else ""
        if pair := PAIRS.fullmatch(words):
            self.at += 1
            others = [self.expression()]
            while pair["determined"] and self.take(",", "and"):
                others.append(self.expression())
            return tree("is", node, *others, text=pair.lastgroup or "")
        if words in ("exists", "is differentiable in"):
            self.at += 1
            return tree("is", node, *[self.expression()] if words != "exists" else [], text=words.split()[:2][-1])
        found, rest = properties(words.replace("is not ", "is "))
        if not found or rest:
            return node
        self.at += 1
        said = [statement for name in found for statement in attributed([node], name)]
        whole = said[0] if len(said) == 1 else tree("and", *said)
        return tree("not", whole) if words.startswith("is not ") else whole

    def _comparison(self) -> Node:
        sides, signs = [self.expression()], []
        while self.peek().kind == "relation":
            if self.peek().scripted:
                raise Unreadable(f"a script on {self.peek().text} is not read")
            atom = self.pop()
            signs.append(relation_of(atom))
            sides.append(self._target() if atom.text == "\\to" else self.expression())
        if signs == ["\\mapsto"] and key(sides[0]):
            return tree("binder", sides[1], sides[0], Node("nothing"), text="map")
        if signs == ["\\in"] and sides[1].op == "subdifferential":
            return tree("is", sides[0], *sides[1].args, text="subgradient")
        if signs == ["="] and self.sees(",") and (among := self.attempt(lambda: self._counting(sides[1]))):
            return chain(sides[0], "\\in", among)
        return tree("chain", *sides, text=" ".join(signs)) if signs else sides[0]

    def _target(self) -> Node:
        """Of a limit, where 0^+ has a side."""
        above = self.peek().above or ()
        if [atom.text for atom in above] in (["+"], ["-"]) and self.peek().kind in ("number", "letter"):
            atom = self.pop()
            return tree("side", Node("number" if atom.kind == "number" else "symbol", atom.text), text=above[0].text)
        return self.expression()

    def _counting(self, first: Node) -> Node:
        """The rest of `i = 1, \\dots, n`."""
        items = [first]
        while len(items) < 4 and items[-1].op != "dots" and self.take(","):
            items.append(Node("dots") if self.take("\\dots") else self.expression())
        if items[-1].op != "dots":
            self.refuse()
        start = self.at
        self.take(",")
        last = self.attempt(self.expression)
        if last is None or self.peek().kind == "relation":
            self.at, last = start, None
        return tree("bracket", *items, *filter(None, [last]), text="\\{,\\}")


def relation_of(sign: Atom) -> str:
    return "iid" if sign.text == "\\sim" and "iid" in sign.mark.replace(".", "") else sign.text


def is_condition(node: Node) -> bool:
    return node.op in CONDITIONS or node.op == "binder" and node.text in ("forall", "exists")


def is_subject(node: Node) -> bool:
    """Whether it may stand in a list such as `a, b_1, ..., b_n > 0`."""
    return bool(key(node.args[0] if node.op in ("call", "power") else node)) or node.op in ("dots", "bracket")


def linked(arrow: str, left: Node, right: Node) -> Node:
    return tree("implies", right, left) if arrow == "\\impliedby" else tree(arrow[1:], left, right)


def _quantified(word: str, claim: Node, among: Node) -> Node:
    return tree("binder", claim, among, Node("nothing"), text="exists" if word in FOR_SOME else "forall")


def families(subjects: list[Node]) -> list[Node]:
    """`X_1, \\dots, X_n` stands for `X_i`."""
    subjects = apart(subjects)
    if DOTS not in subjects:
        return subjects
    return list(dict.fromkeys(_general(subject) for subject in subjects if subject.op != "dots"))


def _general(node: Node) -> Node:
    if node.op in ("lower", "upper") and len(node.args) == 2:
        return node._replace(args=(node.args[0], symbol("i")))
    return node._replace(args=tuple(map(_general, node.args))) if node.op in ("bracket", "prime") else node


def _distributed(subjects: list[Node], said: Node) -> list[Node]:
    if not subjects:
        return [said]
    if said.op == "and" and all(part.op == "is" for part in said.args):
        return [found for part in said.args for found in _distributed(subjects, part)]
    listed, subjects = subjects, apart([*subjects, *said.args[:1]])
    if said.op == "is":
        return [ranged(subjects, part) for part in attributed(families(subjects), said.text, *said.args[1:])]
    if said.op != "chain" or said.text == "=" or not all(map(is_subject, apart(listed))):
        return [*listed, said]
    return [ranged(subjects, said._replace(args=(name, *said.args[1:]))) for name in families(subjects)]


def ranged(subjects: list[Node], said: Node) -> Node:
    """A bound on the family of `x_1, \\dots, x_n`, for those members only. A type or a law stays on all of them."""
    is_bound = said.text in _SIGNS if said.op == "is" else said.op == "chain" and said.text.split()[0] in _BOUNDS
    items = apart(subjects)
    while is_bound and DOTS in items and (run := run_in(items)):
        if _general(items[run.start]) == said.args[0] and "i" not in free_keys(tree("list", run.low, run.high)):
            return _quantified("for all", said, chain(symbol("i"), "\\in", counting(run.low, run.high)))
        items = items[run.end :]
    return said


def may_share_bounds(first: Node, second: Node) -> bool:
    """Whether they are the halves of `0 < a, b < 1`."""
    if not all(half.op == "chain" and half.text in ("<", "\\le") for half in (first, second)):
        return False
    (low, one), (other, _) = first.args, second.args
    return not free_keys(low) and bool(key(one) and key(other)) and one not in second.args


def _bounded_alike(first: Node, others: list[Node]) -> list[Node]:
    (low, name), high = first.args, others[0].args[1]
    names = [name, *(other.args[0] for other in others)]
    return [tree("chain", low, name, high, text=f"{first.text} {others[0].text}") for name in names]


def attributed(subjects: list[Node], name: str, *others: Node) -> list[Node]:
    """Independence is said of all the subjects together, anything else of each."""
    if name in ("independent", "uncorrelated", "identical", "iid", "disjoint") and not others:
        return [tree("is", *subjects, text=name)]
    name, _, constant = name.partition(" ")
    if constant:
        others = statements_in(atoms_in(tokenise(constant))) or (NOTHING,)
    name = "smooth" if name == "lipschitz_gradient" else name
    return [tree("is", subject, *others, text=name) for subject in subjects]


def parse_condition(atoms: Atoms) -> Node:
    """Or an expression."""
    return Parser(atoms).whole(Parser.condition)


def parse_expression(atoms: Atoms) -> Node:
    return Parser(atoms).whole(Parser.expression)


def parse_statements(atoms: Atoms) -> tuple[Node, ...]:
    """Conditions, then any expressions of which nothing is said. `f: A \\to B` is one."""
    if _maps_sets(atoms):
        atoms = tuple(replace(atom, text="\\to") if atom.text == "\\mapsto" else atom for atom in atoms)
    parser = Parser(atoms)
    if any(atom.text == "\\to" for atom in atoms) and (signature := parser.attempt(lambda: _signature(parser))):
        return signature.args
    return parser.whole(Parser.statements).args


def _maps_sets(atoms: Atoms) -> bool:
    """Whether ↦ is written for the arrow of a signature."""
    return any(one.text == ":" and re.match(r"\\math(bb|cal)|\\?[A-Z]", other.text) for one, other in pairwise(atoms))


def _signature(parser: Parser) -> Node:
    names = parser.expressions()
    if not parser.take(":"):
        parser.refuse()
    mapping = parser.whole(Parser.condition)
    return tree("list", *(chain(name, ":", mapping) for name in names.args))


def statements_in(atoms: Atoms) -> tuple[Node, ...]:
    """None, if they cannot be parsed."""
    try:
        return parse_statements(atoms)
    except Unreadable:
        return ()
