"""What is read from TeX is what pdflatex prints."""

import os
import shutil
import subprocess

import pytest

from symlearn.parsing.errors import DocumentError
from symlearn.parsing.source.passages import Source, tokens_of
from symlearn.parsing.source.tokens import written

PACKAGES = r"\usepackage{amsmath,amssymb,amsthm,mathtools,ifthen,etoolbox,comment,import,environ,pgffor,xargs}"
FILES = {
    "local.cls": r"""\DeclareOption{big}{\def\size{9}}\DeclareOption{small}{\def\size{1}}
        \DeclareOption{no}{\def\size{0}}
        \ExecuteOptions{small}\ProcessOptions\relax\LoadClass{article}\RequirePackage{own}
        \renewcommand\section{\@startsection{section}{1}{0pt}{1ex}{1ex}{\bfseries}}""",
    "own.sty": r"\def\own@#1{[#1]}\def\own@@#1{(#1)}\newcommand\own{\@ifstar\own@\own@@}\AtBeginDocument{\def\late{7}}",
    "early.tex": "$1$ \\endinput $2$\n$3$",
    "part.tex": "$4$",
    "sub/a.tex": r"\input{part}\subimport{deep/}{b}",
    "sub/part.tex": "$5$",
    "sub/deep/b.tex": r"\input{part}",
    "sub/deep/part.tex": "$6$",
}
LATEX = [
    r"\def\n{1}{\def\n{2}$\n$}$\n$ \begin{center}\def\n{3}$\n$\end{center}$\n\def\n{4}\n$ $\n$",
    r"\def\n{1}{{\gdef\n{2}}\def\n{3}}$\n$ \begingroup\def\n{4}\global\let\m\n\endgroup $\n\m$",
    r"\def\n{3}\edef\m{\n\noexpand\n\unexpanded{\n}}\def\n{2}$\m$",
    r"\providecommand{\ln}{\exp}\providecommand{\new}{y}\providecommand{\new}{z}$\ln\new$",
    r"\let\log\relax\providecommand{\log}{L}$\log$ \let\oldxi\xi\renewcommand\xi{\oldxi_0}\edef\z{\xi}$\z$",
    r"\def\pair(#1,#2){#2-#1}\def\upto#1\stop{[#1]}\def\two#1..#2;{#1+#2}$\pair(a,{b,c})\upto x+y\stop\two 1.5..2;$",
    r"\iffalse$1$\iftrue$2$\else$3$\fi\else$4$\fi \unless\iftrue$5$\else$6$\fi",
    r"\newif\ifmine\ifmine$1$\fi\minetrue{\minefalse}\ifmine$2$\else$3$\fi{\global\minefalse}\ifmine$4$\fi",
    r"\let\ifshown\iffalse\iffalse\ifshown$1$\fi$2$\fi\ifshown$3$\else$4$\fi",
    r"\def\n{12}\ifnum\n>9 $1$\else$2$\fi\ifnum-1=1$3$\fi\ifodd\n$4$\fi\ifcase2 $5$\or$6$\or$7$\else$8$\fi",
    r"\ifcase 5 $1$\or$2$\else$3$\fi\ifcase0 $4$\or$5$\else$6$\fi",
    r"\newcounter{v}\setcounter{v}{2}\stepcounter{v}\ifnum\value{v}=3 $\thev$\else$0$\fi",
    r"\def\a{x}\def\b{x}\ifx\a\b$1$\fi\ifx\nothing\undefined$2$\fi\ifx\sin\undefined$3$\fi\ifx\a\empty$4$\fi",
    r"\expandafter\ifx\csname nothing\endcsname\relax$1$\fi\ifdefined\sin$2$\fi\ifcsname nix\endcsname$3$\fi",
    r"\newcommand\f[1]{\if\relax\detokenize{#1}\relax 0\else(#1)\fi}$\f{}\f{\alpha}\f{aa}$",
    r"\newcommand\f[1][]{\ifx\\#1\\E\else E(#1)\fi}\newcommand\g[1]{\ifx&#1&0\else#1\fi}$\f\f[x]\g{}\g{y}$",
    r"\def\m{\ifmmode x\else$y$\fi}\m $\m$ \ensuremath{z}",
    r"\def\one#1{\expandafter\def\csname v#1\endcsname{(#1)}}"
    r"\def\all#1{\ifx\all#1\else\one{#1}\expandafter\all\fi}\all XYZ\all$\vX\vZ$",
    r"\foreach\x in {A,...,C}{\expandafter\xdef\csname w\x\endcsname{[\x]}}$\wA\wC$",
    r"\def\one#1{\csdef{u#1}{#1+}}\forcsvlist\one{p, q}$\up\uq1$",
    r"\newboolean{bo}\setboolean{bo}{true}\ifthenelse{\boolean{bo}\and\not\equal{a}{b}}{$1$}{$2$}"
    r"\ifthenelse{\(1>2\or2>3\)}{$3$}{$4$}\ifthenelse{\isundefined{\nothing}}{$5$}{}",
    r"\newtoggle{t}\iftoggle{t}{$1$}{$2$}\toggletrue{t}\nottoggle{t}{$3$}{$4$}"
    r"$\ifblank{ }{5}{6}\ifnumless{1}{2}{7}{8}$",
    "\\excludecomment{old}\\includecomment{new}\n\\begin{old}\n$1$\n\\end{old}\n\\begin{new}\n$2$\n\\end{new}\n",
    r"\NewDocumentCommand\f{O{2} +m O{#1}}{#1#2+#3}$\f{x},\f[5]{y},\f{z}[{[0]}]$",
    r"\NewDocumentCommand\f{s o t' m}{\IfBooleanTF#1{a}{b}\IfValueT{#2}{#2}\IfBooleanF{#3}{c}#4}$\f*[1]'x\f y$",
    r"\NewDocumentCommand\f{d() r<> D||{0}}{\IfNoValueF{#1}{#1}-#2-#3}$\f(a(b))<c>|d|,\f<e>$",
    r"\NewDocumentCommand\f{e{_^} m}{\IfValueT{#1}{#1}-\IfValueT{#2}{#2}-#3}$\f^a_bc,\f_de,\f g$",
    r"\NewDocumentCommand\g{mm}{#1\IfValueT{#2}{;#2}}\NewDocumentCommand\f{>{\SplitArgument{1}{|}}m}{\g#1}"
    r"$\f{a|b}\f{c}$",
    r"\NewDocumentEnvironment{e}{O{1} m}{$#1+}{+#2$}\begin{e}{2}x\end{e}",
    r"\NewDocumentEnvironment{e}{+b}{$(#1)$}{}\NewEnviron{gone}{}\NewEnviron{twice}{$\BODY\BODY$}"
    r"\begin{e}x\end{e}\begin{gone}$1$\end{gone}\begin{twice}y\end{twice}",
    r"\newenvironment{e}[1][0]{\csname align*\endcsname#1+}{\csname endalign*\endcsname}\begin{e}[2]x\end{e}",
    r"\newenvironment{e}{\displaymath}{\enddisplaymath}\begin{e}x\end{e}",
    r"\newcommandx\f[3][1=a,3=c]{#1#2#3}$\f{b}\f[x]{y}[z]$",
    r"$\ip{u}{v}\ip*{a}{b}\ip[]{c}{d}\pr{A}$",
    r"\input{early}\import{sub/}{a}\input{part}",
    r"\IfFileExists{part}{$1$}{$2$}\InputIfFileExists{absent}{$3$}{$0$}\InputIfFileExists{part}{$7$}{}",
    r"$\size\own{a}\own*{b}\late$",
]
DELIMITERS = r"""\DeclarePairedDelimiterX\ip[2]{\langle}{\rangle}{#1,#2}
    \DeclarePairedDelimiterXPP\pr[1]{P}(){!}{#1}"""
PHYSICS = [
    r"$\qty(a+(b))^2 \qty[c] \qty{d} \qty|e| \pqty{f} \bqty{g}$",
    r"$\abs{x}^2 \abs*{y} \norm{z} \order{n} \comm{A}{B}$",
    r"$\dv{x} f + \dv{f}{x} + \dv[2]{f}{x} + \dv{x}(g) + \dd{x} + \dd[3]{y} + \dd z$",
    r"$\pdv{x} f + \pdv[2]{f}{x} + \pdv{f}{x}{y}$",
    r"$\vb{a} \expval{X} \ip{u}{v} \bra{a}\ket{b} \Tr(A) \tr B \rank A \sin[2](x) \log(y) \exp(z) \qq{if} 1$",
    r"$\mqty(a & b) \mqty[c & d]$",
]


def passages(folder, text):
    path = folder / "notes.tex"
    return list(Source(path, [folder]).passages(tokens_of(text, str(path)), path))


def formulas(folder, text):
    return [written(p.tokens).replace(" ", "") for p in passages(folder, text) if p.kind in ("inline", "display")]


def warnings(folder, text):
    return [passage.text for passage in passages(folder, text) if passage.kind == "warning"]


def document(preamble, pages):
    """A 0 keeps each page from being empty."""
    body = "".join(f"\\begingroup {page}\\endgroup\\par 0\\newpage\n" for page in pages)
    return f"{preamble}\n\\pagestyle{{empty}}\\begin{{document}}\n{body}\\end{{document}}"


def printed(folder, text):
    if not (shutil.which("pdflatex") and shutil.which("pdftotext")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("TeX is not installed")
    (folder / "job.tex").write_text(text)
    run = subprocess.run(["pdflatex", "-interaction=nonstopmode", "job"], cwd=folder, capture_output=True, text=True)
    if ".sty' not found" in run.stdout and not os.environ.get("CI"):
        pytest.skip("a TeX package is not installed")
    assert run.returncode == 0, run.stdout[-3000:]
    pages = subprocess.check_output(["pdftotext", "-raw", "job.pdf", "-"], cwd=folder, text=True).split("\f")
    return ["".join(page.split()) for page in pages[:-1]]


@pytest.mark.parametrize(
    ("preamble", "cases"),
    [
        (r"\documentclass[big]{local}" + PACKAGES + DELIMITERS, LATEX),
        (r"\documentclass{article}\usepackage{physics}", PHYSICS),
    ],
    ids=["latex", "physics"],
)
def test_the_formulas_print_as_their_source_does(tmp_path, preamble, cases):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    read = [passages(tmp_path, document(preamble, [case])) for case in cases]
    assert [passage for page in read for passage in page if passage.kind == "warning"] == []
    pages = [" ".join(f"${written(p.tokens)}$" for p in page if p.kind in ("inline", "display")) for page in read]
    ours = printed(tmp_path, document(r"\documentclass{article}\usepackage{amsmath}", pages))
    theirs = printed(tmp_path, document(preamble, cases))
    assert dict(zip(cases, ours, strict=True)) == dict(zip(cases, theirs, strict=True))


def test_the_conditions_of_an_algorithm_are_not_texs(tmp_path):
    text = r"\If{$a$} $b$ \Else $c \iff d$ \EndIf"
    assert (formulas(tmp_path, text), warnings(tmp_path, text)) == (["a", "b", r"c\iffd"], [])


def test_includeonly(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.tex").write_text(f"${name}$")
    assert formulas(tmp_path, r"\includeonly{b}\include{a}\include{b}\input{a}") == ["b", "a"]


def test_a_package_defines_nothing_unless_it_is_loaded(tmp_path):
    assert formulas(tmp_path, r"$\dv{x}\qty(a)$") == [r"\dv{x}(a)"]
    assert formulas(tmp_path, r"\usepackage{commath}$\del{a}\od{f}{x}$") == [
        r"\left(a\right)\frac{\mathrm{d}f}{\mathrm{d}x}"
    ]


@pytest.mark.parametrize(
    "text",
    [
        r"\ifdim\textwidth>1pt \def\c{2}\else\def\c{3}\fi $\c$",
        r"\newif\ifa\ifelsewhere\atrue\fi $\ifa 1\else 2\fi$",
        r"$\ifthenelse{\lengthtest{1pt<2pt}}{1}{2}$",
        r"\ExplSyntaxOn\NewDocumentCommand\f{m}{\int_eval:n{#1}}\ExplSyntaxOff $\f{1}$",
        r"\NewDocumentCommand\f{>{\SplitList{;}}m}{#1} $\f{1;2}$",
        r"$x < 0 \or x > 1$",
        r"\def\a{\csname\a\endcsname} $\a$",
        r"\def\a{x\a} $\edef\b{\a}$",
    ],
)
def test_a_formula_that_is_in_doubt_holds_a_fault(tmp_path, text):
    (formula,) = (passage for passage in passages(tmp_path, text) if passage.kind == "inline")
    assert any(token.text[0] == "\0" for token in formula.tokens)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (r"\ifsolutions $x = 1$ \else $x = 2$ \fi", r"\ifsolutions was not decided"),
        (r"\ifboolexpr{togl{a}}{$x = 1$}{}", r"\ifboolexpr was not decided"),
        (r"\iffalse $x = 1$", r"has no \fi"),
        (r"\begin{verbatim} $x = 1$", "never ended"),
        (r"\beq x^2 \le \frac12 \eeq", "outside any formula"),
        (r"\catcode`\!=3 !x = 1!", r"\catcode"),
    ],
)
def test_nothing_is_skipped_in_silence(tmp_path, text, said):
    (warning,) = warnings(tmp_path, text)
    assert said in warning


def test_a_package_that_is_misread_takes_nothing_of_the_document(tmp_path):
    (tmp_path / "odd.sty").write_text(r"\def\c{3} $ words { \iffalse")
    assert [(p.kind, written(p.tokens)) for p in passages(tmp_path, r"\usepackage{odd}$\c$")] == [("inline", "3")]


def test_a_copy_of_a_distributed_package_is_not_followed(tmp_path):
    (tmp_path / "bm.sty").write_text(r"\def\bm#1{\setbox0}")
    assert formulas(tmp_path, r"\usepackage{bm}$\bm{x}$") == [r"\bm{x}"]


def test_formulas_within_text_within_a_formula(tmp_path):
    text = r"$a\text{if {$b$}}$ \(c\text{\(d\)}\) \(\text{e\) $f$"
    assert formulas(tmp_path, text) == [r"a\text{if{$b$}}", r"c\text{\(d\)}", r"\text{e", "f"]


def test_bodies_that_never_end_are_limited(tmp_path):
    with pytest.raises(DocumentError, match="never closed"):
        passages(tmp_path, r"\excludecomment{a}" + (r"\begin{a}" + "." * 1000) * 120)
