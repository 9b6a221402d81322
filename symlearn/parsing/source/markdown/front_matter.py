"""The macros that a YAML header defines, for Pandoc, Quarto or MyST."""

import re

from ..tokens import Place, Token, command, tokenise
from .spans import OPAQUE

_HEADER = re.compile(r"\s*---[ \t]*\n(?:\s*#.*\n)*\s*[\w-]+:(?s:.*?)\n(?:---|\.\.\.)[ \t]*$", re.MULTILINE)
_MYST_MACRO = re.compile(r"""^[ \t]+['"]?(\\[A-Za-z]+)['"]?:\s+(?:macro:\s+)?(['"]?)(.*)\2[ \t]*$""", re.MULTILINE)
_INCLUDED = re.compile(r"""(?:include-in-header|in_header):\s+(?:-\s+)?(?:file:\s+)?['"]?([\w./-]+\.tex)""")


def front_matter(source: str, file: str) -> tuple[list[Token], str]:
    """Its definitions, and the source with blank lines in its place."""
    found = _HEADER.match(source)
    if not found:
        return [], source
    header = re.sub(r'"(.*\\\\.*)"', lambda quoted: quoted[1].replace("\\\\", "\\"), found[0])
    place, tokens = Place(file, 1, 1), list[Token]()
    for name in _INCLUDED.findall(header):
        tokens += command("\\input", name, place)
    for span in OPAQUE.finditer(header.replace("`", " ").replace("$", " ")):
        tokens += tokenise((span["definition"] or "").rstrip("'"), place)
    for name, _, body in _MYST_MACRO.findall(header):
        count = max(re.findall(r"#(\d)", body), default="0")
        tokens += tokenise(f"\\newcommand{{{name}}}[{count}]{{{body}}}", place)
    return tokens, "\n" * found[0].count("\n") + source[found.end() :]
