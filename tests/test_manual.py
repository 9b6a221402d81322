"""The manual's examples run, its links lead somewhere, and it has every public name."""

import re
from pathlib import Path

import pytest

import symlearn as sl
from symlearn.checking import registry

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = {page: re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.S | re.M) for page in PAGES}


@pytest.mark.parametrize("page", [page for page in PAGES if EXAMPLES[page]], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(registry, "defined", dict(registry.defined))
    names = {"__name__": "manual"}
    for number, code in enumerate(EXAMPLES[page], 1):
        (script := tmp_path / f"example_{number}.py").write_text(code, "utf-8")  # a claim is read from its source
        exec(compile(code, script, "exec"), names)
    assert len(names) > 2


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.S)
    for path, anchor in re.findall(r"\]\(([\w./-]*\.(?:md|png|ipynb|py|txt))?(?:#([\w-]+))?\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_the_reference_has_just_the_public_names():
    rows = (ROOT / "docs" / "reference.md").read_text("utf-8").splitlines()
    listed = {name for row in rows if row.startswith("| `") for name in re.findall(r"`(\w+)`", row.split("|")[1])}
    assert listed | {"SymlearnError"} == set(sl.__all__)
