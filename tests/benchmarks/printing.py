"""Printing the proved catalogue, against compiling what was printed with pdflatex. Both in CPU seconds."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import symlearn as sl
from symlearn.checking.inner import entry_of
from symlearn.publishing import courses
from symlearn.publishing.book import Book
from symlearn.render import markdown
from symlearn.render.tex import document, pdf
from symlearn.render.web import page


def compiling(source):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "notes.tex").write_text(source)
        before = sum(os.times()[2:4])
        subprocess.run(["pdflatex", "-interaction=batchmode", "notes.tex"], cwd=folder, check=True, capture_output=True)
        return sum(os.times()[2:4]) - before


def main():
    course = courses.course([], sl.catalogue, lemmas=True)
    book = Book("Notes", [course.section(entry_of(result)) for result in course.theorems.values()])
    seconds, sources = {}, {}
    for name, write in {"tex": document.source, "html": page.source, "md": markdown.source}.items():
        started = time.process_time()
        sources[name] = write(book.document(on_demand=name == "html"))
        seconds[name] = time.process_time() - started
    one_pass = min(compiling(sources["tex"]) for _ in range(3))
    before = sum(os.times()[2:4])
    pdf.compile_pdf(sources["tex"])
    whole = sum(os.times()[2:4]) - before
    print(f"{len(book.sections)} theorems; pdflatex takes {whole:.2f} s, and {one_pass:.2f} s for its first pass")
    for name, spent in seconds.items():
        print(f"{name:5}{spent:.2f} s, {spent / whole:.2f} of the compilation, {spent / one_pass:.2f} of one pass")


if __name__ == "__main__":
    main()
