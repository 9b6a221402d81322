"""LaTeX to PDF, through whichever engine is installed, and never with shell escape."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ..files import OutputError
from ..signatures import signed_pdf

NO_TEX = (
    "TeX is not installed. For a PDF, install TeX Live, MacTeX or MiKTeX "
    "(on Debian and Ubuntu: apt install texlive-latex-recommended)."
)
_ENGINES = ("pdflatex", "lualatex", "xelatex")
_OPTIONS = ("-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error")
_MOST_PASSES = 5
_SECONDS = 300
_UNDATED = {"SOURCE_DATE_EPOCH": "0", "FORCE_SOURCE_DATE": "1"}


@dataclass(frozen=True)
class Compiled:
    pdf: bytes
    log: str


def engine() -> list[str]:
    """What to run on a source file. Empty if TeX is not installed."""
    return next(([name, *_OPTIONS] for name in _ENGINES if shutil.which(name)), [])


def compile_pdf(source: str, inputs: Mapping[str, bytes] = {}) -> Compiled:
    """Compile in a folder of its own, so that a failure leaves nothing behind."""
    if not (command := engine()):
        raise OutputError(NO_TEX)
    with tempfile.TemporaryDirectory(prefix="symlearn-") as name:
        tex, references = Path(name, "notes.tex"), b""
        tex.write_text(source, encoding="utf-8")
        for path, content in inputs.items():
            Path(name, path).parent.mkdir(exist_ok=True)
            Path(name, path).write_bytes(content)
        # Not latexmk, which has been seen to stop before the references settle.
        for _ in range(_MOST_PASSES):
            _run(command, tex)
            earlier, references = references, tex.with_suffix(".aux").read_bytes()
            if earlier == references:
                break
        return Compiled(signed_pdf(tex.with_suffix(".pdf").read_bytes()), _log(tex))


def _log(tex: Path) -> str:
    log = tex.with_suffix(".log")
    return log.read_text(encoding="utf-8", errors="replace") if log.exists() else ""


def _run(command: list[str], tex: Path) -> None:
    advice = "Use --format tex to get the source alone."
    try:
        done = subprocess.run(
            [*command, tex.name],
            cwd=tex.parent,
            env=os.environ | _UNDATED,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise OutputError(f"{command[0]} did not finish in {_SECONDS} s. {advice}") from None
    except OSError as error:
        raise OutputError(f"{command[0]} could not be run: {error.strerror}. {advice}") from error
    if done.returncode or not tex.with_suffix(".pdf").exists():
        complaint = re.search(r"^! (.*)", _log(tex), re.MULTILINE)
        cause = complaint[1].rstrip(".") if complaint else f"it wrote no PDF (exit status {done.returncode})"
        raise OutputError(f"{command[0]} failed: {cause}. {advice}")
