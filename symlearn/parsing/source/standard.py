"""The commands that LaTeX and the AMS packages define, which \\providecommand and \\ifdefined must know of."""

from ...render.characters import GREEK
from .arguments import Macro, macro_of


def commands(names: str) -> set[str]:
    return {"\\" + name for name in names.split()}


STANDARD = commands(
    "arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd hom inf ker lg lim liminf limsup ln log max min"
    " Pr sec sin sinh sup tan tanh bmod pmod mod sum prod int iint oint bigcup bigcap frac dfrac tfrac binom sqrt"
    " varepsilon vartheta varphi varrho varsigma varpi ell hbar imath jmath Re Im infty partial nabla emptyset"
    " varnothing forall exists neg top bot perp prime dagger ast star circ bullet cdot times div pm mp odot otimes"
    " oplus cup cap setminus wedge vee land lor le leq ge geq ne neq leqslant geqslant ll gg approx sim simeq cong"
    " equiv propto prec succ preceq succeq in notin subset subseteq supset supseteq mid to gets mapsto iff implies"
    " rightarrow leftarrow Rightarrow Leftarrow Leftrightarrow triangleq langle rangle lfloor rfloor lceil rceil"
    " lvert rvert lVert rVert vert Vert lbrace rbrace left right middle big Big bigg Bigg dots ldots cdots vdots ddots"
    " hat widehat bar overline underline tilde widetilde vec dot ddot check mathbb mathbf mathcal mathrm mathsf mathit"
    " mathtt mathfrak boldsymbol operatorname text textbf textit textrm emph mbox quad qquad overset underset"
    " underbrace overbrace boxed tag label ref eqref cite section subsection paragraph item footnote caption begin end"
    " par relax documentclass usepackage newcommand ensuremath a b c d i j k l o r t u v H L O P S"
) | {"\\" + name for name in GREEK if name != "omicron"}

# What is plainest as a macro.
MACROS: dict[str, Macro] = {
    **dict.fromkeys(commands("empty @empty long outer protected nonscript ignorespaces unskip"), macro_of("")),
    **dict.fromkeys(commands("@firstoftwo texorpdfstring"), macro_of("#1", 2)),
    **dict.fromkeys(commands("csuse @nameuse"), macro_of(r"\csname#1\endcsname", 1)),
    **dict.fromkeys(commands("csdef @namedef"), macro_of(r"\expandafter\def\csname#1\endcsname", 1)),
    "\\csgdef": macro_of(r"\expandafter\gdef\csname#1\endcsname", 1),
    "\\csedef": macro_of(r"\expandafter\edef\csname#1\endcsname", 1),
    "\\@secondoftwo": macro_of("#2", 2),
    **dict.fromkeys(commands("@firstofone AtEndOfPackage AtEndOfClass"), macro_of("#1", 1)),
    "\\@gobble": macro_of("", 1),
    "\\mathchoice": macro_of("#1", 4),
    "\\@ne": macro_of("1 "),
    "\\z@": macro_of("0 "),
}
