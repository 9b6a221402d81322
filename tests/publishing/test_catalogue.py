"""The real catalogue, compiled."""

import os
import re
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import pytest

import symlearn as sl
from symlearn.checking.inner import entry_of
from symlearn.publishing import courses, textbook
from symlearn.publishing.book import Book, Section
from symlearn.render.fragments import entry_latex
from symlearn.render.notations import BUILT_IN, lexicon_of
from symlearn.render.options import SLIDE, Detail
from symlearn.render.tex.document import source
from symlearn.render.web import page


@pytest.fixture(scope="module")
def book():
    chapters = courses.course([], sl.catalogue).chapters
    return textbook.completed(
        Book("Notes", [Section(entry_of(r), chapters.get(r.name, "")) for r in sl.catalogue.values()])
    )


def complaints(tex, folder):
    """Of one pass, which is enough to set every line."""
    if not shutil.which("pdflatex"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("TeX is not installed")
    (folder / "notes.tex").write_text(tex)
    command = ["pdflatex", "-draftmode", "-interaction=nonstopmode", "notes.tex"]
    log = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace").stdout
    if "`pgfmath.sty' not found" in log and not os.environ.get("CI"):
        pytest.skip("beamer needs pgf, which is not installed")
    assert "Fatal error" not in log and "notes.aux" in log, log[-2000:]
    return re.findall(r"^(?:! |Overfull \\hbox|Overfull \\vbox \(\d\d+|Missing character).*", log, re.MULTILINE)


@pytest.mark.parametrize("notation", BUILT_IN)
def test_no_line_is_overfull_in_any_notation(book, notation, tmp_path):
    # The default is tried at the fullest detail; ssbd prints the same at the usual one.
    detail = Detail.CONDITIONS if notation == "default" else Detail.REASONS
    tex = source(replace(book, detail=detail).document(lexicon_of(notation)))
    assert complaints(tex, tmp_path) == []
    labels = re.findall(r"\\label\{(.*?)\}", tex)
    assert len(labels) == len(set(labels)) and set(re.findall(r"\\ref\{(.*?)\}", tex)) <= set(labels)


def test_the_fragments_fit_in_beamer(book, tmp_path):
    frames = [
        f"\\begin{{frame}}[allowframebreaks=0.85]{{Title}}\n{entry_latex(section.entry, width=SLIDE)}\n\\end{{frame}}"
        for section in book.sections
    ]
    slides = "\n".join([r"\documentclass{beamer}\begin{document}", *frames, r"\end{document}"])
    assert complaints(slides, tmp_path) == []


def test_it_is_a_textbook(book):
    document = book.document(on_demand=True)
    chapters = [heading.title for heading in document.contents if heading.level == 1]
    assert chapters[0] == ["Least squares"] and chapters[-2:] == [["Common slips"], ["Notations"]]
    tex = source(document)
    assert re.findall(r"\\label\{thm:(.*?)\}", tex) == list(sl.catalogue)
    assert r"\begin{theorem}" not in tex.partition("Common slips")[2]
    formulas = re.findall("<math.*?</math>", page.source(document))
    assert len(ElementTree.fromstring(f"<all>{''.join(formulas)}</all>")) > 500


def test_figures_follow_their_theorem_and_no_namesake():
    pictures = textbook.pictures(sl.catalogue["bayes-classifier"])
    assert [picture.name for picture in pictures] == ["bayes-threshold-1", "bayes-threshold-2"]
    assert textbook.pictures(sl.Result(list, "bayes-classifier", "Mine")) == []
