"""From a suggested edit, which is of the formula as printed, to the least change of its source.

The two relations are compared symbol by symbol, so the author's macros, spaces and alignment stay. What comes out is
only a proposal: a symbol may stand for part of a macro, for one. It is for the caller to read the new text.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from typing import NamedTuple

from ..parsing.source.tokens import tokenise
from ..parsing.syntax.atoms import Atom, Atoms, spell
from ..parsing.syntax.typesetting import atoms_in
from ..parsing.syntax.vocabulary import ACCENTS, FONTS, LETTERS, SIZES, TEXT, UPRIGHT
from ..reader.context.steps import Relation, walk
from .texts import Replacement, Text

_BLANK = ("space", "gap", "tab", "row", "note")
_TOKEN = re.compile(r"\s*(\\[A-Za-z]+|\\.|.[\u0300-\u036f]*)", re.DOTALL)
_COMMAND_BEFORE = re.compile(r"(\\[A-Za-z]+)\s*(\{\s*)?\Z")
_SCRIPT = re.compile(r"\s*(?:\\(?:no)?limits\s*)?([_^'])")
_WITH_ARGUMENT = {*ACCENTS, *FONTS, *TEXT, *UPRIGHT}
_CLOSING = re.compile(r"\s*\}")


class _Lost(Exception):
    """A symbol was not found in the source."""


class _Piece(NamedTuple):
    start: int
    end: int
    text: str = ""


class _Extent(NamedTuple):
    start: int
    base_end: int
    end: int
    parts: list[_Piece]  # its arguments, with any braces
    scripts: dict[str, _Piece]  # by their marks, with them


def rewritings(text: Text, file: str, relation: Relation, result: str) -> Iterator[Text]:
    """Texts in which the relation may well read as `result`, the likeliest first."""
    old, new = (atoms_in(tokenise(written)) for written in (relation.written, result))
    atoms, seen = (*relation.left.atoms, relation.sign, *relation.right.atoms), set[str]()
    for wrappers in (0, 1, 2):
        try:
            pieces = sorted(_Source(text, file, atoms, wrappers).changes(atoms, old, new), key=lambda piece: piece[:2])
        except _Lost:
            continue
        if all(first.end <= second.start for first, second in zip(pieces, pieces[1:], strict=False)):
            spaced = (_spaced(text.as_read, piece) for piece in pieces)
            edited = text.edited(Replacement(text.span(start, end), put) for start, end, put in spaced)
            if edited.content not in seen:
                seen.add(edited.content)
                yield edited


def _spaced(source: str, piece: _Piece) -> _Piece:
    """So that no command runs into a letter."""
    start, end, text = piece
    before, after = source[max(0, start - 40) : start], source[end : end + 1]
    text = " " * bool(re.search(r"\\[A-Za-z]+\Z", before) and (text + after)[:1].isalpha()) + text
    return _Piece(start, end, text + " " * bool(re.search(r"\\[A-Za-z]+\Z", text) and after.isalpha()))


def _shown(atoms: Sequence[Atom]) -> list[Atom]:
    return [atom for atom in atoms if atom.kind not in _BLANK]


def _key(*atoms: Atom) -> str:
    return re.sub(r"[ &]|\\\\", "", spell(atoms))


def _base(atom: Atom) -> Atom:
    return replace(atom, below=None, above=None)


def _compared(old: list[Atom], new: list[Atom]) -> SequenceMatcher[str]:
    return SequenceMatcher(None, [*map(_key, old)], [*map(_key, new)], autojunk=False)


class _Source:
    def __init__(self, text: Text, file: str, atoms: Atoms, wrappers: int) -> None:
        """`wrappers` is the most fonts and accents that are looked for round a macro, which may hold some itself."""
        self._text, self._source, self._file, self._wrappers = text, text.as_read, file, wrappers
        self._atoms = _shown([*walk(atoms)])

    def changes(self, atoms: Atoms, before: Atoms, after: Atoms) -> Iterator[_Piece]:
        """`before` is `atoms` spelled and read again, as `after` was, so those two differ only by the edit."""
        real, old, new = _shown(atoms), _shown(before), _shown(after)
        own = {a + k: real[b + k] for a, b, size in _compared(old, real).get_matching_blocks() for k in range(size)}
        own = dict(enumerate(real)) if len(real) == len(old) else own

        def at(number: int) -> Atom:
            if number not in own:
                raise _Lost
            return own[number]

        for kind, a, b, c, d in _compared(old, new).get_opcodes():
            if kind == "insert":
                follows = a == len(old) or a > 0 and (old[a].kind == "relation" or new[c].kind == "close")
                yield self._inserted(new[c:d], at(a - follows), follows=follows)
            elif kind == "replace" and b - a == d - c:
                for number in range(a, b):
                    yield from self._replaced(at(number), old[number], new[c + number - a])
            elif kind != "equal":
                yield from (self._dropped(at(number)) for number in range(a, b - (d > c)))
                if d > c:
                    extent = self._extent(at(b - 1))
                    yield _Piece(extent.start, extent.end, self._written(new[c:d]))

    def _inserted(self, atoms: list[Atom], beside: Atom, *, follows: bool) -> _Piece:
        extent, text = self._extent(beside), self._written(atoms)
        if follows:
            return _Piece(extent.end, extent.end, text)
        is_loose = atoms[-1].kind not in ("sign", "open") or atoms[-1].text == "\\cdot"
        return _Piece(extent.start, extent.start, text + " " * is_loose)

    def _dropped(self, atom: Atom) -> _Piece:
        start, _, end, *_ = self._extent(atom)
        while self._source[end : end + 1] == " ":
            end += 1
        return _Piece(start, end)

    def _replaced(self, atom: Atom, old: Atom, new: Atom) -> Iterator[_Piece]:
        extent = self._extent(atom)
        is_alike = (old.kind, old.text, len(old.parts)) == (new.kind, new.text, len(new.parts))
        if is_alike and old.parts and [*map(spell, old.parts)] != [*map(spell, new.parts)]:
            if len(atom.parts) != len(old.parts):
                raise _Lost
            places = extent.parts if len(extent.parts) == len(old.parts) else [None] * len(old.parts)
            is_swap = [*map(spell, old.parts)] == [*map(spell, new.parts[::-1])] and None not in places
            for number, (place, *versions) in enumerate(zip(places, atom.parts, old.parts, new.parts, strict=True)):
                if is_swap and place:
                    yield _Piece(place.start, place.end, _braced(extent.parts[-1 - number].text, always=True))
                elif place and place.text[0] != "{" and spell(versions[1]) != spell(versions[2]):
                    yield _Piece(place.start, place.end, f"{{{self._written(versions[2])}}}")
                else:
                    yield from self.changes(*versions)
        elif not is_alike:
            yield _Piece(extent.start, extent.base_end, self._written([_base(new)]))
        scripts = (("_", atom.below, old.below, new.below), ("^", atom.above, old.above, new.above))
        for mark, real, before, after in scripts:
            if _key(*before or ()) == _key(*after or ()):
                continue
            place = extent.scripts.get(mark)
            if real and before and after and (place is None or place.text[1:].lstrip()[:1] == "{"):
                yield from self.changes(real, before, after)
            else:
                start, end, _ = place or _Piece(extent.end, extent.end)
                yield _Piece(start, end, mark + _braced(self._written(after)) if after else "")

    def _written(self, atoms: Sequence[Atom]) -> str:
        """In the author's spelling, where the relation has the same symbol."""
        text = ""
        for atom in _shown(atoms):
            piece = self._as_the_author_has(_base(atom)) or spell([_base(atom)])
            for mark, script in (("_", atom.below), ("^", atom.above)):
                piece += mark + _braced(self._written(script)) if script else ""
            is_apart = atom.text == "\\cdot" or re.search(r"\\[A-Za-z]+\Z", text) and piece[:1].isalnum()
            text += " " * bool(text and is_apart) + piece
        return text

    def _as_the_author_has(self, wanted: Atom) -> str:
        for atom in self._atoms if wanted.kind == "letter" or wanted.text == "\\top" else ():
            is_alone = sum(other.place == atom.place for other in self._atoms) == 1
            if is_alone and atom.place.file == self._file and _key(_base(atom)) == _key(wanted):
                extent = self._extent(atom)
                return self._source[extent.start : extent.base_end]
        return ""

    def _extent(self, atom: Atom) -> _Extent:
        if atom.place.file != self._file or not atom.place.column:
            raise _Lost
        source, start = self._source, self._text.offset(atom.place)
        if re.match("[A-Za-z]{2}", source[start : start + 2]) and atom.kind == "letter":  # a run has one place
            run = [other for other in self._atoms if other.place == atom.place]
            start += next(number for number, other in enumerate(run) if other is atom)
        end, parts, is_command = self._argument(start, is_whole=False).end, list[_Piece](), source[start] == "\\"
        if atom.kind == "number" and not is_command:  # its place is that of its last digit
            start -= len(atom.text) - 1
        elif atom.kind in ("word", "name") and source.startswith(atom.text, start):
            end = start + len(atom.text)
        elif source[start:end] in SIZES:
            end = self._argument(end).end
        elif is_command and source[start + 1].isalpha():
            least = len(atom.parts) if re.fullmatch(r"\\(\w?frac|\w?binom|sqrt)", source[start:end]) else 0
            while len(parts) < least or source[end : end + 1] == "{":
                parts.append(self._argument(end))
                end = parts[-1].end
        start, base_end = self._widened(atom, start, end)
        end, scripts = base_end, dict[str, _Piece]()
        while atom.scripted and (found := _SCRIPT.match(source, end)):
            end = found.end() if found[1] == "'" else self._argument(found.end()).end
            scripts[found[1].replace("'", "^")] = _Piece(found.start(1), end, source[found.start(1) : end])
        return _Extent(start, base_end, end, parts, scripts)

    def _widened(self, atom: Atom, start: int, end: int) -> tuple[int, int]:
        """With the fonts and accents of a letter, or the size of a bracket."""
        is_bracket = atom.kind in ("open", "close", "bar")
        wrappers, token = atom.text.count("{") + (atom.kind == "word"), self._source[start:end]
        is_macro = token[0] == "\\" and token not in LETTERS
        for _ in range(1 if is_bracket else min(self._wrappers, wrappers) if is_macro else wrappers):
            command = _COMMAND_BEFORE.search(self._source, max(0, start - 40), start)
            closing = _CLOSING.match(self._source, end)
            if not command or command[2] and not closing or is_bracket and command[1] not in SIZES:
                break
            start, end = command.start(), closing.end() if command[2] and closing else end
        return start, end

    def _argument(self, offset: int, *, is_whole: bool = True) -> _Piece:
        """A token, or braces with what they hold. A font or an accent `is_whole` with its own argument."""
        depth, start = 0, None
        for token in _TOKEN.finditer(self._source, offset):
            start = token.start(1) if start is None else start
            depth += (token[1] == "{") - (token[1] == "}")
            if depth <= 0 and token[1] in _WITH_ARGUMENT and is_whole:
                end = self._argument(token.end()).end
                return _Piece(start, end, self._source[start:end])
            if depth <= 0:
                return _Piece(start, token.end(), self._source[start : token.end()])
        raise _Lost


def _braced(text: str, *, always: bool = False) -> str:
    is_one = re.fullmatch(r"\{.*\}" if always else r".|\\top", text, re.DOTALL)
    return text if is_one else f"{{{text}}}"
