"""The `symlearn` command. Exit status: 0 nothing wrong found, 1 a mathematical fault, 2 a usage or file error."""

from __future__ import annotations

import io
import json
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

import symlearn

from .kernel.errors import SymlearnError
from .records import Entry
from .render import files, pdf
from .render.document import document
from .render.fragments import claims_latex
from .render.prose import parse
from .render.terminal import prose_text
from .render.text import printable
from .status import Status

if TYPE_CHECKING:
    from .sampling.report import Report

FAULT, MISUSE = 1, 2
_COLOURS = {"proved": "green", "consistent": "green", "refuted": "red", "undefined": "red", "inconsistent": "red"}

app = typer.Typer(
    name="symlearn",
    help="Checked derivations in learning theory: list them, test them on sampled data, print them.",
    epilog="Exit status: 0 nothing wrong found, 1 a mathematical fault, 2 a usage or file error.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


class Format(StrEnum):
    TEX = "tex"
    PDF = "pdf"


Names = Annotated[list[str] | None, typer.Argument(metavar="NAME", help="Theorems; all of them if none is named.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]
Seed = Annotated[int, typer.Option(min=0, help="The seed of the sampled data.")]


@dataclass(frozen=True)
class _Checked:
    name: str
    entry: Entry
    report: Report | None
    seconds: float

    @property
    def faulty(self) -> bool:
        return self.entry.status.is_fault or (self.report is not None and bool(self.report.violations))


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"symlearn {version('symlearn-proofs')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


@app.command("list")
def list_theorems(names: Names = None, as_json: AsJson = False) -> None:
    """Prove the theorems, and list them in teaching order."""
    results = _check(_chosen(names), seed=None, quiet=as_json)
    if as_json:
        _print_json([_described(result.entry) for result in results])
    else:
        _print_table(results, titles=True)
    _finish(results)


@app.command()
def simulate(names: Names = None, as_json: AsJson = False, seed: Seed = 0) -> None:
    """Compare the two sides of each theorem on sampled data."""
    results = _check(_chosen(names), seed=seed, quiet=as_json)
    reports = [(result, result.report) for result in results if result.report is not None]
    if as_json:
        _print_json([{"name": result.name, "status": result.entry.status, **r.as_json()} for result, r in reports])
    else:
        for result, report in reports:
            print(*map(printable, f"{result.name}: {report}\n".split("\n")), sep="\n")
        _print_table(results)
    _finish(results, details=not as_json)


@app.command()
def build(
    names: Names = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for notes.tex or notes.pdf.")] = Path("build"),
    form: Annotated[
        Format | None, typer.Option("--format", help="Without this: tex, and pdf too if TeX is installed.")
    ] = None,
    sampled: Annotated[bool, typer.Option("--simulate/--no-simulate", help="Add the sampled-data tables.")] = True,
    seed: Seed = 0,
    title: Annotated[str, typer.Option(help="The document's title.")] = "Derivations in learning theory",
    force: Annotated[bool, typer.Option("--force", help="Replace a file that symlearn did not generate.")] = False,
) -> None:
    """Prove the theorems, test them on sampled data, and write them as notes."""
    chosen, has_tex = _chosen(names), bool(pdf.engine())
    if form == Format.PDF and not has_tex:
        raise files.OutputError(pdf.NO_TEX)
    paths = {each: out / f"notes.{each}" for each in ([form] if form else [Format.TEX] + [Format.PDF] * has_tex)}
    files.check_writable(paths.values(), force=force)
    results = _check(chosen, seed=seed if sampled else None)
    _print_table(results)
    reports = {result.entry.name: result.report for result in results if result.report is not None}
    source = document([result.entry for result in results], reports, title)
    contents = {
        path: source.encode() if each == Format.TEX else pdf.compile_pdf(source).pdf for each, path in paths.items()
    }
    files.save(contents, force=force)
    print("Wrote", " and ".join(printable(str(path)) for path in contents))
    if not form and not has_tex:
        print(pdf.NO_TEX)
    _finish(results)


def _chosen(names: Sequence[str] | None) -> dict[str, Any]:
    """Every name is looked up before any work starts."""
    return {name: symlearn.catalogue[name] for name in names or symlearn.catalogue}


def _console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def _check(chosen: dict[str, Any], *, seed: int | None, quiet: bool = False) -> list[_Checked]:
    """Prove each theorem, and simulate it unless the seed is None. Progress goes to standard error."""
    console, results = _console(stderr=True), []
    columns = BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("", total=len(chosen))
        for count, (name, theorem) in enumerate(chosen.items()):
            if not console.is_terminal and not quiet:
                console.print(f"[{count + 1}/{len(chosen)}] {printable(name)}")
            started = time.perf_counter()
            with _naming(name):
                progress.update(task, completed=count, description=f"proving {printable(name)}")
                entry = theorem.entry
                progress.update(task, description=f"sampling {printable(name)}")
                report = None if seed is None else theorem.simulate(seed=seed)
            results.append(_Checked(name, entry, report, time.perf_counter() - started))
    return results


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except SymlearnError as error:
        raise SymlearnError(f"in the theorem {name}: {_message(error)}") from error


def _described(entry: Entry) -> dict[str, Any]:
    prose = {"title": entry.title, "description": entry.description}
    return {"name": entry.name, "status": entry.status, "statement": claims_latex(entry), **prose, "rules": entry.rules}


def _print_json(rows: list[dict[str, Any]]) -> None:
    print(json.dumps(rows, indent=2))


def _print_table(results: Sequence[_Checked], *, titles: bool = False) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    rows = [_cells(result, titles) for result in results]
    for heading in rows[0] if rows else ():
        table.add_column(
            heading,
            justify="right" if heading in ("Steps", "Seconds") else "left",
            overflow="fold",
            no_wrap=heading == "Theorem",
        )
    for cells in rows:
        table.add_row(*cells.values())
    _console().print(table)


def _cells(result: _Checked, titles: bool) -> dict[str, Text]:
    entry, report = result.entry, result.report
    cells = {"Theorem": Text(printable(result.name)), "Status": _coloured(entry.status)}
    if titles:
        return cells | {"Title": Text(prose_text(parse(entry.title)))}
    cells["Steps"] = Text(str(sum(len(part.steps) for part in entry.parts)))
    if report is not None:
        verdict = "consistent" if report.consistent else "inconsistent" if report.violations else "not tested"
        cells["Sampled data"] = _coloured(verdict)
    return cells | {"Seconds": Text(f"{result.seconds:.1f}")}


def _coloured(word: str) -> Text:
    return Text(str(word), style=_COLOURS.get(word, "yellow"))


def _finish(results: Sequence[_Checked], *, details: bool = True) -> None:
    """Say on standard error what failed, and exit accordingly."""
    for result in results if details else ():
        for line in _failures(result):
            print(printable(f"{result.name}: {line}"), file=sys.stderr)
    raise typer.Exit(FAULT if any(result.faulty for result in results) else 0)


def _failures(result: _Checked) -> Iterator[str]:
    parts = result.entry.parts
    for number, part in enumerate(parts, 1):
        for place, step in enumerate(part.steps, 1):
            if step.status != Status.PROVED:
                where = f"part {number}, step {place}" if len(parts) > 1 else f"step {place}"
                yield ": ".join(filter(None, [where, step.status, prose_text(parse(step.failure))]))
    if result.report is not None and result.report.violations:
        yield f"sampled data: {result.report.violations[0]}"


def _message(error: SymlearnError) -> str:
    return str(error.args[0]) if isinstance(error, KeyError) and error.args else str(error)  # a KeyError adds quotes


def main(arguments: Sequence[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a terminal that has no ≤
    try:
        app(arguments, prog_name="symlearn")
    except SymlearnError as error:
        print("symlearn:", *map(printable, _message(error).splitlines()), file=sys.stderr)
        sys.exit(MISUSE)
