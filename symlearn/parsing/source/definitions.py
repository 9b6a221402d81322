"""The commands that define macros, environments and theorems."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from .arguments import OPTION, STAR, Macro, Parameter, Texts, specified, template
from .environments import DISPLAYS, LEVELS, NOTE, STATEMENTS, STRUCK, is_scope, kind_of, statement_in, theorem_kind
from .standard import commands
from .tokens import BEGIN, END, END_OF_FILE, FAULT, PARAGRAPH, Token, is_command, written

if TYPE_CHECKING:
    from .macros import Expander

# However a style prints these, they still mark the structure.
_STRUCTURE = LEVELS.keys() - {"\\part"} | commands("footnote caption label")
_STRUCTURE_IF_INTERNAL = commands(
    "part paragraph subparagraph item par begin end [ ] ( ) \\ input include maketitle thanks ref eqref cref Cref"
    " autoref cite citep citet tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge"
)
_LAYOUTS = DISPLAYS | {"document", "itemize", "enumerate", "description", "figure", "table"}
_ASIDES = dict.fromkeys(commands("todo TODO Todo ToDo fixme FIXME sidenote marginnote margin aside"), NOTE)
_ASIDES |= dict.fromkeys(commands("sout xout strike deleted"), STRUCK)


def _marked(kind: str, title: Texts = ()) -> Texts:
    return (BEGIN + kind, "{", *title, "}")


def _body(stream: Expander, name: str, at: Token) -> list[Token]:
    while stream.take(PARAGRAPH):
        pass
    body = stream.argument()
    if body is None:
        stream.push([fault := Token(f"{FAULT}the definition of {name} has a brace that is never closed", at.place)])
        return [fault]
    return body


def _unread(name: str, why: str = "has parameters of a kind that is not read") -> Macro:
    return Macro((f"{FAULT}{name} {why}",))


def _is_internal(body: Texts) -> bool:
    return any(is_command(text) and "@" in text for text in body)


def _define(stream: Expander, name: str, macro: Macro, at: Token) -> None:
    is_provided = at.text.lower().startswith("\\provide") and stream.is_defined(name)
    if is_provided or name in _STRUCTURE or (name in _STRUCTURE_IF_INTERNAL and _is_internal(macro.body)):
        stream.next_global = False
        return
    if name in _ASIDES and macro.parameters and macro.body:
        macro = replace(macro, body=(*_marked(_ASIDES[name]), *macro.body, END + _ASIDES[name]))
    stream.define(name, macro, everywhere=at.text in ("\\gdef", "\\xdef"))


def _latex_parameters(stream: Expander, at: Token) -> tuple[Parameter, ...]:
    count, default = written(stream.optional() or []), stream.optional()
    parameters = [Parameter()] * (int(count) if count in tuple("123456789") else 0)
    if at.text.endswith("x"):  # xargs, as in [1=a, 3=b]
        for at_text, value in _settings(template(default or [], 0)):
            if at_text in tuple("123456789"[: len(parameters)]):
                parameters[int(at_text) - 1] = Parameter("[", default=value)
    elif default is not None and parameters:
        parameters[0] = Parameter("[", default=template(default, 0))
    return tuple(parameters)


def _settings(texts: Texts) -> list[tuple[str, Texts]]:
    settings: list[list[str]] = [[]]
    depth = 0
    for text in texts:
        depth += (text == "{") - (text == "}")
        if text == "," and not depth:
            settings.append([])
        elif text != " " or settings[-1]:
            settings[-1].append(text)
    return [(setting[0], tuple(setting[2:])) for setting in settings if setting]


def _new_command(stream: Expander, at: Token) -> None:
    name, parameters = stream.name(), _latex_parameters(stream, at)
    protected = "robust" in at.text.lower() or any(parameter.kind == "[" for parameter in parameters)
    _define(
        stream, name, Macro(template(_body(stream, name, at), len(parameters)), parameters, protected=protected), at
    )


def _document_command(stream: Expander, at: Token) -> None:
    name, parameters = stream.name(), specified(stream.argument() or [])
    body = template(_body(stream, name, at))
    protected = "Expandable" not in at.text
    _define(stream, name, _unread(name) if parameters is None else Macro(body, parameters, protected=protected), at)


def _def(stream: Expander, at: Token) -> None:
    name = written(stream.argument() or [])
    parts: list[list[str]] = [[]]  # what comes before the first parameter, and after each
    previous = name
    while stream.waiting and stream.waiting[-1].text not in ("{", "}", PARAGRAPH, END_OF_FILE):
        text = stream.waiting.pop().text
        if text == "#" and stream.ahead().isdigit():
            stream.waiting.pop()
            parts.append([])
        elif text != " " or not (previous and is_command(previous)):
            parts[-1].append(text)
        previous = text
    parameters = [Parameter("=", tuple(parts[0]), numbered=False)] * bool(parts[0])
    parameters += [Parameter("l" if marks == ["#"] else "u" if marks else "m", tuple(marks)) for marks in parts[1:]]
    body = _body(stream, name, at)
    if at.text.endswith(("edef", "xdef")):
        body = stream.expanded_only(body)
    _define(stream, name, Macro(template(body, len(parts) - 1), tuple(parameters)), at)


def _let(stream: Expander, at: Token) -> None:
    name = written(stream.argument() or [])
    stream.take("=")
    if stream.peek() not in ("", END_OF_FILE):
        meaning = stream.single().text if at.text == "\\let" else stream.name() or "\\relax"
        meaning = {"{": "\\bgroup", "}": "\\egroup"}.get(meaning, meaning)
        _define(stream, name, stream.macros.get(meaning) or Macro((meaning,), final=True), at)


def _append(stream: Expander, at: Token) -> None:
    name = stream.name()
    more, macro = template(_body(stream, name, at)), stream.macros.get(name)
    if macro and not macro.final:
        stream.spend(len(macro.body))
        body = more + macro.body if "pre" in at.text else macro.body + more
        stream.define(name, replace(macro, body=body), everywhere=at.text.startswith("\\g"))


def _operator(stream: Expander, at: Token) -> None:
    name = stream.name()
    stream.define(name, Macro(("\\operatorname", "{", *template(_body(stream, name, at), 0), "}")))


def _paired(stream: Expander, at: Token) -> None:
    name = stream.name()
    parameters = _latex_parameters(stream, Token("\\newcommand", at.place)) if "X" in at.text else (Parameter(),)

    def part(is_given: bool, otherwise: Texts = ()) -> Texts:
        return template(_body(stream, name, at), len(parameters)) if is_given else otherwise

    framed = at.text.endswith("PP")
    before, opening, closing, after = part(framed), part(True) or (".",), part(True) or (".",), part(framed)
    inside = tuple("\\middle" if text == "\\delimsize" else text for text in part("X" in at.text, ("#1",)))
    body = ("\\begingroup", *before, "\\left", *opening, *inside, "\\right", *closing, *after, "\\endgroup")
    size = (STAR._replace(numbered=False), OPTION._replace(numbered=False))
    stream.define(name, Macro(body, size + parameters, protected=True))


def _environment(stream: Expander, name: str, parameters: tuple[Parameter, ...], begin: Texts, end: Texts) -> None:
    """One that prints as a theorem or an aside says so, unless it begins a theorem itself."""
    if name.rstrip("*") in _LAYOUTS:
        return
    if "\\comment" in begin or "\\verbatim" in begin:
        _hide(stream, name)
        return
    source = "".join(begin)
    printed = next(filter(None, map(statement_in, re.findall(r"(?<![\\\w])[A-Z]\w+", " ".join(begin)))), "")
    kind = kind_of(name, printed)
    inner = (stream.kinds.get(other) or kind_of(other) for other in re.findall(r"\\begin ?\{([^{}]*)\}", source))
    is_hidden = any(p.kind == "b" for p in parameters) and f"#{len(parameters)}" not in begin + end
    if is_scope(kind) and not is_hidden and not any(other in STATEMENTS for other in inner):
        title = ("#1",) if parameters and parameters[0].kind == "[" else ()
        begin, end = ((), ()) if _is_internal(begin) else (begin, end)  # which only lay it out
        begin, end = (*_marked(kind, title), *begin), (*end, END + kind)
    stream.define(f"\\{name}", Macro(begin, parameters, ending=(f"\\end{name}", end) if parameters else None))
    stream.define(f"\\end{name}", Macro(end))


def _hide(stream: Expander, name: str) -> None:
    stream.define(f"\\{name}", Macro((), (Parameter("b", (name,)),)))
    stream.define(f"\\end{name}", Macro(()))


def _new_environment(stream: Expander, at: Token) -> None:
    name = stream.name()
    parameters = specified(stream.argument() or [], name) if "Document" in at.text else _latex_parameters(stream, at)
    count = len(parameters or ())
    begin = template(_body(stream, name, at), count)
    if at.text.endswith("Environ"):
        begin = tuple(f"#{count + 1}" if text == "\\BODY" else text for text in begin)
        parameters, end = (*(parameters or ()), Parameter("b", (name,))), template(stream.optional() or [], count)
    else:
        end = template(_body(stream, name, at), count)
    if parameters is None:
        parameters, begin, end = (), _unread(f"the environment {name}").body, ()
    if not (at.text.startswith("\\Provide") and stream.is_defined(f"\\{name}")):
        _environment(stream, name, parameters, begin, end)


def _exclude(stream: Expander, _: Token) -> None:
    _hide(stream, stream.name())


def _include(stream: Expander, _: Token) -> None:
    _environment(stream, stream.name(), (), (), ())


def _new_listing(stream: Expander, at: Token) -> None:
    stream.optional()
    _hide(stream, stream.name())
    _latex_parameters(stream, at)
    for _ in range(1 if "tcb" in at.text else 2):
        stream.argument()


def _new_theorem(stream: Expander, at: Token) -> None:
    stream.take("*")
    options = written(stream.optional() or [])
    names = stream.name()
    options += "," + written(stream.optional() or [])
    stream.counters.pop(options[1:], None)  # which the theorem steps
    if at.text == "\\declaretheorem":
        named = re.search(r"\b(?:name|title|heading) ?=([^,]*)", options)
        title = named[1] if named else ""
    else:
        title = stream.text()
        stream.optional()
    for name in map(str.strip, names.split(",")):
        stream.kinds[name] = theorem_kind(name, title or name)
        stream.macros.pop(f"\\end{name}", None)


def _new_boxed_theorem(stream: Expander, _: Token) -> None:
    """tcolorbox's, which is begun with a title and a label."""
    stream.optional()
    name, title, _style, prefix = stream.name(), stream.text(), stream.argument(), stream.name()
    kind, option = theorem_kind(name, title), OPTION._replace(numbered=False)
    for star, label in (("", ("\\label", "{", f"{prefix}:", "#2", "}")), ("*", ())):
        parameters = (option, *[Parameter()] * (1 + bool(label)))
        stream.define(f"\\{name}{star}", Macro((*_marked(kind, ("#1",)), *label), parameters))
        stream.define(f"\\end{name}{star}", Macro((END + kind,)))


def _new_box(stream: Expander, at: Token) -> None:
    stream.optional()
    name, parameters = stream.name(), _latex_parameters(stream, Token("\\newcommand", at.place))
    title = re.search(r"\btitle ?=([^,]*)", stream.name())
    kind = kind_of(name, title[1] if title else "")
    stream.define(f"\\{name}", Macro(_marked(kind, ("#1",) * bool(parameters)), parameters))
    stream.define(f"\\end{name}", Macro((END + kind,)))


def _expl3(stream: Expander, _: Token) -> None:
    """LaTeX's programming language is not read, so what it defines is a fault where it is used."""
    while stream.waiting and stream.waiting[-1].text not in ("\\ExplSyntaxOff", END_OF_FILE):
        if _DEFINERS.get(stream.waiting.pop().text) in (_document_command, _new_command):
            name = stream.name()
            stream.define(name, _unread(name, "is defined in expl3, which is not read"))


def _each(names: str, primitive: Callable[[Expander, Token], None]) -> dict[str, Callable[[Expander, Token], None]]:
    return dict.fromkeys(sorted(commands(names)), primitive)


_XPARSE = "New{0} Renew{0} Provide{0} Declare{0}"
_DEFINERS = {
    **_each("newcommand renewcommand providecommand DeclareRobustCommand newcommandx renewcommandx", _new_command),
    **_each("newrobustcmd renewrobustcmd providerobustcmd", _new_command),
    **_each(_XPARSE.format("DocumentCommand"), _document_command),
    **_each(_XPARSE.format("ExpandableDocumentCommand"), _document_command),
    **_each("newenvironment renewenvironment NewEnviron RenewEnviron", _new_environment),
    **_each(_XPARSE.format("DocumentEnvironment"), _new_environment),
    **_each("def gdef edef xdef protected@edef", _def),
    **_each("let NewCommandCopy RenewCommandCopy DeclareCommandCopy LetLtxMacro", _let),
    **_each("DeclareMathOperator", _operator),
    **_each("DeclarePairedDelimiter DeclarePairedDelimiterX DeclarePairedDelimiterXPP", _paired),
    **_each("newtheorem declaretheorem spnewtheorem newmdtheoremenv newshadetheorem", _new_theorem),
}
DEFINERS = tuple(_DEFINERS)
COMMANDS = {
    **_DEFINERS,
    **_each("appto gappto preto gpreto g@addto@macro", _append),
    **_each("excludecomment excludeversion", _exclude),
    **_each("includecomment includeversion", _include),
    **_each("lstnewenvironment DefineVerbatimEnvironment newtcblisting", _new_listing),
    **_each("newtcbtheorem NewTcbTheorem", _new_boxed_theorem),
    **_each("newtcolorbox", _new_box),
    **_each("ExplSyntaxOn", _expl3),
}
