"""`symlearn check`: the mathematics in LaTeX and Markdown notes."""

from __future__ import annotations

import contextlib
import json
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .common import (
    FAULT,
    MISUSE,
    Preambles,
    Processes,
    progress_bar,
    require_positive,
    require_workers,
)

if TYPE_CHECKING:
    from ..reader.findings.checking import Options, Report

_COLOURS = {"proved": "green", "follows": "cyan", "undefined": "yellow", "warning": "yellow"}
_COLOURS |= dict.fromkeys(("refuted", "suspect", "ill-typed"), "red")
_POLL_SECONDS = 0.3


def check(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE",
            help=".tex, .md, .markdown, .qmd, .Rmd or .ipynb files; folders; zips; - for standard input.",
        ),
    ],
    preamble: Preambles = None,
    root: Annotated[
        list[Path] | None,
        typer.Option(metavar="FOLDER", help="A further folder from which \\input may read. May be repeated."),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Fail on anything short of proved, and on a warning.")
    ] = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show every step, how it was read, and what was assumed.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    github: Annotated[bool, typer.Option("--github", help="Print annotations for GitHub Actions.")] = False,
    html: Annotated[
        Path | None,
        typer.Option(metavar="PAGE", help="Also write the annotated source. It replaces only an earlier report."),
    ] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Check again whenever a file changes.")] = False,
    timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="The time for one step, in place of the limit on work.")
    ] = None,
    workers: Processes = -1,
    no_cache: Annotated[bool, typer.Option("--no-cache", help="Neither reuse nor keep the outcomes of steps.")] = False,
) -> None:
    """Check the mathematics in LaTeX and Markdown notes.

    A step that is refuted, suspect or ill-typed is a fault. A file that another one includes is checked there.
    An outcome that --timeout cut short is not cached.
    """
    from ..parsing.source.files import MAX_BYTES, decode
    from ..reader.findings import checking
    from ..store.folder import default_folder

    is_piped = Path("-") in paths
    require_positive(timeout, "--timeout", "seconds")
    require_workers(workers)
    if as_json and github:
        raise typer.BadParameter("give --json or --github, not both")
    if watch and is_piped:
        raise typer.BadParameter("it needs files, not standard input", param_hint="--watch")
    piped = decode(sys.stdin.buffer.read(MAX_BYTES + 1), "standard input") if is_piped else ""
    paths = [Path(checking.STANDARD_INPUT) if path == Path("-") else path for path in paths]
    folder = None if no_cache else default_folder()
    options = checking.Options(preamble or (), root or (), timeout, workers, folder, strict or explain)
    while True:
        began = time.time_ns()
        report = _checked(paths, options, piped)
        _print(report, explain=explain, as_json=as_json, github=github, strict=strict)
        if html:
            _write_page(html, report)
        if not watch:
            raise typer.Exit(MISUSE if report.errors else FAULT * report.fails(strict=strict))
        try:
            _wait_for_change([*paths, *report.files], began)
        except KeyboardInterrupt:
            raise typer.Exit from None


def _checked(paths: list[Path], options: Options, piped: str) -> Report:
    from ..reader.findings.checking import check_steps, read_all

    report = read_all(paths, options, piped)
    with progress_bar("Checking") as progress:
        check_steps(report, options, progress)
    return report


def _print(report: Report, *, explain: bool, as_json: bool, github: bool, strict: bool) -> None:
    from ..reader.findings import reports
    from ..render.text import printable

    for error in report.errors:
        print("symlearn:", printable(error), file=sys.stderr)
    if as_json:
        print(json.dumps(reports.as_json(report, explain=explain), indent=2), flush=True)
        return
    if github:
        print("".join(f"{line}\n" for line in reports.for_github(report, strict=strict)), end="")
    for place, status, rest in () if github else reports.lines(report, explain=explain, strict=strict):
        typer.echo(place + (typer.style(status, fg=_COLOURS[status]) if status in _COLOURS else status) + rest)
    if report.steps or not report.errors:
        print(reports.summary(report), flush=True)


def _write_page(path: Path, report: Report) -> None:
    from ..parsing.errors import DocumentError
    from ..reader.findings.page import MARK, page
    from ..render import files

    try:
        if path.is_file() and path.stat().st_size and MARK.encode() not in path.read_bytes()[:200]:
            raise DocumentError(f"{path} is not a report of symlearn's, so it is not replaced: choose another name")
        files.save({path.resolve(): page(report).encode(errors="replace")}, force=True)
    except (OSError, files.OutputError) as error:  # the latter's advice names an option that `check` lacks
        cause = getattr(error.__cause__ or error, "strerror", "it is not a regular file")
        raise DocumentError(f"cannot write {path}: {cause}") from error


def _wait_for_change(paths: list[Path], since: int) -> None:
    from ..parsing.source.files import documents_in

    def stamps() -> dict[Path, int]:
        found = {}
        for file in (file for path in paths for file in (documents_in(path) if path.is_dir() else [path])):
            with contextlib.suppress(OSError):
                found[file] = file.stat().st_mtime_ns
        return found

    print("Watching for changes; Ctrl-C ends it.", file=sys.stderr, flush=True)
    before = stamps()
    if not any(since < stamp <= time.time_ns() for stamp in before.values()):  # saved while it was being checked
        while stamps() == before:
            time.sleep(_POLL_SECONDS)
