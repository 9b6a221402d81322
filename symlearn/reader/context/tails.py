"""The deviation t in a tail P(|X − μ| ≥ t), which authors seldom say is positive."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ...parsing.meaning.facts import Fact, Knowledge
from ...parsing.meaning.sorts import is_capital, letter
from ...parsing.syntax.tree import Node, chain, free_keys, key, number, spelled, unbracketed

_POINTS = ("x", "y", "z")  # at which a distribution function is taken


def positive_deviations(whole: Node, known: Knowledge, said: Fact, tails: dict[Node, frozenset[str]]) -> Iterator[Fact]:
    """For each such letter that has no bound or set. Nothing that rests on one is `proved`.

    `tails` keeps the other letters of each one's tails. A later formula that has it and one of those is about it too.
    """
    letters, own = free_keys(whole), [*_deviations(whole)]
    tails |= {name: tails.get(name, frozenset()) | letters - {name.text} for name in own}
    related = [name for name, others in tails.items() if name.text in letters and others & letters]
    for name in dict.fromkeys([*own, *related]) if not known.annotated else ():
        is_bounded = any(name in fact.tree.args for fact in known.about(name.text, "condition"))
        if not (is_bounded or known.about(name.text, "type", "random")):
            shown = f"{spelled(name.text)} > 0, as a deviation"
            yield replace(said, kind="condition", tree=chain(name, ">", number(0)), text=shown, certain=False)


def _deviations(whole: Node) -> Iterator[Node]:
    for part in whole.walk():
        is_chance = part.op == "moment" and part.text.startswith("P ") or part.op == "call" and key(part.args[0]) == "P"
        for event in part.args[part.op == "call"].args[:1] if is_chance else ():
            if event.op == "chain" and event.text in ("\\ge", ">", "\\le", "<"):
                value, name = map(unbracketed, event.args)
                is_difference = value.op == "add" and value.args[-1].op == "minus" and event.text in ("\\ge", ">")
                is_letter = name.op == "symbol" and not is_capital(name.text) and letter(name.text) not in _POINTS
                yield from [name] * (is_letter and (value.op == "bars" or is_difference))
