"""The real catalogue, compiled."""

import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

import symlearn as sl
from symlearn.checking.inner import entry_of
from symlearn.publishing import courses, textbook
from symlearn.publishing.book import Book
from symlearn.render.fragments import entry_latex
from symlearn.render.notations import lexicon_of
from symlearn.render.options import SLIDE
from symlearn.render.tex.document import source
from symlearn.render.web import page


@pytest.fixture(scope="module")
def book():
    course = courses.course([], sl.catalogue, lemmas=True)
    return textbook.completed(Book("Notes", [course.section(entry_of(result)) for result in course.theorems.values()]))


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


@pytest.mark.slow
def test_no_line_is_overfull(book, tmp_path):
    tex = source(book.document(lexicon_of("zhang")))  # whose symbols are the widest
    assert complaints(tex, tmp_path) == []
    labels = re.findall(r"\\label\{(.*?)\}", tex)
    assert len(labels) == len(set(labels)) and set(re.findall(r"\\ref\{(.*?)\}", tex)) <= set(labels)


@pytest.mark.slow
def test_the_fragments_fit_in_beamer(book, tmp_path):
    frames = [
        f"\\begin{{frame}}[allowframebreaks=0.85]{{Title}}\n{entry_latex(section.entry, width=SLIDE)}\n\\end{{frame}}"
        for section in book.sections[::4]
    ]
    slides = "\n".join([r"\documentclass{beamer}\begin{document}", *frames, r"\end{document}"])
    assert complaints(slides, tmp_path) == []


@pytest.mark.slow
def test_it_is_a_textbook(book, caplog):
    document = book.document()
    assert not caplog.text  # of a hypothesis in a setting that no theorem has
    chapters = [heading.title for heading in document.contents if heading.level == 1]
    assert chapters[:2] == [["Notation"], ["Least squares"]] and chapters[-1] == ["Common slips"]
    tex = source(document)
    assert re.findall(r"\\label\{thm:(.*?)\}", tex) == [section.entry.name for section in book.sections]
    slips = tex.partition("Common slips")[2]
    assert r"\begin{theorem}" not in slips and slips.count("consist of independent copies") == 1
    assert r"\relax probability & $1/3$ & $2/3$" in slips
    formulas = re.findall("<math.*?</math>", page.source(document))
    assert len(ElementTree.fromstring(f"<all>{''.join(formulas)}</all>")) > 500


def test_figures_follow_their_theorem_and_no_namesake():
    pictures = textbook.pictures(sl.catalogue["bayes-classifier"])
    assert [picture.name for picture in pictures] == ["bayes-threshold-1", "bayes-threshold-2"]
    assert textbook.pictures(sl.Result(list, "bayes-classifier", "Mine")) == []
