"""A tree as LaTeX again. Different trees are written differently, since the text may name an opaque term."""

from __future__ import annotations

from collections.abc import Callable

from ...render.layout.names import TAG
from .tree import NOTHING, Node

_FORMS = {
    "power": "{{{0}}}^{{{1}}}",
    "prime": "{0}'",
    "factorial": "{0}!",
    "minus": "-{0}",
    "binomial": "\\binom{{{0}}}{{{1}}}",
    "call": "{0}{1}",
    "guess": "{0}",
    "default": "{0}",
    "between": "\\left. {0} \\right|_{{{1}}}^{{{2}}}",
    "such": "{0} : {1}",
    "not": "\\neg {0}",
    "dots": "\\dots ",
    "infinity": "\\infty ",
    "empty": "\\emptyset ",
    "nothing": "",
}
_JOINED = {"product": " ", "list": ", ", "union": " \\cup ", "intersection": " \\cap ", "without": " \\setminus "}


def written(node: Node, instead: Callable[[Node], str | None] = lambda _: None) -> str:
    """`instead` is asked for the text of each part, from left to right, before that is looked into."""
    if (given := instead(node)) is not None:
        return given
    op, text = node.op, node.text
    if op in ("symbol", "number", "opaque"):
        return text.replace(TAG, "{}")
    if op == "binder":
        return _binder(node, instead)
    if op in ("derivative", "gradient"):
        return _derivative(node, instead)
    parts = [written(part, instead) for part in (node.args[:1] if op == "moment" else node.args)]
    if op == "stretch":
        return f"({parts[0]})_{{{parts[1]}}}^{{{parts[2]}}}" + "".join(f"[{part}]" for part in parts[3:])
    if op in _FORMS:
        return _FORMS[op].format(*parts)
    if op in _JOINED:
        return _JOINED[op].join(parts)
    return _compound(op, text, parts)


def _compound(op: str, text: str, parts: list[str]) -> str:
    if op in ("lower", "upper"):
        indices = ",".join(parts[1:])
        return f"{parts[0]}_{{{indices}}}" if op == "lower" else f"{parts[0]}^{{({indices})}}"
    if op == "add":
        return parts[0] + "".join(part if part[:1] == "-" else f" + {part}" for part in parts[1:])
    if op in ("chain", "operation"):
        return parts[0] + "".join(f" {sign} {part}" for sign, part in zip(text.split(), parts[1:], strict=False))
    if op == "bracket":
        return _bracket(text, parts)
    if op == "fraction":
        return f"\\frac{{{parts[0]}}}{{{parts[1]}}}"
    if op == "root":
        return f"\\sqrt{''.join(f'[{degree}]' for degree in parts[1:])}{{{parts[0]}}}"
    if op in ("transpose", "dagger"):
        return f"{{{parts[0]}}}^{{" + (text or "\\top") + "}"
    if op == "bars":
        bar, which = ("|", "") if text in ("|", "#") else ("\\|", text[2:].replace("inf", "\\infty"))
        return f"{bar}{parts[0]}{bar}" + f"_{{{which}}}" * bool(which)
    if op == "moment":
        name, _, *below = text.split(" ", 2)
        return f"\\mathrm{{{name}}}" + "".join(f"_{{{label}}}" for label in below) + parts[0]
    if op in ("times", "either sign"):
        return f"{text} {''.join(parts)}"
    return f"\\mathrm{{{text if op == 'function' else f'{op} {text}'.strip()}}}({', '.join(parts)})"


def _bracket(shape: str, parts: list[str]) -> str:
    marks = [mark for mark in shape if mark in ",;:|"]
    marks += [","] * (len(parts) - 1 - len(marks))
    bare = "".join(mark for mark in shape if mark not in ",;:|")
    middle = bare.rindex("\\") if "\\" in bare else 1
    inner = "".join(f"{mark} {part}" for mark, part in zip(marks, parts[1:], strict=False))
    return f"{bare[:middle]}{' ' * (middle > 2)}{parts[0]}{inner}{bare[middle:]}{' ' * (middle > 2)}"


def _binder(binder: Node, instead: Callable[[Node], str | None]) -> str:
    body, below, above = binder.args
    name = {"sum": "\\sum", "prod": "\\prod", "int": "\\int"}.get(binder.text, f"\\mathrm{{{binder.text}}}")
    if binder.text == "int":
        below, above = above.args
    scripts = "".join(
        f"{at}{{{written(part, instead)}}}" for at, part in (("_", below), ("^", above)) if part != NOTHING
    )
    whole = f"{name}{scripts} {{{written(body, instead)}}}"
    return f"{whole} d{written(binder.args[1], instead)}" if binder.text == "int" else whole


def _derivative(node: Node, instead: Callable[[Node], str | None]) -> str:
    names = ",".join(written(name, instead) for name in node.args[1:])
    sign = "\\partial" if node.op == "derivative" else "\\nabla" if node.text == "1" else "\\nabla^2"
    return sign + f"_{{{names}}}" * bool(names) + f" {{{written(node.args[0], instead)}}}"
