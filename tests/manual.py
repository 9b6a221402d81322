"""Runs the manual's examples. `python -m tests.manual [PAGE...]` rewrites the output that they show, and the notebook.

A block with `title="NAME"` is saved as that file. Any other `python` block is run, and a `text` block directly after it
is what it prints. In a `console` block, each `$ symlearn` line is run, and is followed by what it prints.
"""

import contextlib
import io
import os
import re
import shlex
import sys
import tempfile
from pathlib import Path
from unittest import mock

import nbformat

from symlearn.checking import registry
from symlearn.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NOTEBOOK = ROOT / "docs" / "tutorial.ipynb"
BLOCK = re.compile(
    r'^```(?P<kind>\w+)(?: title="(?P<file>[^"]+)")?\n(?P<code>.*?)^```\n(?P<output>\n```text\n.*?^```\n)?', re.S | re.M
)


def printed_by(function, *arguments):
    with contextlib.redirect_stdout(out := io.StringIO()), contextlib.redirect_stderr(out):
        function(*arguments)
    return "".join(f"{line.rstrip()}\n" for line in out.getvalue().splitlines())


def command(line):
    with contextlib.suppress(SystemExit):
        main(shlex.split(line)[2:])


def with_real_output(text):
    """The page as it should be. Its examples run in order, in an empty folder, and share their names."""
    names = {"__name__": "manual"}

    def run(block):
        kind, code = block["kind"], block["code"]
        if block["file"]:
            Path(block["file"]).write_text(code, "utf-8")
        elif kind == "python":
            script = Path(f"example_{block.start()}.py").resolve()
            script.write_text(code, "utf-8")  # a claim is read from its source
            output = printed_by(exec, compile(code, script, "exec"), names)
            return f"```python\n{code}```\n" + (f"\n```text\n{output}```\n" if output else "")
        elif kind == "console":
            lines = re.findall(r"^\$ symlearn.*\n", code, re.M)
            return f"```console\n{''.join(line + printed_by(command, line) for line in lines)}```\n"
        return block[0]

    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        mock.patch.dict(os.environ, COLUMNS="120", NO_COLOR="1"),
        mock.patch.object(registry, "defined", dict(registry.defined)),
        mock.patch.object(sys, "path", list(sys.path)),
    ):
        return BLOCK.sub(run, text)


def notebook():
    """The tutorial as a notebook. A cell ends with what the page prints, so that it is typeset."""
    text, cells, end = NOTEBOOK.with_suffix(".md").read_text("utf-8"), [], 0
    for block in BLOCK.finditer(text):
        cells.append(nbformat.v4.new_markdown_cell(text[end : block.start()].strip()))
        cells.append(nbformat.v4.new_code_cell(re.sub(r"^print\((.*)\)$", r"\1", block["code"].strip(), flags=re.M)))
        end = block.end()
    cells.append(nbformat.v4.new_markdown_cell(text[end:].strip()))
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    return nbformat.writes(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})) + "\n"


if __name__ == "__main__":
    for page in map(Path, sys.argv[1:] or PAGES):
        page.write_text(with_real_output(page.read_text("utf-8")), "utf-8")
    NOTEBOOK.write_text(notebook(), "utf-8")
