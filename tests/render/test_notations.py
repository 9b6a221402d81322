import random
import re
import tomllib
from pathlib import Path

import pytest
import sympy as sp

import symlearn as sl
from symlearn.render.lexicon import FIELDS
from symlearn.render.notations import BUILT_IN, NotationError

STORED = Path(__file__).with_name("notation.toml")
EVERY_KEY = STORED.with_name("every-key.toml")

m, d = sp.symbols("m d", positive=True, integer=True)
x, y, guess = sp.symbols("x y y_hat", real=True)
D, loss = sl.Distribution(), sl.Loss()
S, H = sl.Sample(D, m), sl.HypothesisClass("H", D)
h, R, L = sl.Hypothesis("h", H), sl.Risk(loss, D), sl.EmpiricalRisk(loss, S)


@pytest.mark.parametrize(
    ("name", "risks", "prediction", "of_prediction"),
    [
        ("default", r"L_S(h) \le L_{\mathcal{D}}(h)", "h(x)", r"l_y(\hat{y})"),
        ("ssbd", r"L_S(h) \le L_{\mathcal{D}}(h)", "h(x)", r"l_y(\hat{y})"),
        ("mohri", r"\hat{R}_S(h) \le R(h)", "h(x)", r"L(\hat{y}, y)"),
        ("bach", r"\hat{\mathcal{R}}(\theta) \le \mathcal{R}(\theta)", r"f_{\theta}(x)", r"\ell(y, \hat{y})"),
        ("zhang", r"\phi(w, S_n) \le \phi(w, \mathcal{D})", "f(w, x)", r"L(\hat{y}, y)"),
        ("statistics", r"\hat{R}_n(h) \le R(h)", "h(x)", r"l_y(\hat{y})"),
    ],
)
def test_the_textbooks_notations(name, risks, prediction, of_prediction):
    printed = [sl.latex(expr, notation=name) for expr in (L(h) <= R(h), h(x), loss(guess, y))]
    assert printed == [risks, prediction, of_prediction]


def test_a_notation_never_gives_two_things_one_letter():
    n, w = sp.Symbol("n", integer=True), sp.Symbol("w", real=True)
    assert sl.latex(m + n, notation="bach") == "m + n"
    assert sl.latex(w * h(x), notation="zhang") == "wf(h, x)"
    assert sl.latex(x * y, notation=sl.Notation(symbols={"x": "y"})) == "xy"


def test_reasons_follow_the_notation():
    steps = sl.Derivation(h(x) * m).eq(m * sl.Hold(h(x)), why="$h(x)$ and $m$ commute")
    assert r"$f_{\theta}(x)$ and $n$ commute" in steps.latex(notation="bach")
    assert r"Write $f_{\theta}(x)$ for the prediction of $\theta$" in steps.latex(notation="bach")


def test_the_stored_file_still_means_the_same():
    w, X = sp.MatrixSymbol("w", d, 1), sp.MatrixSymbol("X", m, d)
    assert sl.latex(sl.E(L(h)) <= R(h), notation=STORED) == r"\E[\hat{\mathcal{R}}_n(h)] \le \risk{h}"
    assert sl.latex(w.T * X.T, notation=str(STORED)) == r"\boldsymbol{\beta}^{\mathrm{T}}X^{\mathrm{T}}"
    assert sl.show(R(h), notation=STORED).markdown() == "$$\n\\mathcal{R}(h)\n$$"


def _notions():
    A, unlabelled = sp.MatrixSymbol("A", d, d), sl.Distribution(labels=None)
    whole_loss, noise = sl.Loss.of_hypothesis(unlabelled), sl.RandomVariable("Z")
    return [
        (m, "N"),
        (H.contains(h), r"g \in \mathcal{G}"),
        (S, "T_N"),
        (h(x), r"\langle g, \mathbf{x}\rangle"),
        (loss(guess, y), r"c(y, \hat{y})"),
        (whole_loss(sl.Hypothesis("h", unlabelled), y), "Q(y;g)"),
        (R(h), r"\err{\rho}{g}"),
        (L(h), r"\hat{e}_{T_N,N}(g)"),
        (sl.ERM(H, L), "g_N^{T_N}"),
        (sl.BayesPredictor(R), r"g^{\circ}"),
        (sl.BayesRisk(R), r"e^{\circ}"),
        (sl.E(noise), r"\mathbf{E}[Z]"),
        (sl.P(noise > 0), r"\Pr(Z > 0)"),
        (sl.Indicator(noise > 0), r"\chi\{Z > 0\}"),
        (sl.Var(noise), r"\mathbb{V}(Z)"),
        (A.T, r"A^{\mathrm{t}}"),
    ]


def _documented():
    """The keys in the manual's table, with their defaults."""
    manual = (Path(__file__).parents[2] / "docs" / "publish.md").read_text("utf-8")
    rows = [row.split("|") for row in manual.partition("| Key |")[2].partition("\n\n")[0].splitlines()[2:]]
    cells = [[re.findall(r"`\[?(.*?)\]?`", cell) for cell in row[1:3]] for row in rows]
    return {key: default for keys, defaults in cells for key, default in zip(keys, defaults or [{}], strict=True)}


def test_the_stored_file_has_every_key_and_each_still_means_the_same():
    stored = tomllib.loads(EVERY_KEY.read_text("utf-8"))
    assert stored.keys() == _documented().keys() == {*FIELDS, "base", "symbols", "macros"}
    assert [sl.latex(expr, notation=EVERY_KEY) for expr, _ in _notions()] == [wanted for _, wanted in _notions()]
    assert r"\operatorname{err}_ {\rho}(g)" in sl.show(R(h), notation=EVERY_KEY).markdown()


def test_the_documented_defaults_are_what_is_printed():
    spelled_out = sl.Notation(**_documented())
    for expr, _ in _notions():
        assert sl.latex(expr, notation=spelled_out) == sl.latex(expr)


def test_a_file_from_windows_reads_the_same(tmp_path):
    (path := tmp_path / "NOTATION.TOML").write_bytes(b"\xef\xbb\xbf" + STORED.read_bytes().replace(b"\n", b"\r\n"))
    assert repr(sl.Notation.load(str(path))) == repr(sl.Notation.load(STORED))


def test_a_fragment_yields_to_the_documents_own_macro(typeset):
    body = sl.latex(sl.check(R(h) >= 0), notation=STORED)
    own = r"\newcommand{\risk}[1]{\typeout{MINE}#1}"
    for preamble in ("", own):
        source = rf"\documentclass{{article}}\usepackage{{amsmath,amssymb}}{preamble}\begin{{document}}\sloppy {body}"
        assert ("MINE" in typeset(source + "\n\\end{document}").log) == bool(preamble)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"base = 'vapnik'", "choose one of default"),
        (b"rsik = 'R(#h)'", "it has risk"),
        (b"self = 'x'", "no entry 'self'"),
        (b"risk = 'R'", "takes #h"),
        (b"risk = 3", "in a string"),
        (rb"risk = '\input{#h}'", "define it under macros"),
        (rb'hypothesis = "\theta"', "single quotes"),
        (rb'risk = "\mathcal{R}(#h)"', "single quotes"),
        (b"[macros]\ninput = '#1'", "cannot name a macro"),
        (b"[macros]\nloop = '\\loop'", "malformed"),
        (b"[macros]\na = '" + b"#1" * 99 + b"'\nb = '\\a{\\a{\\a{\\a{\\a{x}}}}}'", "more than 1000 signs"),
        (b"macros = 1", "must map names"),
        (b"sample = '" + b"S" * 999 + b"'", "longer than"),
        (b"x = " + b"[" * 5000, "not TOML"),
        ("base = 'bach'".encode("utf-16"), "UTF-8"),
    ],
    ids=range(15),
)
def test_a_bad_file_names_its_fault(tmp_path, content, complaint):
    (path := tmp_path / "bad.toml").write_bytes(content)
    with pytest.raises(NotationError, match=re.escape(complaint)) as caught:
        sl.Notation.load(path)
    assert "bad.toml" in str(caught.value)


def test_any_notation_is_refused_or_compiles(typeset):
    rng, printed = random.Random(0), []
    parts = [*"{}{}()[]^_',R x2+%$&θ", r"\hat", r"\frac", r"\sqrt", r"\text{a}", r"\mac", r"\\", "#1", "#", r"\log"]
    everything = sl.E(L(sl.ERM(H, L))) + sl.P(h(D.X) > 0) + R(sl.BayesPredictor(R)) + sl.BayesRisk(R) + loss(x, y)
    while len(printed) < 150:
        key = rng.choice(list(FIELDS))
        pieces = [*rng.choices(parts, k=rng.randint(1, 4)), *(f"#{slot}" for slot in FIELDS[key][0])]
        body = "".join(rng.choices(parts, k=rng.randint(1, 3)))
        try:
            template = "".join(rng.sample(pieces, len(pieces)))
            notation = sl.Notation(rng.choice(list(BUILT_IN)), macros={"mac": body}, **{key: template})
        except NotationError:
            continue
        printed.append("{" + sl.show(everything, notation=notation).latex() + "}")
    body = "\n\n".join(printed)
    preamble = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}"
    typeset(f"{preamble}\n{body}\n\\end{{document}}", overfull=True)
