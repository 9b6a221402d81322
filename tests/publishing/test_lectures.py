"""A course file with chapters, a setting, definitions and remarks."""

import logging
import re
import textwrap
from itertools import count

import pytest

import symlearn as sl
from symlearn.cli import main
from symlearn.render.markdown import line
from symlearn.render.prose import parse
from symlearn.render.tex.pdf import compile_pdf, engine
from symlearn.render.tex.typeset import paragraph

HEAD = """
import sympy as sp
import symlearn as sl
from symlearn import Derivation

x, y, z = sp.symbols("x y z", real=True)
t = sp.Symbol("t", positive=True)
given = [x**3 >= y]
"""
COURSE = r'''
sl.chapter("Cubes", "A *cube* keeps **order**, at 50% & <b>more</b>.")
sl.setting(t, given, text="Think of $t$ as a scale.")

@sl.define(words="#a exceeds #b by #c")
def Exceeds(a, b, c):
    """The margin may be negative."""
    return a >= b + c

@sl.theorem(auxiliary=True)
def scaled():
    return Derivation(t * x**3, given).ge(t * y)

sl.remark("No sign of $x$ was needed.", title="Signs")
sl.definition("A *shift* adds one number to both sides.", title="Shift")

@sl.theorem
def shifted():
    return Derivation(Exceeds(t * x**3 + 1, t * y, 1), given).holds(using=scaled)

@sl.theorem
def without_it():
    return Derivation(Exceeds(x**2 + y, y, 0), y <= 5).holds()

@sl.theorem
def other_letter():
    t = sp.Symbol("t", nonnegative=True)
    return Derivation(t * x**3, given).ge(t * y)

sl.chapter("Squares")

@sl.theorem
def later():
    return Derivation(x**3 + z**2, given).ge(y)
'''
_serial = count()


def run(folder, body, *arguments, suffix=""):
    path = folder / f"course{next(_serial)}.py"
    path.write_text(HEAD + textwrap.dedent(body), encoding="utf-8")
    with pytest.raises(SystemExit) as stop:
        main([arguments[0], f"{path}{suffix}", *arguments[1:]])
    return stop.value.code or 0


def built(folder, body, *formats, suffix=""):
    options = [word for form in formats for word in ("--format", form)]
    assert run(folder, body, "build", "--no-simulate", "--out", str(folder), *options, suffix=suffix) == 0
    return [(folder / f"notes.{form}").read_text("utf-8") for form in formats]


@pytest.fixture(scope="module")
def notes(tmp_path_factory):
    return dict(
        zip(("md", "tex", "html"), built(tmp_path_factory.mktemp("course"), COURSE, "md", "tex", "html"), strict=True)
    )


def stated(markdown, name):
    return re.search(rf'<a id="thm-{name}"></a>(.*?)\*Proof', markdown, re.DOTALL)[1]


def test_everything_stands_where_it_was_written(notes):
    found = re.findall(
        r"(?m)(?:^## |\*\*)((?:\d \w+|Setting \w+|Lemma [\d.]+|Theorem [\d.]+|Remark|Definition \w+))", notes["md"]
    )
    assert [name.rstrip(".") for name in found] == [
        *("1 Cubes", "Setting 1A", "Lemma 1.1", "Remark", "Definition 1B", "Definition 1C"),
        *("Theorem 1.2", "Theorem 1.3", "Theorem 1.4", "2 Squares", "Theorem 2.1"),
    ]
    assert r"by Lemma~\ref{thm:scaled}" in notes["tex"].replace("By", "by")


def test_a_setting_is_stated_once(notes):
    assert r"Let $t \gt 0$ and $x, y \in \mathbb{R}$. Suppose that $x^3 \ge y$. Think of" in notes["md"]
    for name in ("scaled", "shifted"):
        assert "(in [Setting" in stated(notes["md"], name)
        assert not re.search("Let|Suppose", stated(notes["md"], name))


def test_a_theorem_that_differs_from_its_setting_says_how(notes):
    assert re.search(r"in the notation of \[Setting.*Suppose that \$y \\le 5", stated(notes["md"], "without-it"))
    assert r"Let $t \ge 0$" in stated(notes["md"], "other-letter")
    assert "Setting" not in stated(notes["md"], "later") and r"x^3 \ge y" in stated(notes["md"], "later")


def test_a_theorem_alone_has_all_its_hypotheses(tmp_path, capsys):
    (alone,) = built(tmp_path, COURSE, "md", suffix=":scaled")
    assert "Setting" not in alone and r"x^3 \ge y" in stated(alone, "scaled")
    assert run(tmp_path, COURSE, "show", suffix=":scaled") == 0
    assert "Let t > 0 and x, y ∈ ℝ. Suppose that x³ ≥ y." in capsys.readouterr().out


def test_a_notion_is_defined_once_at_its_parameters(notes):
    assert notes["md"].count("We say that") == 1
    assert r"We say that $a$ exceeds $b$ by $c$ if $a \ge b + c$." in notes["md"]
    assert "The margin may be negative." in notes["md"]


def test_a_setting_cannot_claim_what_no_theorem_assumes(tmp_path, caplog):
    body = """
    sl.setting(x, x**3 >= 7)
    @sl.theorem
    def square():
        return Derivation(x**2).ge(0)
    """
    with caplog.at_level(logging.WARNING, "symlearn"):
        (markdown,) = built(tmp_path, body, "md")
    assert r"\ge 7" not in markdown and "no theorem of this setting assumes x³ ≥ 7" in caplog.text


def test_a_sample_of_another_size_is_introduced_again(tmp_path):
    body = """
    m, D = sp.Symbol("m", integer=True, positive=True), sl.Distribution()
    h, loss = sl.Hypothesis("h", D), sl.Loss()
    sl.setting(sl.EmpiricalRisk(loss, sl.Sample(D, m))(h))
    @sl.theorem
    def same():
        return Derivation(sl.EmpiricalRisk(loss, sl.Sample(D, m))(h)).ge(0)
    @sl.theorem
    def twice():
        return Derivation(sl.EmpiricalRisk(loss, sl.Sample(D, 2 * m))(h)).ge(0)
    """
    (markdown,) = built(tmp_path, body, "md")
    assert "copies" not in stated(markdown, "same")
    assert "Y_{2m}" in stated(markdown, "twice") and "Write" in stated(markdown, "twice")


def test_the_words_are_emphasised_and_stay_text(notes):
    assert r"A \emph{cube} keeps \textbf{order}, at 50\% \& " in notes["tex"]
    assert "A <em>cube</em> keeps <strong>order</strong>, at 50% &amp; &lt;b&gt;" in notes["html"]
    assert "A *cube* keeps **order**, at" in notes["md"]
    if engine():
        assert not re.search("Overfull|undefined", compile_pdf(notes["tex"]).log)


@pytest.mark.parametrize(
    ("typed", "latex"),
    [
        ("a*b*c, 2 * 3 * 4, w* and v*, *args", "a*b*c, 2 * 3 * 4, w* and v*, *args"),
        (r"\*not this\*", "*not this*"),
        ("$w^*$ and $v^*$", "$w^*$ and $v^*$"),
        ("(*an $x$-net*)", r"(\emph{an }$x$\emph{-net})"),
        (r"*\input{x}*", r"\emph{\textbackslash{}input\{x\}}"),
    ],
)
def test_what_is_emphasis(typed, latex):
    assert paragraph(parse(typed)) == latex


def test_markdown_keeps_spaces_outside_the_asterisks():
    assert line(parse("*an $x$ here*")) == "*an* $x$ *here*"


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: sl.setting("x > 0"), "words go in text="),
        (lambda: sl.chapter(""), "needs a title"),
        (lambda: sl.remark(3), "not 3"),
        (lambda: sl.remark("Inside."), "top level"),
    ],
)
def test_misuse_is_named(call, said):
    with pytest.raises(sl.SymlearnError, match=said):
        call()


def test_a_symbol_is_defined_where_its_letters_are_known(tmp_path):
    body = """
    @sl.theorem
    def within():
        gap, half = sl.Named("$g$", x - y), sl.Named("$u$", z / 2)
        square = Derivation(gap**2).ge(0)
        after = Derivation(x**2 + y**2).ge(2 * half, using=square)
        return Derivation(x**2 + y**2).ge(2 * x * y, by=sl.Choose(z, sp.Eq(z, 2 * x * y), after))
    """
    (markdown,) = built(tmp_path, body, "md")
    assert "Write" not in stated(markdown, "within")
    assert re.search(r"(?s)Proof.\* Write \$g = x - y\$.*Fact 1.1.*Choose \$z\$.*Write \$u = z/2\$", markdown)
