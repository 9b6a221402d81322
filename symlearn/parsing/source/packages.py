"""The commands of packages whose notation is plain LaTeX in short. Sizes and spacing are left out."""

import re
from functools import cache

from .arguments import Macro
from .macros import Expander
from .standard import MACROS
from .tokens import tokenise

# Each line is names :: xparse's parameters :: body.
_PHYSICS = r"""
qty quantity :: t\big t\Big t\bigg t\Bigg :: \physics@fenced
physics@fenced :: :: \@ifnextchar({\physics@round}{\@ifnextchar[{\physics@square}{\@ifnextchar|{\physics@bars}{\Bqty}}}
physics@round :: r() :: \left(#1\right)
physics@square :: r[] :: \left[#1\right]
physics@bars :: r|| :: \left\lvert#1\right\rvert
pqty :: l m :: \left(#2\right)
bqty :: l m :: \left[#2\right]
Bqty :: l m :: \left\{#2\right\}
vqty abs absolutevalue :: l m :: \left\lvert#2\right\rvert
norm :: l m :: \left\lVert#2\right\rVert
order :: l m :: \mathcal{O}\left(#2\right)
comm commutator :: l m m :: \left[#2,#3\right]
acomm anticommutator pb poissonbracket :: l m m :: \left\{#2,#3\right\}
eval evaluated :: s :: \@ifnextchar({\physics@round@at}{\@ifnextchar[{\physics@square@at}{\physics@at}}
physics@at :: m :: \left.#1\right\rvert
physics@round@at :: r(| :: \left.\left(#1\right)\right\rvert
physics@square@at :: r[| :: \left.\left[#1\right]\right\rvert
mqty matrixquantity smqty :: s :: \physics@matrix
physics@matrix :: :: \@ifnextchar({\physics@p}{\@ifnextchar[{\physics@b}{\@ifnextchar|{\physics@v}{\physics@m}}}
physics@p :: r() :: \pmqty{#1}
physics@b :: r[] :: \bmqty{#1}
physics@v :: r|| :: \vmqty{#1}
physics@m :: m :: \begin{matrix}#1\end{matrix}
pmqty Pmqty spmqty :: m :: \begin{pmatrix}#1\end{pmatrix}
bmqty sbmqty :: m :: \begin{bmatrix}#1\end{bmatrix}
vmqty svmqty mdet smdet matrixdeterminant :: m :: \begin{vmatrix}#1\end{vmatrix}
vb vectorbold :: s m :: \IfBooleanTF#1{\boldsymbol{#2}}{\mathbf{#2}}
va vectorarrow :: s m :: \vec{\mathbf{#2}}
vu vectorunit :: s m :: \hat{\mathbf{#2}}
vdot dotproduct :: :: \cdot
cross cp crossproduct :: :: \times
grad gradient :: g :: \nabla\IfValueT{#1}{#1}
div divergence :: g :: \nabla\cdot\IfValueT{#1}{#1}
curl :: g :: \nabla\times\IfValueT{#1}{#1}
laplacian :: g :: \nabla\cdot\nabla\IfValueT{#1}{#1}
physics@power :: m :: \IfValueT{#1}{^{#1}}
dd differential :: o g :: \mathrm{d}\physics@power{#1}\IfValueT{#2}{#2}
var variation :: o g :: \delta\physics@power{#1}\IfValueT{#2}{#2}
physics@ratio :: m m m m :: \frac{#1\physics@power{#2}#3}{#1#4\physics@power{#2}}
physics@d :: m m m m :: \IfValueTF{#4}{\physics@ratio{#1}{#2}{#3}{#4}}{\physics@ratio{#1}{#2}{}{#3}}
dv derivative :: s o m g :: \physics@d{\mathrm{d}}{#2}{#3}{#4}
fdv functionalderivative :: s o m g :: \physics@d{\delta}{#2}{#3}{#4}
pdv pderivative partialderivative :: s o m g g :: \physics@partial{#2}{#3}{#4}{#5}
physics@partial :: m m m m :: \IfValueTF{#4}{\physics@mixed{#2}{#3}{#4}}{\physics@d\partial{#1}{#2}{#3}}
physics@mixed :: m m m :: \frac{\partial^2#1}{\partial#2\partial#3}
trace :: :: \operatorname{tr}
flatfrac :: m m :: #1/#2
bra :: s m t\ket :: \IfBooleanTF#3{\physics@contracted{#2}}{\left\langle#2\right\rvert}
physics@contracted :: m s m :: \braket{#1}{#3}
ket :: s m :: \left\lvert#2\right\rangle
braket ip innerproduct :: s m g :: \left\langle#2\middle\vert\IfValueTF{#3}{#3}{#2}\right\rangle
ketbra op dyad outerproduct :: s m g :: \ket{#2}\left\langle\IfValueTF{#3}{#3}{#2}\right\rvert
ev expval expectationvalue :: s s m g :: \IfValueTF{#4}{\mel{#4}{#3}{#4}}{\left\langle#3\right\rangle}
mel matrixel matrixelement :: s s m m m :: \left\langle#3\middle\vert#4\middle\vert#5\right\rangle
qq qqtext :: s m :: \quad\text{#2}\quad
qc qcomma :: :: ,\quad
"""
_WORDS = "if then else otherwise unless given using assume since let for all even odd integer and or as in"
_POWERED = "sin cos tan sinh cosh tanh log ln"  # an option before their argument is a power
_FENCING = "exp det Pr"  # a group after these is printed in braces
_FAMILIES = {
    _WORDS: r"qNAME :: s :: \quad\text{NAME}\quad",
    "rank erf": r"NAME :: :: \operatorname{NAME}",
    "tr Tr Re Im": r"NAME :: g :: \operatorname{NAME}\IfValueT{#1}{\left(#1\right)}",
    _FENCING: r"NAME :: g :: \physics@NAME\IfValueT{#1}{\left(#1\right)}",
    _POWERED: r"NAME :: o d() :: \physics@NAME\IfValueTF{#2}{\physics@power{#1}(#2)}{\IfValueT{#1}{[#1]}}",
}
_PHYSICS += "\n".join(line.replace("NAME", name) for names, line in _FAMILIES.items() for name in names.split())

_COMMATH = r"""
dif :: :: \mathrm{d}
od tod dod :: o m m :: \frac{\mathrm{d}\IfValueT{#1}{^{#1}}#2}{\mathrm{d}#3\IfValueT{#1}{^{#1}}}
pd tpd dpd :: o m m :: \frac{\partial\IfValueT{#1}{^{#1}}#2}{\partial#3\IfValueT{#1}{^{#1}}}
del intoo :: o m :: \left(#2\right)
sbr intcc :: o m :: \left[#2\right]
intoc :: o m :: \left(#2\right]
intco :: o m :: \left[#2\right)
cbr set :: o m :: \left\{#2\right\}
abs envert :: o m :: \left\lvert#2\right\rvert
norm enVert :: o m :: \left\lVert#2\right\rVert
"""

_BRAKET = r"""
bra Bra :: m :: \left\langle#1\right\rvert
ket Ket :: m :: \left\lvert#1\right\rangle
braket Braket :: m :: \left\langle#1\right\rangle
set Set :: m :: \left\{#1\right\}
"""
_PACKAGES = {"physics": _PHYSICS, "commath": _COMMATH, "braket": _BRAKET}

# A project often carries copies of these. They use more of TeX than is followed here.
_DISTRIBUTED = re.compile(
    r"physics|commath|ams(math|thm|symb|fonts)|mathtools|bm|bbm|dsfont|nicefrac|cancel|ntheorem|thmtools|natbib|cleveref"
    r"|hyperref|url|algorithm(ic|icx|2e)?|algpseudocode|fancyhdr|lineno|eso-pic|x?color|(sub)?caption|subfig(ure)?"
    r"|enumitem|todonotes|etoolbox|xparse|ifthen|comment|environ|import|ulem|soul|booktabs|microtype|listings"
)


def is_distributed(package: str) -> bool:
    return bool(_DISTRIBUTED.fullmatch(package))


@cache
def _macros(package: str) -> dict[str, Macro]:
    source = [rf"\let\physics@{name}\{name}" for name in f"{_FENCING} {_POWERED}".split() if package == "physics"]
    for line in _PACKAGES[package].strip().split("\n"):
        names, parameters, body = (part.strip() for part in line.split("::"))
        source += [rf"\DeclareDocumentCommand\{name}{{{parameters}}}{{{body}}}" for name in names.split()]
    stream = Expander()
    stream.expanded(tokenise("".join(source)))
    return {name: macro for name, macro in stream.macros.items() if name not in MACROS}


def load(stream: Expander, package: str) -> None:
    """Of these, only physics replaces what is defined already."""
    for name, macro in _macros(package).items() if package in _PACKAGES else ():
        if package == "physics" or name not in stream.macros:
            stream.define(name, macro)
