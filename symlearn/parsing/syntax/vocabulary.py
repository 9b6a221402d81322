"""The commands and words of mathematics, each under one spelling."""

import re

from ...kernel.terms import OPERATORS
from ...render.characters import GREEK
from ...theories import functions


def _spellings(table: str) -> dict[str, str]:
    """`a b c | d e` gives a for b and c, and d for e. Each also stands for itself."""
    return {name: group.split()[0] for group in table.split(" | ") for name in group.split()}


def commands(names: str) -> set[str]:
    return {"\\" + name for name in names.split()}


def kernel_function(name: str) -> str:
    """The key of the kernel's record for a function of numbers that is written so: `atan` for `arctan`. Or nothing."""
    for spelling in (name, re.sub("^arc?", "a", name)):
        record = functions.FUNCTIONS.get(spelling)
        if record and record.takes and "bool" not in record.takes:
            return spelling
    return ""


LETTERS = {f"\\{name}": f"\\{name}" for name in (*GREEK, "ell", "vartheta", "varrho", "varsigma", "varpi", "hbar")}
LETTERS |= {"\\varepsilon": "\\varepsilon", "\\varphi": "\\varphi", "\\imath": "i", "\\jmath": "j"}
LETTERS |= {f"\\var{name}": f"\\{name}" for name in GREEK if name.istitle()}

RELATIONS = _spellings(
    r"= | < \lt | > \gt | \le \leq \leqslant \leqq | \ge \geq \geqslant \geqq | \ne \neq"
    r" | := \coloneqq \coloneq \triangleq \doteq \defeq \Coloneqq | =: \eqqcolon | \equiv | \gets \leftarrow"
    r" | \approx \simeq \approxeq \cong | \propto | \sim | \lesssim | \gtrsim | \ll | \gg | \asymp | \in | \notin"
    r" | \subseteq \subset | \supseteq \supset | \to \rightarrow \longrightarrow | \downarrow \searrow"
    r" | \uparrow \nearrow | \mapsto | \succeq \succcurlyeq | \succ | \preceq \preccurlyeq | \prec | \perp \bot \Perp"
    r" | \subsetneq | \nsubseteq | \nleq | \ngeq | \vdash | \models | \leadsto \rightsquigarrow | \ni | \leftrightarrow"
)
ARROWS = _spellings(
    r"\iff \Leftrightarrow \Longleftrightarrow | \implies \Rightarrow \Longrightarrow \therefore"
    r" | \impliedby \Leftarrow \Longleftarrow"
)
SIGNS = _spellings(
    r"+ | - | \cdot \cdotp \bullet | * \ast \star | \times | / \div \slash | , | ; | : \colon | ! | . | \pm | \mp"
    r" | \mid | \cup | \cap | \setminus \backslash | \top \intercal | \dagger \dag | \circ | \infty | \nabla | \partial"
    r" | \dots \ldots \cdots \dotsc \dotsb \dotsm \hdots \vdots \ddots | \forall | \exists | \prime | \odot"
    r" | \emptyset \varnothing | \neg \lnot | \wedge \land | \vee \lor | \# | \otimes | \oplus | \ominus"
    r" | \oslash | \bmod \mod | \triangle \bigtriangleup | \diamond | \circledast | \boxtimes | \sqcup \uplus"
)
OPERATIONS = commands("odot circ otimes oplus ominus oslash bmod triangle diamond circledast boxtimes")
OPENING = _spellings(r"( \lparen | [ \lbrack | \{ \lbrace | \langle | \lfloor | \lceil")
CLOSING = _spellings(r") \rparen | ] \rbrack | \} \rbrace | \rangle | \rfloor | \rceil")
OPENING |= {"\\lvert": "|", "\\lVert": "\\|"}
CLOSING |= {"\\rvert": "|", "\\rVert": "\\|"}
BARS = {"|": "|", "\\vert": "|", "\\|": "\\|", "\\Vert": "\\|", "\\parallel": "\\|"}

FUNCTIONS = _spellings(
    "log ln | exp | sin | cos | tan | sinh | cosh | tanh | sign sgn | det | tr Tr trace Trace | rank rk"
)
MOMENTS = _spellings("E | P Pr Prob prob | Var var V | Cov cov")
BINDERS = _spellings("sum | prod | int | lim | max | min | sup | inf | argmin | argmax | arginf | bigcup | bigcap")
BINDERS |= {op: op for op, it in OPERATORS.items() if it.definition and it.takes in ("lambda int int", "lambda lambda")}
WORDS = FUNCTIONS | MOMENTS | BINDERS | {"arg": "arg"}
# Runs of letters that are a name, and no product, even without \mathrm.
BARE_WORDS = {*FUNCTIONS, "Pr", "Var", "var", "Cov", "cov", "max", "min", "argmin", "argmax", "lim"} - {"rk"}
BARE_NAMES = {"MSE", "RSS", "SSE", "TSS", "KL", "ELBO", "MLE", "MAP", "OLS", "ReLU", "diag", "err", "std", "SD"}
BARE_NAMES |= {"TP", "FP", "TN", "FN", "TPR", "FPR", "TNR", "FNR", "AUC", "AIC", "BIC", "SSR", "SST", "ESS"}
BARE_NAMES |= {"loss", "Loss", "bias", "Bias", "cost", "risk", "mean", "sqrt"}
OTHER_FUNCTIONS = commands("arctan arcsin arccos cot sec csc coth dim ker deg gcd lg diag")

FONTS = _spellings(
    r"\mathbf \boldsymbol \bm \pmb \bf \mathbfit \symbf \bold | \mathcal \cal | \mathscr | \mathfrak"
    r" | \mathbb \mathds \mathbbm \Bbb \mathbbold"
)
UPRIGHT = commands("mathrm operatorname mathsf mathtt mathit rm sf it operatornamewithlimits")
TEXT = commands("text textrm textnormal textit textbf textsf texttt textup mbox hbox emph textsc intertext")
TEXT |= commands("shortintertext parbox")
ACCENTS = _spellings(r"\hat \widehat | \bar \overline \widebar | \tilde \widetilde | \vec | \dot | \ddot | \check")
ACCENTS |= {"\\underline": "\\underline"}
FRACTIONS = dict.fromkeys(commands("frac dfrac tfrac cfrac nicefrac sfrac"), "frac")
FRACTIONS |= dict.fromkeys(commands("binom dbinom tbinom"), "binom")

SIZES = {f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")}
SIZES |= commands("left right middle mleft mright")
SILENT = commands(
    "displaystyle textstyle scriptstyle limits nolimits nonumber notag qedhere qed checkmark relax allowbreak small"
    " footnotesize scriptsize tiny large Large normalsize strut mathstrut protect pause hfill displaybreak xspace"
    " raggedright centering boldmath square blacksquare Box hline nobreak ! noindent"
)
SPACES = {"~", "\\", "\\ ", *commands(", ; : > thinspace enspace medspace thickspace space")}
DISCARDED = commands(
    "label hspace vspace phantom hphantom vphantom color mspace noalign footnote marginpar"
)  # with their argument
REFERENCES = commands("ref eqref cref Cref autoref cite")
WRAPPERS = commands("mathop mathrel mathbin mathord ensuremath boxed smash mathclap mathllap mathrlap lefteqn")
WRAPPERS |= commands("cancel bcancel mathnormal shoveleft shoveright substack mathopen mathclose Aboxed")
OVERLAYS = commands("alert uncover visible onslide")  # not \only, whose arguments may be alternatives

# What sites and packages define so often that a missing preamble need not hide it.
COMMON = {f"\\{letter}": f"\\mathbb{{{letter}}}" for letter in "ERNZ"} | {"\\Re": "\\mathbb{R}", "\\%": "/100 \\,"}
