"""`symlearn build`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import symlearn

from ..kernel.errors import SymlearnError
from ..render.options import NARROWEST, SLIDE, WIDEST, Detail, Format
from .common import DetailOption, Force, Formats, Names, NotationOption, Out, Seed, Trials, Workers, report_written

if TYPE_CHECKING:
    from ..publishing.book import Book
    from ..publishing.courses import Course
    from .results import Checked


def build(
    names: Names = None,
    out: Out = Path("build"),
    forms: Formats = None,
    notation: NotationOption = "default",
    detail: DetailOption = Detail.REASONS,
    fragments: Annotated[
        bool,
        typer.Option("--fragments", help="Write just NAME.tex for each theorem, with no sampled data, to \\input."),
    ] = False,
    width: Annotated[
        float | None,
        typer.Option(
            min=NARROWEST,
            max=WIDEST,
            metavar="EM",
            help=f"The width of the text that fragments go into. The default, {SLIDE}, fits a beamer frame.",
        ),
    ] = None,
    sampled: Annotated[bool, typer.Option("--simulate/--no-simulate", help="Add sampled data and figures.")] = True,
    seed: Seed = 0,
    trials: Trials = None,
    workers: Workers = 1,
    title: Annotated[
        str, typer.Option(metavar="TEXT", help="The document's title.")
    ] = "Derivations in learning theory",
    force: Force = False,
) -> None:
    """Prove the theorems, test them on sampled data, and write them as notes.

    It writes notes.tex, notes.pdf, notes.html or notes.md. A fault gives exit status 1, but the notes are still
    written, with the fault marked.

    A cited derivation is a numbered Fact inside the proof. A cited theorem is a cross-reference if it is in the same
    document, and otherwise its title. The whole catalogue also gets a chapter of common slips.

    The tex format is an article, with its figures in figures/ and the sampled data in an appendix; it compiles without
    the figures too. The pdf format is that article, through pdflatex, lualatex or xelatex without shell escape, and is
    an error without TeX. The html format is one file with no script, which works offline. The md format is for GitHub,
    Quarto and Jupyter Book.

    A certificate in the folder that has the name of a theorem being built, and another proof, is set aside as
    NAME.json.1.bak. If the theorem is still proved, a new one is written.
    """
    from ..certificates.saving import renew
    from ..publishing import courses
    from ..render import files
    from ..render.blocks import key
    from ..render.formats import chosen_formats, rendered
    from ..render.fragments import entry_latex
    from ..render.notations import Notation, lexicon_of
    from ..render.signatures import SIGNATURE
    from ..render.tex.pdf import NO_TEX
    from .results import check_all, finish, print_table, sampler, working

    if fragments and set(forms or ()) - {Format.TEX}:
        raise SymlearnError("--fragments writes LaTeX only: leave out --format")
    if width is not None and not fragments:
        raise SymlearnError("--width is that of fragments: add --fragments, or leave it out")
    course, written = courses.course(names or (), symlearn.catalogue, lemmas=not fragments), Notation.load(notation)
    chosen = [] if fragments else chosen_formats(forms)
    paths = [out / f"{key(name)}.tex" for name in course.theorems] if fragments else []
    files.check_writable([*paths, *(out / f"notes.{form}" for form in chosen)], force=force)
    results = check_all(course, sampler(seed, trials, workers) if sampled and not fragments else None)
    print_table([*map(_row, results)])
    if fragments:
        sources = (entry_latex(r.entry, notation=written, detail=detail, width=width or SLIDE) for r in results)
        signed = (f"% {SIGNATURE}\n{source}\n".encode() for source in sources)
        contents = dict(zip(paths, signed, strict=True))
    else:
        with working("writing the notes"):
            book = _book(title, detail, course, results, whole=not names)
            made = rendered(book.document, lexicon_of(written), "notes", chosen)
        contents = {out / path: content for path, content in made.items()}
    files.save(contents, force=force)
    renewed = renew(out, {result.entry.name: result.theorem for result in results})
    report_written([*(path for path in contents if path.parent == out), *renewed])
    if not forms and not fragments and Format.PDF not in chosen:
        print(NO_TEX)
    finish(results)


def _row(result: Checked) -> dict[str, str]:
    from .results import consistency

    entry, steps = result.entry, sum(len(part.steps) for part in result.entry.parts)
    sampled = {} if result.report is None else {"Sampled data": consistency(result.report)}
    proved = {"Theorem": entry.name, "Status": entry.status, "Steps": str(steps)}
    return proved | sampled | {"Seconds": f"{result.seconds:.1f}"}


def _book(title: str, detail: Detail, course: Course, results: Sequence[Checked], *, whole: bool) -> Book:
    """Figures come with the sampled data, and the whole catalogue with its closing chapters."""
    from ..publishing import textbook
    from ..publishing.book import Book

    sections = []
    for result in results:
        pictures = [] if result.report is None else textbook.pictures(result.theorem)
        sections.append(course.section(result.entry, result.report, pictures))
    book = Book(title, sections, detail)
    return textbook.completed(book) if whole and any(textbook.is_ours(result.theorem) for result in results) else book
