import os
import random
import re
import shutil
from dataclasses import replace

import pytest
from matplotlib.figure import Figure

from symlearn.checking.report import Report
from symlearn.kernel.binding import apply, lam
from symlearn.kernel.statement import Statement
from symlearn.kernel.terms import INT, REAL, function_sort, matrix_sort, node, num, variable
from symlearn.publishing.book import Book, Section
from symlearn.render import files
from symlearn.render.blocks import Document, Picture
from symlearn.render.fragments import chain_latex, entry_latex
from symlearn.render.pictures import picture
from symlearn.render.prose import parse
from symlearn.render.signatures import SIGNATURE, stamped
from symlearn.render.terminal import chain_text, entry_text, statement_text
from symlearn.render.tex import pdf
from symlearn.render.tex.document import source as tex_source
from symlearn.render.tex.typeset import paragraph
from symlearn.render.text import prose_text
from symlearn.sampling.rows import Outcome, Row
from symlearn.theories.functions import HALF

REPORT = Report(
    (
        Row(
            "part 1",
            "t = 2; X ~ Exponential(1) & 50%",
            Outcome.HOLDS,
            "le",
            0.13534,
            0.5,
            (0.13, 0.14),
            None,
            0.3,
            20000,
        ),
        Row(
            "part 2", "[a setting] " * 12, Outcome.VIOLATED, "eq", -1.2353e-120, -12345.6, (0, 1e-9), None, -1, 2000000
        ),
        Row("part 3", "no law was found", Outcome.TOO_SMALL),
    ),
    0,
    1e-6,
)


def document(entries, reports=None):
    sections = [Section(entry, report=(reports or {}).get(entry.name)) for entry in entries]
    return tex_source(Book("Derivations", sections).document())


def article(*blocks):
    body = "\n\n".join(blocks)
    return (
        f"\\documentclass{{article}}\\usepackage{{amsmath,amssymb}}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"
    )


def test_the_document_compiles_cleanly_and_the_same_each_time(entries, typeset):
    source = document(list(entries.values()), {"markov": REPORT})
    assert source.isascii()
    assert source == document(list(entries.values()), {"markov": REPORT})
    assert typeset(source).pdf.startswith(b"%PDF")
    short = document([entries["markov"]])
    assert typeset(short).pdf == typeset(short).pdf


def test_fragments_need_only_amsmath_and_amssymb(entries, typeset, statement_latex):
    chains = [part for entry in entries.values() for part in entry.parts]
    blocks = [*map(entry_latex, entries.values()), *map(chain_latex, chains)]
    typeset(article(r"\sloppy", *blocks, *(statement_latex(chain.statement) for chain in chains)))


def _random_side(rng, depth):
    if not depth:
        return rng.choice([variable(name) for name in ("x", "W", "m", "eps", "sigma_1", "w_star", "cost")] + [num(12)])
    a, b = _random_side(rng, depth - 1), _random_side(rng, rng.randrange(depth))
    shapes = [a + b, a - b, a * b, a / b, a**2 + b, node("abs", a - b), node("exp", a) * b, node("expect", a + b)]
    shapes += [node("sum", lam(INT, lambda i: a), 1, variable("n", INT)) - b, node("prob", a <= b), (a + b) ** HALF]
    return rng.choice([*shapes, node("named", a - b, data=("group", "estimation error")) + b])


def test_no_chain_is_overfull(entry_of, typeset):
    rng, words = random.Random(2), "by the Markov inequality with $W_m>0$ summing MINIMUM width"
    made = [
        entry_of(
            f"random {count}",
            [_random_side(rng, rng.randint(1, 6)) for _ in range(4)],
            [" ".join(rng.choices(words.split(), k=rng.randint(0, 12))) for _ in range(3)],
        )
        for count in range(40)
    ]
    typeset(document(made))


def test_consecutive_parts_are_one_chain_and_hypotheses_are_said_once(entries):
    assert entry_text(entries["markov"]).split("\n\n")[2:] == [
        "Let X be a nonnegative random variable, and let t > 0. Each expectation here is assumed finite. Then\n"
        "    P(X > t) ≤ P(X ≥ t) ≤ E[X]/t",
        "Proof:\nWe have\n"
        "    P(X > t)\n"
        "      ≤ P(X ≥ t)      a larger event\n"
        "      = E[1{X ≥ t}]   definition of probability\n"
        "      ≤ E[X/t]        the indicator is at most X/t\n"
        "      = E[X]/t        linearity",
    ]


def test_parts_under_different_hypotheses_stay_apart(entries):
    first, second = entries["markov"].parts
    more = replace(second.statement, given=(*second.statement.given, variable("t") < 5))
    printed = entry_text(replace(entries["markov"], parts=(first, replace(second, statement=more))))
    assert "(a) P(X > t) ≤ P(X ≥ t)\n(b) Suppose that t < 5. Then\n    P(X ≥ t) ≤ E[X]/t" in printed


def test_types_and_sizes_come_from_the_sorts():
    d, delta, f = variable("d", INT), variable("delta"), variable("f", function_sort(REAL, REAL))
    v = variable("v", function_sort(INT, matrix_sort(d, 1)), random=True)
    given = (d >= 1, delta > 0, delta < 1, node("mutual", lam(INT, lambda i: apply(v, i))))
    assert " ".join(statement_text(Statement(apply(f, delta) > 0, given)).split()) == (
        "Let d be a positive integer, f a function ℝ → ℝ, and v₁, v₂, … independent random vectors in ℝ^d. "
        "Let δ ∈ (0, 1). Then f(δ) > 0"
    )


def test_independence_of_some_terms_is_not_said_of_all():
    z = variable("Z", function_sort(INT, REAL), random=True)
    even = node("mutual", lam(INT, lambda i: apply(z, 2 * i)))
    printed = statement_text(Statement(even, (even,)))
    assert "independent random" not in printed
    assert "Z_{2i} for i ∈ ℤ are independent" in printed


def test_citations_lemmas_and_computed_values(entries):
    source = document([entries["markov"], entries["hoeffding"]])
    assert r"by Theorem~\ref{thm:markov}" in source
    assert "by Hoeffding's lemma" in source  # not in this document
    assert r"\label{fact:2.1}" in source and r"Fact~\ref{fact:2.1}" in source
    assert r"with $t = 4n\varepsilon/" in source


def test_what_is_not_proved_is_not_dressed_as_proved(entries):
    source = document([entries["slip"]])
    assert r"\begin{theorem}" not in source and r"\begin{proof}" not in source
    for wanted in (r"\overset{?}{=}", r"\textbf{Refuted}", r"\textbf{Only tested}", "the left side is 4"):
        assert wanted in source
    assert re.search(r"= x² \+ 1 +\[refuted\]", chain_text(entries["slip"].parts[0]))


def test_the_table_shows_both_sides_and_the_error(entries):
    source = document([entries["markov"]], {"markov": replace(REPORT, rows=REPORT.rows[:1])})
    assert r"& 1 & $0.1353 \le 0.5$ $\pm 0.005$ & consistent" in source and "Exponential" not in source
    source = document([entries["markov"]], {"markov": REPORT})
    assert r"\textbf{violated}" in source and "It fails with part 2" in source


@pytest.mark.parametrize(
    ("typed", "plain", "typeset"),
    [
        (r"as $\eta_i^2 \leq \frac12$ here", "as η_i² ≤ (1/2) here", r"as $\eta_i^2 \le \frac{1}{2}$ here"),
        (r"$\mathbb{E} e^{-tX}$", "Ee^{−tX}", r"$\mathbb{E}e^{-tX}$"),
        ("from $5 to $6", "from $5 to $6", r"from \ensuremath{\$}5 to \ensuremath{\$}6"),
        ("5% & a_b", "5% & a_b", r"5\% \& a\_b"),
        (r"$\input{x}$", r"$\input{x}$", r"\ensuremath{\$}\textbackslash{}input\{x\}\ensuremath{\$}"),
        ("Rényi's α", "Rényi's α", r"R\'{e}nyi's \ensuremath{\alpha}"),
    ],
)
def test_prose(typed, plain, typeset):
    assert (prose_text(parse(typed)), paragraph(parse(typed), 40)) == (plain, typeset)


def test_any_prose_or_name_compiles(typeset, statement_latex):
    rng = random.Random(1)
    parts = [
        *"$$$$\\{}{}^_^_'%#&~[]x2 é̂ε≤²ℝ漢",
        r"\frac",
        r"\sqrt",
        r"\hat",
        r"\text{a}",
        r"\log",
        r"\sum",
        r"\par",
        r"\,",
    ]
    samples = ["".join(rng.choices(parts, k=rng.randint(1, 7))) for _ in range(1500)]
    blocks = [paragraph(parse(form), 40) for sample in samples for form in (sample, f"${sample}$")]
    blocks += [statement_latex(Statement(variable(sample) ** 2 > 1)) for sample in samples[:400]]
    assert r"\par" not in "".join(blocks)
    typeset(article(*blocks), overfull=True)


def test_a_figure_cannot_float_away():
    assert "begin{figure}" not in tex_source(Document(["Title"], [Picture("line", ["A line"], None)]))


def test_a_compile_error_names_its_cause(typeset):
    with pytest.raises(files.OutputError, match="Undefined control sequence"):
        typeset(article(r"\nosuchcommand"))


def test_there_is_no_shell_escape(typeset):
    assert "ESCAPE=0" in typeset(article(r"\typeout{ESCAPE=\the\pdfshellescape}x")).log


def test_a_failed_write_leaves_every_earlier_file_whole(tmp_path, monkeypatch):
    signed = SIGNATURE.encode()
    paths = [tmp_path / "notes.tex", tmp_path / "notes.pdf"]
    files.save(dict.fromkeys(paths, signed + b"old"))
    written = []

    def fill_the_disk(descriptor):
        written.append(descriptor)
        if len(written) == 2:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fill_the_disk)
    with pytest.raises(files.OutputError, match="No space left"):
        files.save(dict.fromkeys(paths, signed + b"new"))
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == dict.fromkeys(paths, stamped(signed + b"old"))


def test_a_save_whose_drafts_another_run_clears_still_ends_whole(tmp_path, monkeypatch):
    signed, sync = SIGNATURE.encode(), os.fsync
    mine, theirs = {tmp_path / "a.tex": signed + b"a", tmp_path / "b.tex": signed + b"b"}, {tmp_path / "c.tex": signed}

    def another_run(descriptor):
        monkeypatch.setattr(os, "fsync", sync)
        files.save(theirs)

    monkeypatch.setattr(os, "fsync", another_run)
    files.save(mine)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == {
        p: stamped(c) for p, c in (mine | theirs).items()
    }


@pytest.mark.parametrize("engine", ["pdflatex", "lualatex"])
def test_a_figure_is_the_same_each_time_and_tex_can_include_it(engine, monkeypatch):
    if not shutil.which(engine):
        pytest.skip(f"{engine} is not installed")
    monkeypatch.setattr(pdf, "_ENGINES", [engine])
    figure = Figure(figsize=(2, 1))
    assert (drawn := picture(figure, "pdf")) == picture(figure, "pdf")
    source = tex_source(Document(["Title"], [Picture("line", ["A line"], figure)]))
    assert "figures/line.pdf" in pdf.compile_pdf(source, {"figures/line.pdf": drawn}).log
