"""The `% symlearn:` comments. Later releases must go on reading all that this file reads."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile
from typing import NamedTuple

from .declarations import facts_of, is_head, saying
from .errors import Unreadable
from .meaning.facts import Fact
from .source.tokens import Token, written
from .syntax.atoms import Atoms
from .syntax.conditions import (
    FOR_ALL,
    FOR_SOME,
    PAIRS,
    SURELY,
    is_condition,
    is_subject,
    may_share_bounds,
    parse_statements,
)
from .syntax.properties import GRADE, properties
from .syntax.tree import NOTHING, Node, free_keys
from .syntax.typesetting import atoms_in, atoms_of

DIRECTIVE = re.compile(r"(?:(off|on|reset)|(skip|forget)\b[ :,]*(.*?))[ .]*", re.IGNORECASE | re.DOTALL)
MAX_TOKENS = 2000
_PHRASES = {*FOR_ALL, *FOR_SOME, *SURELY, "and", "or", "not", "such that", "if", "otherwise"}
_WORD = re.compile(r"[A-Za-z]+|[ .-]|\$.+\$")
_OPENING, _CLOSING = ("(", "[", "{", "\\{", "\\langle"), (")", "]", "}", "\\}", "\\rangle")


class Unread(NamedTuple):
    """A statement that is not taken at its word."""

    message: str
    names: set[str]  # its letters, of which less is now known than the author thinks


def _is_phrase(words: str) -> bool:
    found, rest = properties(words)
    return words in _PHRASES or bool(PAIRS.fullmatch(words)) or bool(found and not rest and not words.endswith("and"))


def _with_constants(tokens: Sequence[Token]) -> list[Token]:
    """With the L of L-smooth as one token between dollar signs. It reaches back to a space or a dollar sign."""
    result: list[Token] = []
    for at, token in enumerate(tokens):
        if token.text == "-" and result and re.match(GRADE, written(tokens[at : at + 5])):
            start, constant = "$" if result[-1].text == "$" else " ", list[Token]()
            del result[len(result) - (start == "$") :]
            while result and result[-1].text != start:
                constant.insert(0, result.pop())
            result.append(Token(f"${written(constant)}$", token.place))
        result.append(token)
    return result


def _with_text(tokens: Sequence[Token]) -> list[Token]:
    """With `\\text` round the words that are known, and without dollar signs."""
    rest, result = [token for token in _with_constants(tokens) if token.text != "$"], list[Token]()
    while rest:
        run = next((at for at, token in enumerate(rest[:24]) if not _WORD.fullmatch(token.text)), 24)
        starts = len(rest[0].text) > 1 or rest[1:2] and rest[1].text == "."
        ends = (end for end in range(min(run, len(rest)), 0, -1) if rest[end - 1].text not in (" ", "a"))
        end = next((end for end in ends if _is_phrase(written(rest[:end]))), 0) if starts else 0
        if end and (not result or result[-1].text != "{"):
            opening, closing = (Token(text, rest[0].place) for text in "{}")
            result += [Token("\\text", opening.place), opening, *rest[:end], closing]
        else:
            result.append(rest[0])
            end = 1
        rest = rest[end:]
    return result


def _split(tokens: Sequence[Token], separator: str) -> list[list[Token]]:
    items: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token.text in _OPENING) - (token.text in _CLOSING)
        if token.text == separator and depth <= 0:
            items.append([])
        else:
            items[-1].append(token)
    return [item for item in items if written(item)]


def _groups(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """The statements. A comma also joins subjects, as in `a, b > 0`, and counts, as in `i = 1, ..., n`."""
    items, group = _split(tokens, ","), list[Token]()
    dotted = [bool(re.fullmatch(r"\\\w?dots\w?|\.\.\.|…", written(item))) for item in items]
    for at, item in enumerate(items):
        group += [Token(",", item[0].place)] * bool(group) + item
        counts = "=" in (token.text for token in group) and (any(dotted[at : at + 2]) or _counts_on(items, dotted, at))
        if "function of" in written(group):  # whose list goes on while it may, and is refused if that is too far
            ends_run = at and dotted[at - 1]
            goes_on = any(map(_is_subject, items[at + 1 : at + 2])) or _is_subject(item) and not ends_run
        else:
            goes_on = counts or _is_subject(item)
        if at == len(items) - 1 or not goes_on:
            yield group
            group = []


def _counts_on(items: list[list[Token]], dotted: list[bool], at: int) -> bool:
    return any(dotted[at + 2 : at + 3]) and written(items[at + 1]).isdigit()


def _is_subject(group: list[Token]) -> bool:
    try:
        return all(map(is_subject, parse_statements(atoms_of(_with_text(group)))))
    except Unreadable:
        return False


def names_in(tokens: Sequence[Token]) -> set[str]:
    """Each letter, also as a sequence."""
    letters = (atom.text for atom in atoms_in(tokens) if atom.kind == "letter")
    return {letter + mark for letter in letters for mark in ("", "_", "^")}


def split_at_goal(tokens: Sequence[Token]) -> tuple[tuple[Token, ...], Atoms | None]:
    """The facts of a comment, and the formula after its word `goal`, if it has that."""
    for at, token in enumerate(tokens[:MAX_TOKENS]):
        if token.text.lower() == "goal" and written(tokens[:at]).rstrip()[-1:] in ("", ",", ";"):
            formula = list(dropwhile(lambda token: token.text in (" ", ":"), tokens[at + 1 :]))
            return tuple(tokens[:at]), atoms_in(_with_text(formula)) if written(formula).strip(".") else ()
    return tuple(tokens), None


def read_comment(tokens: Sequence[Token]) -> Iterator[Fact | Unread]:
    if len(tokens) > MAX_TOKENS:
        raise Unreadable(f"a list of facts is longer than {MAX_TOKENS:,} tokens: split it")
    for listed in _split(tokens, ";"):
        yield from _read_list(listed)


def _read_list(tokens: Sequence[Token]) -> Iterator[Fact | Unread]:
    previous = NOTHING
    for group in _groups(tokens):
        said = saying(written(group).rstrip("."), group[0].place, "comment")
        try:
            statements = _statements(group)
            yield from [fact for statement in statements for fact in _facts(statement, said)]
        except Unreadable as error:
            yield Unread(f"the fact '{said.text}' is not read: {error}", names_in(group[:200]))
            previous = NOTHING
            continue
        if may_share_bounds(previous, statements[0]):
            message = (
                f"'{said.text}' may share its bounds with the fact before: write an interval, or a semicolon between"
            )
            yield Unread(message, {name for part in (previous, *statements) for name in free_keys(part)})
        previous = statements[-1]


def _statements(group: list[Token]) -> tuple[Node, ...]:
    atoms = atoms_of(_with_text(group))
    statements = parse_statements(atoms[:-1] if atoms and atoms[-1].text == "." else atoms)
    if not all(map(is_condition, statements)):
        raise Unreadable("it is no relation, and no property that symlearn knows")
    return statements


def _facts(statement: Node, said: Fact) -> Iterator[Fact]:
    if statement.op == "chain" and statement.text.startswith(":=") and not is_head(statement.args[0]):
        statement = statement._replace(text=statement.text.replace(":=", "="))
    return facts_of(statement, said)
