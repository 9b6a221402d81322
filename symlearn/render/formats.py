"""A document as the files of each format."""

from collections.abc import Callable, Iterable, Sequence

from . import markdown
from .blocks import Document, Picture
from .characters import TEXT_COMMANDS
from .files import OutputError
from .lexicon import Lexicon
from .options import Format
from .pictures import picture
from .tex import document as tex
from .tex import pdf
from .web import page


def chosen_formats(asked: Sequence[Format] | None) -> list[Format]:
    if asked and Format.PDF in asked and not pdf.engine():
        raise OutputError(pdf.NO_TEX)
    return list(asked or [Format.TEX, Format.HTML, *[Format.PDF] * bool(pdf.engine())])


def rendered(
    compose: Callable[[Lexicon, bool], Document], notation: Lexicon, name: str, forms: Iterable[Format]
) -> dict[str, bytes]:
    """The contents of each file, by its path within the output folder.

    `compose` gets the notation, and whether the format can show details on demand.
    """
    forms, files = set(forms), dict[str, bytes]()
    if forms & {Format.TEX, Format.PDF}:
        document = compose(notation.expanded(TEXT_COMMANDS), False)
        source = tex.source(document)
        figures = {tex.picture_path(block): picture(block.figure, "pdf") for block in _pictures(document)}
        if Format.TEX in forms:
            files |= {f"{name}.tex": source.encode(), **figures}
        if Format.PDF in forms:
            files[f"{name}.pdf"] = pdf.compile_pdf(source, figures).pdf
    if forms & {Format.HTML, Format.MD}:
        document = compose(notation.expanded(), Format.HTML in forms)
        if Format.HTML in forms:
            files[f"{name}.html"] = page.source(document).encode()
        if Format.MD in forms:
            files[f"{name}.md"] = markdown.source(document).encode()
            files |= {markdown.picture_path(block): picture(block.figure, "png") for block in _pictures(document)}
    return files


def _pictures(document: Document) -> list[Picture]:
    return [block for block in document.blocks if isinstance(block, Picture)]
