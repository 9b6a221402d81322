"""`symlearn build`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from ..render.options import NARROWEST, SLIDE, WIDEST, Detail, Format
from .common import DetailOption, Force, Formats, Names, NotationOption, Out, Seed, report_written


def build(
    names: Names = None,
    out: Out = Path("build"),
    forms: Formats = None,
    notation: NotationOption = "default",
    detail: DetailOption = Detail.REASONS,
    fragments: Annotated[
        bool, typer.Option("--fragments", help="Write NAME.tex for each theorem, to \\input in notes or slides.")
    ] = False,
    width: Annotated[
        float, typer.Option(min=NARROWEST, max=WIDEST, help="The width of the fragments' text, in em.")
    ] = SLIDE,
    sampled: Annotated[bool, typer.Option("--simulate/--no-simulate", help="Add sampled data and figures.")] = True,
    seed: Seed = 0,
    title: Annotated[str, typer.Option(help="The document's title.")] = "Derivations in learning theory",
    force: Force = False,
) -> None:
    """Prove the theorems, test them on sampled data, and write them as notes."""
    from ..publishing import textbook
    from ..publishing.book import Book, Section
    from ..render import files
    from ..render.blocks import key
    from ..render.formats import chosen_formats, rendered
    from ..render.fragments import entry_latex
    from ..render.notations import lexicon_of
    from ..render.tex.pdf import NO_TEX
    from .results import check_all, chosen_theorems, finish, print_table, working

    course, written = chosen_theorems(names), lexicon_of(notation)
    if fragments and set(forms or ()) - {Format.TEX}:
        raise files.OutputError("--fragments writes LaTeX only: leave out --format")
    chosen = [] if fragments else chosen_formats(forms)
    paths = {name: out / f"{key(name)}.tex" for name in course.theorems if fragments}
    files.check_writable([*paths.values(), *(out / f"notes.{form}" for form in chosen)], force=force)
    results = check_all(course, seed=seed if sampled and not fragments else None)
    print_table(results)
    if fragments:
        sources = {paths[r.name]: entry_latex(r.entry, notation=notation, detail=detail, width=width) for r in results}
        contents = {path: f"% {files.SIGNATURE}\n{source}\n".encode() for path, source in sources.items()}
    else:
        with working("writing the notes"):
            pictures = {r.name: textbook.pictures(r.theorem) if sampled else [] for r in results}
            sections = [Section(r.entry, course.chapters.get(r.name, ""), r.report, pictures[r.name]) for r in results]
            book = Book(title, sections, detail)
            if not names and any(textbook.is_ours(result.theorem) for result in results):
                book = textbook.completed(book)
            made = rendered(book.document, written, "notes", chosen)
        contents = {out / path: content for path, content in made.items()}
    files.save(contents, force=force)
    report_written([path for path in contents if path.parent == out])
    if not forms and not fragments and Format.PDF not in chosen:
        print(NO_TEX)
    finish(results)
