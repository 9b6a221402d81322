import re

import pytest
import sympy as sp
from markdown_it import MarkdownIt

import symlearn as sl
from symlearn.publishing.book import Book, Section
from symlearn.render import markdown
from symlearn.render.notebook import bundle
from symlearn.render.prose import parse

DISPLAYS = re.compile(r"^\$\$\n(.*?)\n\$\$$", re.MULTILINE | re.DOTALL)
INLINE = re.compile(r"(?<!\\)\$(\S.*?)\$")


def as_read(source):
    """The text that a Markdown parser leaves, which must find no markup in it but our guard round a dollar sign."""
    (inline,) = (
        token for token in MarkdownIt().parse(source) if token.type not in ("paragraph_open", "paragraph_close")
    )
    tokens = [token for token in inline.children if token.content not in ("<span>", "</span>")]
    assert {token.type for token in tokens} == {"text"}
    return "".join(token.content for token in tokens)


@pytest.fixture(scope="module")
def source(entries):
    return markdown.source(Book("Notes", [Section(entry) for entry in entries.values()]).document())


@pytest.mark.parametrize(
    "typed",
    [
        "<script>x</script>",
        "2*a* _b_ `c` [d](e) ![f](g)",
        "# one",
        "1. first",
        "- item",
        r"\input{x} &amp; $5",
        "> so",
    ],
)
def test_prose_stays_text(typed):
    assert as_read(markdown.line(parse(typed))) == typed


def test_inline_formulas_get_past_the_markdown_parser(source):
    formulas = " and ".join(f"${found}$" for found in INLINE.findall(DISPLAYS.sub("", source)))
    risky = markdown.line(parse(r"$\hat{h}_S$ and $L_{S}$, $w^*$ and $v^*$, $\{a<b\}$, $|x|\,y$"))
    assert len(formulas) > 500
    assert as_read(f"{formulas} {risky}") == f"{formulas} {risky}"


def test_displays_use_only_what_mathjax_and_katex_share(source):
    displays = "".join(DISPLAYS.findall(source))
    assert r"\begin{aligned}" in displays and r"\overset{?}{=}" in displays and "Refuted" in displays
    assert not re.search(r"\\(ensuremath|text[a-z]|parbox|ref|small|tag|input)|[<>$]|\\text\{[^}]*[\\%&_#]", displays)


def test_links_have_targets(source):
    links = set(re.findall(r"\]\(#(.*?)\)", source))
    assert links and links <= set(re.findall('<a id="(.*?)">', source))


def test_what_a_notebook_shows():
    x = sp.Symbol("x", real=True)
    steps = sl.Derivation((x + 1) ** 2).eq(x**2 + 1)
    shown = [steps, sl.check(x**2 >= x), sl.catalogue["markov"], sl.show(x / 2)]
    typeset = [each._repr_mimebundle_()["text/markdown"] for each in shown]
    assert all(DISPLAYS.search(each) for each in typeset)
    assert "Refuted" in typeset[0] and typeset[1].startswith("**Refuted.**") and "**Theorem**" in typeset[2]
    report = bundle(sl.simulate(x**2 >= x - 1, settings=4))
    assert "| Setting | Sides |" in report["text/markdown"] and report["text/plain"].startswith("consistent")
