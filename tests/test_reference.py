"""docs/reference/ is what the source says today, its links lead somewhere, and its examples run."""

import doctest
import inspect
import re
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest
import sympy as sp
import typer
from markdown_it import MarkdownIt

import symlearn as sl
from symlearn.checking import registry
from symlearn.cli import app
from symlearn.kernel.theorem import RULES
from symlearn.render.lexicon import FIELDS

reference = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[1] / "tools" / "reference.py")))
FOLDER = reference.DOCS / "reference"
NAMES = ("api.md", "commands.md", "axioms.md")
PLACES = [place for places in reference.TOPICS.values() for place in places.split()]


def written(name):
    return (FOLDER / name).read_text("utf-8")


def test_the_pages_are_up_to_date():
    stale = [path.name for path, page in reference.pages().items() if written(path.name) != page]
    assert not stale, "run `make reference`"


def test_each_public_name_has_one_entry_under_its_own_anchor():
    headings = re.findall(r"^### `(\w+)`$", written("api.md"), re.M)
    assert sorted(name for name in headings if name in sl.__all__) == sorted(sl.__all__)


def test_each_rule_has_one_row_with_its_statement_and_warrant():
    assert sorted(re.findall(r"^\| `(\w+)` \(.+\) \| .+ \| .+ \|$", written("axioms.md"), re.M)) == sorted(RULES)


def test_each_command_has_all_its_flags_and_each_has_help():
    sections = dict(re.findall(r"^## `symlearn (\S+)`\n(.*?)(?=^## |\Z)", written("commands.md"), re.M | re.S))
    for name, command in typer.main.get_command(app).commands.items():
        assert all(p.help for p in command.params), name
        flags = {flag for p in command.params for flag in (*p.opts, *p.secondary_opts) if flag.startswith("--")}
        assert flags <= set(re.findall(r"--[\w-]+", sections[name])), name


def test_the_docstring_of_notation_has_every_template():
    assert set(FIELDS) <= set(re.findall(r"`(\w+)`", sl.Notation.__doc__))


def test_a_member_or_rule_that_is_not_described_is_an_error():
    with pytest.raises(LookupError, match="Verdict.colour"):
        list(reference.entry(sl.Verdict, ["Verdict", ".colour"], []))
    with pytest.raises(LookupError, match="Warrant"):
        reference.rule(sl.check)


@pytest.mark.parametrize("name", NAMES)
def test_the_anchors_are_distinct_and_the_links_lead_to_them(name):
    headings = re.findall(r"^#+ (.*)", page := written(name), re.M)
    anchors = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
    assert len(anchors) == len(set(anchors))
    assert set(re.findall(r"\]\(#(.*?)\)", page)) <= set(anchors)


@pytest.mark.parametrize("name", NAMES)
def test_no_formula_is_taken_for_markup(name):
    blocks = MarkdownIt().enable("table").parse(written(name).removeprefix(reference.NOTICE))
    tokens = [token for block in blocks for token in (block, *(block.children or ()))]
    assert not {"em_open", "strong_open", "html_inline", "html_block", "ordered_list_open"} & {t.type for t in tokens}
    assert {token.attrs["href"].partition("#")[0] for token in tokens if token.type == "link_open"} <= {"", *NAMES}


@pytest.mark.parametrize("place", [place for place in PLACES if ">>>" in reference.resolved(place).__doc__])
def test_the_example_runs(place, request):
    defined = dict(registry.defined)
    request.addfinalizer(lambda: (registry.defined.clear(), registry.defined.update(defined)))
    names, report = {"__name__": "example", "sp": sp, "sl": sl}, []
    example = doctest.DocTestParser().get_doctest(inspect.getdoc(reference.resolved(place)), names, place, None, 0)
    failed, attempted = doctest.DocTestRunner(verbose=False).run(example, out=report.append)
    assert attempted and not failed, "".join(report)
