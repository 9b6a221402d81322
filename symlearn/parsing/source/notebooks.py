"""The Markdown cells of a Jupyter notebook, with the places that they have in its JSON."""

import json
import json.scanner
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from ..errors import DocumentError
from .markdown import markdown_tokens
from .tokens import Token, places_in

_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.", re.DOTALL)


class _Located(str):
    span: tuple[int, int]


def _located_json(text: str) -> Any:
    def string(whole: str, offset: int, strict: bool) -> tuple[str, int]:
        value, end = json.decoder.scanstring(whole, offset, strict)  # type: ignore[attr-defined]
        located = _Located(value)
        located.span = (offset, end - 1)
        return located, end

    decoder: Any = json.JSONDecoder()
    decoder.parse_string = string
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    return decoder.decode(text)


def notebook_tokens(text: str, file: str) -> Iterator[Token]:
    try:
        sources = [cell["source"] for cell in _located_json(text)["cells"] if cell["cell_type"] == "markdown"]
        cells: list[list[Any]] = [[source] if isinstance(source, str) else source for source in sources]
        spans = [[part.span for part in cell] for cell in cells]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise DocumentError(f"{file} is not a Jupyter notebook of format 4: open and save it in Jupyter") from error
    place = places_in(text, file)
    for cell, parts in zip(cells, spans, strict=True):
        offsets = [found.start() for span in parts for found in _CHARACTER.finditer(text, *span)]
        source = "".join(cell).replace("\r", " ").encode(errors="replace").decode()
        starts = [0, *accumulate(len(line) + 1 for line in source.split("\n"))]
        for token in markdown_tokens(source, file) if offsets else []:
            at = starts[token.place.line - 1] + token.place.column - 1
            yield Token(token.text, place(offsets[min(at, len(offsets) - 1)]))
