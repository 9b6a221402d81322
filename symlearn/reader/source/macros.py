"""The author's macros and conditionals, expanded as TeX would."""

from collections.abc import Callable
from dataclasses import dataclass

from ..errors import DocumentError
from .tokens import FAULT, PARAGRAPH, Place, Stream, Token, tokenise, written

MAX_EXPANSION = 200_000  # tokens from one use of a macro
MAX_TOTAL = 20_000_000  # tokens from all the macros and files of a document

_CONDITIONALS = {f"\\if{name}" for name in ["", "x", "num", "dim", "odd", "mmode", "case", "cat", "csname", "pdf"]}
_CONDITIONALS |= {"\\iftrue", "\\iffalse", "\\ifdefined"}


@dataclass(frozen=True)
class Macro:
    body: tuple[str, ...]
    takes: tuple[str, ...] = ()  # for each argument: "m", "[" if optional, "*" for a star, or the token that ends it
    default: tuple[str, ...] = ()  # of an optional argument
    final: bool = False  # a copy of a standard command, which later definitions do not touch
    paired: bool = False  # a pair of delimiters, which may be given a star or a size


class Expander(Stream):
    """A stream in which definitions are obeyed and macros replaced. What a macro makes stands where it was used."""

    def __init__(self, macros: dict[str, Macro] | None = None) -> None:
        super().__init__()
        self.macros = {} if macros is None else macros
        self.primitives = dict(_PRIMITIVES)
        self.titles: dict[str, str] = {}
        self.switches: dict[str, bool] = {}
        self._branches: list[bool] = []  # for each open conditional, whether it was decided
        self._floor = self._made = self._total = 0
        self._runaway: set[Macro] = set()

    def next(self) -> Token | None:
        while self.waiting:
            if len(self.waiting) <= self._floor:
                self._made = 0
            token = self.waiting.pop()
            if token.text[0] != "\\":
                return token
            macro = self.macros.get(token.text) or self._environment(token)
            if macro and macro.final:
                return Token(macro.body[0], token.place)
            if macro:
                self._expand(token, macro)
            elif token.text in self.primitives:
                self.primitives[token.text](self, token)
            elif not self._conditional(token.text):
                return token
        return None

    def expanded(self, tokens: list[Token]) -> list[Token]:
        """Other tokens, with the macros as they stand."""
        inner = Expander(self.macros)
        inner._runaway = self._runaway
        inner.push(tokens)
        result = list(iter(inner.next, None))
        self.spend(inner._total)
        return result

    def insert(self, tokens: list[Token]) -> None:
        """Read a file next. What it holds is not the work of the macro that asked for it."""
        self.spend(len(tokens))
        self.push(tokens)
        self._floor = len(self.waiting)

    def spend(self, tokens: int) -> None:
        self._total += tokens
        if self._total > MAX_TOTAL:
            raise DocumentError(f"macros and files come to more than {MAX_TOTAL:,} tokens: check it in parts")

    def _environment(self, token: Token) -> Macro | None:
        if token.text not in ("\\begin", "\\end") or self.peek() != "{":
            return None
        ahead = [text for text, _ in self.waiting[-2:-8:-1]]
        name = "".join(ahead[: ahead.index("}")]) if "}" in ahead else ""
        macro = self.macros.get(f"{token.text}{{{name}}}")
        if macro:
            self.argument()
        return macro

    def _expand(self, token: Token, macro: Macro) -> None:
        if macro.paired:
            self.take("*")
            self.optional()
        values = [self._value(kind, macro, token.place) for kind in macro.takes]
        if not self._made:
            self._floor, self._first = len(self.waiting), (token, macro)
        made: list[Token] = []
        for text in macro.body:
            value = values[int(text[1]) - 1] if text[0] == "#" and text[1:] else [Token(text, token.place)]
            missing = f"{FAULT}{token.text} lacks an argument, or a brace after it is never closed"
            made += [Token(missing, token.place)] if value is None else value
            if len(made) > MAX_EXPANSION:
                break
        self._made += len(made) + 1
        self.spend(len(made) + 1)
        if self._made > MAX_EXPANSION or macro in self._runaway:
            first, culprit = self._first
            self._runaway.add(culprit)
            del self.waiting[self._floor :]
            said = f"the macro {first.text} recurs, or grows past {MAX_EXPANSION:,} tokens"
            made = [Token(FAULT + said, first.place)]
        self._floor = min(self._floor, len(self.waiting))
        self.push(made)

    def _value(self, kind: str, macro: Macro, place: Place) -> list[Token] | None:
        if kind == "[":
            given = self.optional()
            return [Token(text, place) for text in macro.default] if given is None else given
        if kind == "*":
            self.take("*")
            return []
        return self.argument() if kind == "m" else self.until(kind)

    def _conditional(self, name: str) -> bool:
        """Both branches are kept where the condition is not known."""
        if name in _CONDITIONALS or name in self.switches:
            truth = {"\\iftrue": True, "\\iffalse": False}.get(name, self.switches.get(name))
            if name == "\\ifdefined":
                truth = written(self.argument() or []) in self.macros
            if truth is not False or self._skip_branch() == "\\else":
                self._branches.append(truth is not None)
        elif name in ("\\else", "\\fi"):
            if name == "\\else" and self._branches[-1:] == [True]:
                self._skip_branch()
                name = "\\fi"
            del self._branches[len(self._branches) - (name == "\\fi") :]
        elif name.endswith(("true", "false")):
            switch = "\\if" + name[1:].removesuffix("true").removesuffix("false")
            if switch not in self.switches:
                return False
            self.switches[switch] = name.endswith("true")
        else:
            return False
        return True

    def _skip_branch(self) -> str:
        depth = 0
        while self.waiting:
            text = self.waiting.pop().text
            if depth == 0 and text in ("\\else", "\\fi"):
                return text
            depth += (text in _CONDITIONALS or text in self.switches) - (text == "\\fi")
        return ""

    def name(self) -> str:
        self.take("*")
        return written(self.argument() or [])

    def define(self, name: str, at: Token, takes: tuple[str, ...], default: tuple[str, ...] = ()) -> None:
        body = self.argument()
        if body is None:
            self.push([Token(f"{FAULT}the definition of {name} has a brace that is never closed", at.place)])
        elif at.text != "\\providecommand" or name not in self.macros:
            self.macros[name] = Macro(_template(body, len(takes)), takes, default)


def _template(body: list[Token], count: int) -> tuple[str, ...]:
    """With each parameter as one token, and ## as #."""
    texts: list[str] = []
    pending = False
    for text, _ in body:
        if pending and (text == "#" or text in tuple("123456789"[:count])):
            texts[-1] += text.strip("#")
            pending = False
        else:
            texts.append(text)
            pending = text == "#"
    return tuple(texts)


def _new_command(stream: Expander, token: Token) -> None:
    name, count = stream.name(), written(stream.optional() or [])
    default = stream.optional()
    takes = ["m"] * (int(count) if count in tuple("123456789") else 0)
    if default is not None and takes:
        takes[0] = "["
    environment = token.text.endswith("environment")
    stream.define(f"\\begin{{{name}}}" if environment else name, token, tuple(takes), _template(default or [], 0))
    if environment:
        stream.define(f"\\end{{{name}}}", token, ())


def _document_command(stream: Expander, token: Token) -> None:
    name, kinds = stream.name(), Stream(stream.argument() or [])
    takes: list[str] = []
    default: list[Token] = []
    while kinds.peek():
        letter = kinds.single().text
        takes.append({"o": "[", "O": "[", "s": "*"}.get(letter, "m"))
        default = kinds.argument() or [] if letter == "O" else default
    stream.define(name, token, tuple(takes[:9]), _template(default, 0))


def _def(stream: Expander, token: Token) -> None:
    name, takes = stream.name(), list[str]()
    while stream.peek() not in ("{", "", PARAGRAPH) and len(takes) < 10:
        text = stream.waiting.pop().text
        if text == "#" and stream.waiting:
            stream.waiting.pop()
            takes.append("m")
        elif takes[-1:] == ["m"]:
            takes[-1] = text
        else:
            stream.until("{")
            stream.until("}")
            stream.macros[name] = Macro((f"{FAULT}the parameters of {name} are of a kind that is not read",))
            return
    stream.define(name, token, tuple(takes))


def _let(stream: Expander, _: Token) -> None:
    name = stream.name()
    stream.take("=")
    if stream.peek():
        meaning = stream.single().text
        if meaning in ("\\relax", "\\undefined"):
            stream.macros.pop(name, None)
        else:
            stream.macros[name] = stream.macros.get(meaning) or Macro((meaning,), final=True)


def _operator(stream: Expander, _: Token) -> None:
    name = stream.name()
    stream.macros[name] = Macro(("\\operatorname", "{", *_template(stream.argument() or [], 0), "}"))


def _paired(stream: Expander, _: Token) -> None:
    name, opening, closing = stream.name(), stream.name(), stream.name()
    body = _template(tokenise(f"\\left{opening} #1\\right{closing}"), 1)
    stream.macros[name] = Macro(body, ("m",), paired=True)


def _new_theorem(stream: Expander, token: Token) -> None:
    stream.optional()
    name = stream.name()
    options = written(stream.optional() or [])
    title = options if token.text == "\\declaretheorem" else written(stream.expanded(stream.argument() or []))
    stream.optional()
    stream.titles[name] = title.rpartition("name=")[2]


def _new_if(stream: Expander, _: Token) -> None:
    stream.switches[stream.name()] = False


_PRIMITIVES: dict[str, Callable[[Expander, Token], None]] = {
    **dict.fromkeys(("\\newcommand", "\\renewcommand", "\\providecommand", "\\DeclareRobustCommand"), _new_command),
    **dict.fromkeys(("\\newenvironment", "\\renewenvironment"), _new_command),
    **dict.fromkeys(("\\NewDocumentCommand", "\\RenewDocumentCommand", "\\DeclareDocumentCommand"), _document_command),
    **dict.fromkeys(("\\def", "\\gdef", "\\edef", "\\xdef"), _def),
    "\\let": _let,
    "\\DeclareMathOperator": _operator,
    "\\DeclarePairedDelimiter": _paired,
    "\\newif": _new_if,
    "\\globaldefs": lambda stream, token: None,
    **dict.fromkeys(("\\newtheorem", "\\declaretheorem", "\\newtcbtheorem"), _new_theorem),
}
DEFINERS = tuple(_PRIMITIVES)
