"""The manual's examples print what it shows, and its links lead somewhere."""

import re

import pytest

import symlearn as sl

from .manual import BLOCK, NOTEBOOK, PAGES, ROOT, notebook, with_real_output

TEXTS = {page: page.read_text("utf-8") for page in [*PAGES, ROOT / "CHANGELOG.md"]}
REWRITE = "if the new output is right, run: python -m tests.manual"


@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(TEXTS[page])], ids=lambda page: page.name)
def test_the_examples_print_what_is_shown(page):
    assert with_real_output(TEXTS[page]) == TEXTS[page], REWRITE


def test_output_that_is_not_real_is_replaced():
    page = "```python\nprint(1 + 1)\n```\n\n```text\n{}\n```\n\n```console\n$ symlearn --version\n{}```\n"
    assert with_real_output(page.format(3, "")) == page.format(2, f"symlearn {sl.__version__}\n")


def test_the_notebook_is_the_tutorial():
    assert NOTEBOOK.read_text("utf-8") == notebook(), REWRITE


def anchors(page):
    headings = re.findall(r"^#+ (.*)", re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.S), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", TEXTS, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", TEXTS[page], flags=re.S)
    broken = []
    for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", prose):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    assert broken == []


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in TEXTS[PAGES[0]]] == []
