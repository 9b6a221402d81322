"""From tokens to atoms, as TeX would set them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, takewhile

from ..errors import DocumentError, Unreadable
from ..source.tokens import FAULT, PARAGRAPH, Place, Stream, Token, tokenise, written
from . import vocabulary as v
from .atoms import FORMULA, MAX_NESTING, Atom, Atoms
from .lettering import is_spoken, spelling_of, styled, upright

MAX_TOKENS = 50_000
_ROWS = {"align", "aligned", "alignat", "alignedat", "eqnarray", "equation", "gather", "gathered", "multline"}
_ROWS |= {"multlined", "split", "subarray"}
_FENCED = {"pmatrix": "()", "bmatrix": "[]", "vmatrix": "||", "matrix": "", "smallmatrix": "", "array": ""}


def atoms_of(tokens: Sequence[Token]) -> Atoms:
    if len(tokens) > MAX_TOKENS:
        raise Unreadable(f"the formula is longer than {MAX_TOKENS:,} tokens: split it")
    levels = [0, *accumulate((token.text == "{") - (token.text == "}") for token in tokens)]
    if min(levels) < 0 or levels[-1]:
        raise Unreadable(
            "its braces are unbalanced: " + ("a } closes nothing" if min(levels) < 0 else "a { is never closed")
        )
    if max(levels) > MAX_NESTING:
        raise Unreadable(f"the formula is nested more than {MAX_NESTING} deep")
    return _Setter(list(tokens), 0).all()


def atoms_in(tokens: Sequence[Token]) -> Atoms:
    """Or else one bad atom."""
    try:
        return atoms_of(tokens)
    except (Unreadable, DocumentError) as error:
        return (Atom("bad", str(error), tokens[0].place),)


class _Setter:
    def __init__(self, tokens: list[Token], depth: int) -> None:
        if depth > MAX_NESTING:
            raise Unreadable(f"the formula is nested more than {MAX_NESTING} deep")
        self.stream, self.depth = Stream(tokens), depth
        self.atoms: list[Atom] = []

    def all(self) -> Atoms:
        while self.stream.peek():
            self._set(self.stream.waiting.pop())
        return tuple(self.atoms)

    def _inner(self, tokens: list[Token]) -> Atoms:
        return _Setter(tokens, self.depth + 1).all()

    def _argument(self, of: Token) -> Atoms:
        """An unbraced argument is one token, with the arguments of its own."""
        if self.stream.peek() in v.FONTS.keys() | v.UPRIGHT | v.TEXT | v.ACCENTS.keys() | v.FRACTIONS.keys():
            inner = _Setter([], self.depth + 1)
            inner.stream = self.stream
            inner._set(self.stream.waiting.pop())
            return tuple(inner.atoms)
        tokens = self.stream.argument()
        if tokens is None:
            return (Atom("bad", f"{of.text} lacks an argument, or a brace after it is never closed", of.place),)
        return self._inner(tokens)

    def _add(self, kind: str, text: str, place: Place, *parts: Atoms) -> None:
        self.atoms.append(Atom(kind, text, place, parts))

    def _unknown(self, text: str, place: Place, reason: str, *parts: Atoms) -> None:
        self.atoms.append(Atom("unknown", text, place, parts, reason=reason))

    def _set(self, token: Token) -> None:
        text, place = token
        last = self.atoms[-1] if self.atoms and not self.atoms[-1].scripted else Atom("")
        if text.isascii() and text.isalpha():
            self._letters(token)
        elif text in "0123456789" or (text == "." and self.stream.peek() in tuple("0123456789")):
            joined = last.kind == "number" and not (text == "." and "." in last.text)
            self.atoms[len(self.atoms) - joined :] = [Atom("number", last.text * joined + text, place)]
        elif text in ("^", "_", "'"):
            self._script(token)
        elif (last.text, text) in _LIGATURES and last.kind in ("sign", "relation"):
            self.atoms[-1] = Atom("relation", _LIGATURES[last.text, text], place, last.parts)
        elif text == "." and self.stream.take("."):
            self.stream.take(".")
            self._add("sign", "\\dots", place)
        elif text in v.LETTERS:
            self._add("letter", v.LETTERS[text], place)
        elif text in _PLAIN:
            self._add(*_PLAIN[text], place)
        elif text == "{":
            self._group(self.stream.until("}"), place)
        elif text[0] == "\\":
            self._command(token)
        elif text[0] == FAULT or text.isascii():
            said = text[1:] if text[0] == FAULT else "a } closes nothing" if text == "}" else f"{text!r} is not read"
            self.atoms += [Atom("bad", said, place)] * (text != PARAGRAPH)
        elif spelling := spelling_of(text):
            self.stream.push(tokenise(spelling, place))
        else:
            self._unknown(text, place, f"the character {text!r} is not read")

    def _letters(self, token: Token) -> None:
        text, place = token
        called = self.stream.peek() in ("(", "[", "\\left", "\\big", "\\Big")
        if text in v.BARE_WORDS and (called or text != "tr"):
            self._add("word", v.WORDS[text], place)
        elif text in v.BARE_NAMES or is_spoken(text, called=called):
            self._add("name", text, place)
        else:
            self.atoms += [Atom("letter", letter, place) for letter in text]

    def _script(self, token: Token) -> None:
        while self.atoms and self.atoms[-1].kind == "space":
            self.atoms.pop()
        base = self.atoms.pop() if self.atoms else Atom("bad", "a script has nothing to stand on", token.place)
        script = (Atom("sign", "\\prime", token.place),) if token.text == "'" else self._argument(token)
        side = "below" if token.text == "_" else "above"
        earlier: Atoms | None = getattr(base, side)
        if earlier and (side == "below" or earlier[-1].text != "\\prime"):
            base, earlier = Atom("group", "", base.place, ((base,),)), None
        script = (*(earlier or ()), *script)
        if any(atom.kind not in ("space", "gap", "tab", "row") for atom in script):
            base = replace(base, below=script) if side == "below" else replace(base, above=script)
        self.atoms.append(base)

    def _group(self, tokens: list[Token] | None, place: Place) -> None:
        if tokens is None:
            self._add("bad", "a { is never closed", place)
        else:
            self._splice(self._inner(tokens), place)

    def _splice(self, inner: Atoms, place: Place) -> None:
        """Braces print as nothing, so they group only what a script is about to be put on."""
        infix = next((at for at, atom in enumerate(inner) if atom.kind == "infix"), None)
        if infix is not None:
            self._add(inner[infix].text, "", place, inner[:infix], inner[infix + 1 :])
        elif len(inner) > 1 and self.stream.peek() in ("^", "_", "'") and inner[-1].kind not in ("close", "word"):
            self._add("group", "", place, inner)
        elif [atom.text for atom in inner] == [","] and self.atoms and self.atoms[-1].kind == "number":
            self._add("bad", "a comma within a number may be a decimal point or not", place)
        else:
            self.atoms += inner

    def _command(self, token: Token) -> None:
        (text, place), stream = token, self.stream
        if text in v.SIZES:
            self._delimiter(token)
        elif text in v.OTHER_FUNCTIONS:
            self.atoms.append(Atom("name", text[1:], place, applies=True))
        elif text in v.FRACTIONS:
            self._add(v.FRACTIONS[text], "", place, self._argument(token), self._argument(token))
        elif text in v.FONTS or text in v.ACCENTS or text in v.UPRIGHT:
            stream.take("*")
            switch = text in ("\\bf", "\\rm", "\\cal", "\\sf", "\\it")
            rest = self._inner(stream.waiting[::-1]) if switch else self._argument(token)
            del stream.waiting[: len(stream.waiting) * switch]
            set_as = upright(rest, place, text) if text in v.UPRIGHT else styled(text, rest, place)
            self._splice(set_as, place)
        elif text in v.TEXT or text == "\\tag":
            self._text(token)
        elif text in ("\\\\", "\\cr", "\\newline"):
            if stream.waiting and re.match(r"\*?\[-?[\d.]+ ?[a-z]{2}\]", written(stream.waiting[:-12:-1])):
                stream.until("]")
            stream.take("*")
            self._add("row", "", place)
        elif text == "\\sqrt":
            degree = stream.optional()
            self._add("sqrt", "", place, self._argument(token), *([self._inner(degree)] if degree else []))
        elif text in ("\\overset", "\\stackrel", "\\underset"):
            self._stacked(token)
        elif text in ("\\underbrace", "\\overbrace", "\\underbracket"):
            self._braced(token)
        elif text == "\\begin":
            self._environment(token)
        elif text in v.DISCARDED or text in v.REFERENCES:
            stream.take("*")
            stream.argument()
            self.atoms += [Atom("text", "by (reference)", place)] * (text in v.REFERENCES)
        elif text in v.OVERLAYS:
            if stream.take("<"):
                stream.until(">")
        elif text in v.WRAPPERS or text in ("\\textcolor", "\\colorbox", "\\cancelto"):
            if text not in v.WRAPPERS:
                stream.argument()
            self._splice(self._argument(token), place)
        elif text in ("\\norm", "\\abs"):
            stream.take("*")
            bar = "|" if text == "\\abs" else "\\|"
            self.atoms += [Atom("open", bar, place), *self._argument(token), Atom("close", bar, place)]
        elif text in v.COMMON:
            stream.push(tokenise(v.COMMON[text], place))
        elif text == "\\because":
            self._add("text", "since", place)
        elif text == "\\xrightarrow":
            stream.optional()
            self._add("relation", "\\to", place, self._argument(token))
        elif v.kernel_function(text[1:]):
            self.atoms.append(Atom("name", text[1:], place, applies=True))
        elif text not in v.SILENT:
            parts = []
            while stream.peek() == "{":
                parts.append(self._argument(token))
            self._unknown(text, place, f"{text} is not known: define it, or give --preamble", *parts)

    def _delimiter(self, token: Token) -> None:
        side = "open" if token.text.endswith(("left", "l")) else "close" if token.text.endswith(("right", "r")) else ""
        following = self.stream.peek()
        if following in v.BARS and token.text.endswith(("middle", "m")):
            self.stream.waiting[-1] = Token("\\mid", token.place)
        elif side and following in (*v.BARS, "<", ">"):
            self._add(side, v.BARS.get(following) or {"<": "\\langle", ">": "\\rangle"}[following], token.place)
            self.stream.waiting.pop()
        elif self.stream.take(".") and side == "close" and [a.kind for a in self.atoms[-2:]] == ["open", "grid"]:
            self.atoms[-2:] = [replace(self.atoms[-1], kind="cases")]

    def _braced(self, token: Token) -> None:
        inner = self._argument(token)
        while self.stream.take("_") or self.stream.take("^"):
            label = tuple(takewhile(lambda atom: atom.kind != "text" and atom.text != ":", self._argument(token)))
            if inner and label[1:] and label[0].kind == "relation" and ":" not in label[0].text:
                inner = (replace(inner[0], braced=(*inner, *label)), *inner[1:])
        self.atoms += inner

    def _stacked(self, token: Token) -> None:
        note, base = self._argument(token), self._argument(token)
        if len(base) == 1 and base[0].kind in ("relation", "arrow"):
            self.atoms.append(replace(base[0], parts=(note,)))
        elif base and base[-1].kind == "word" and token.text == "\\underset":
            self.atoms += [*base[:-1], replace(base[-1], below=note)]
        elif len(base) == 1 and base[0].kind == "letter":
            self._unknown(token.text, token.place, f"{token.text} on a letter is not read", note, base)
        else:
            self.atoms += base

    def _text(self, token: Token) -> None:
        self.stream.take("*")
        if token.text == "\\parbox":
            self.stream.optional()
            self.stream.argument()
        inside, words, formulas = Stream(self.stream.argument() or []), [], []
        while inside.waiting:
            text = inside.waiting.pop().text
            if text in ("$", "\\(") and (formula := inside.until("$" if text == "$" else "\\)")) is not None:
                formulas.append(self._inner(formula))
                words.append(FORMULA)
            elif text in v.REFERENCES:
                inside.argument()
                words.append("(reference)")
            elif text not in "{}":
                words.append(" " if text[0] == "\\" or text in ("~", FORMULA) else text)
        said = " ".join("".join(words).split())
        if token.text == "\\textbf" and len(said) == 1 and said.isalpha():
            self._add("letter", f"\\mathbf{{{said}}}", token.place)
        elif token.text.endswith(("tag", "intertext")):
            self.atoms += [Atom("note", said, token.place, tuple(formulas))]
            self.atoms += [Atom("row", "", token.place)] * (token.text != "\\tag")
        elif said in v.WORDS or said.replace(" ", "") in v.BINDERS or said in ("T", "d", "e"):
            self.atoms += upright(self._inner(tokenise(said, token.place)), token.place)
        elif said:
            self._add(*(("sign", said) if said in ",.;" else ("text", said)), token.place, *formulas)

    def _environment(self, token: Token) -> None:
        stream, place = self.stream, token.place
        name, tokens, depth = written(stream.argument() or []).rstrip("*"), list[Token](), 0
        if name in ("array", "alignedat", "aligned") and written(stream.waiting[:-4:-1]) in ("[t]", "[b]", "[c]"):
            stream.optional()
        if name in ("array", "alignedat", "subarray", "alignat"):
            stream.argument()
        while stream.waiting and (depth or stream.waiting[-1].text != "\\end"):
            tokens.append(stream.waiting.pop())
            depth += (tokens[-1].text == "\\begin") - (tokens[-1].text == "\\end")
        if not stream.take("\\end") or written(stream.argument() or []).rstrip("*") != name:
            self._add("bad", f"\\begin{{{name}}} is never ended", place)
            return
        inner = self._inner(tokens)
        is_chain = name == "array" and not self.atoms and any(atom.kind == "relation" for atom in inner)
        if name in _ROWS or is_chain:
            self.atoms += inner
        elif name in ("cases", "dcases"):
            self._add("cases", "", place, inner)
        elif name in _FENCED:
            grid, bars = Atom("grid", "", place, (inner,)), _FENCED[name] == "||"
            self.atoms += [Atom("open", "|", place), grid, Atom("close", "|", place)] if bars else [grid]
        else:
            grid = Atom("grid", "", place, (inner,))
            self._unknown(f"\\{name}", place, f"the environment {name} is not read", (grid,))


_LIGATURES = {(":", "="): ":=", ("=", ":"): "=:", ("<", "="): "\\le", (">", "="): "\\ge", ("\\not", "="): "\\ne"}
_LIGATURES |= {("\\not", "\\in"): "\\notin", ("\\perp", "\\perp"): "\\perp", ("=", "="): "="}
_PLAIN = {
    **{text: ("relation", name) for text, name in v.RELATIONS.items()},
    **{text: ("arrow", name) for text, name in v.ARROWS.items()},
    **{text: ("sign", name) for text, name in (v.SIGNS | {"\\not": "\\not"}).items()},
    **{text: ("open", name) for text, name in v.OPENING.items()},
    **{text: ("close", name) for text, name in v.CLOSING.items()},
    **{text: ("bar", name) for text, name in v.BARS.items()},
    **{f"\\{text}": ("word", name) for text, name in v.WORDS.items() if len(text) > 1},
    **dict.fromkeys(v.SPACES, ("space", "")),
    **dict.fromkeys(("\\quad", "\\qquad"), ("gap", "")),
    "&": ("tab", ""),
    "\\over": ("infix", "frac"),
    "\\choose": ("infix", "binom"),
}
