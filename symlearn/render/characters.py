"""Unicode characters in LaTeX that needs only amsmath and amssymb. Text passed through here is never obeyed."""

import unicodedata
from functools import lru_cache

_SPELLED = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi"
GREEK = dict(zip([*_SPELLED.split(), "psi", "omega"], "αβγδεζηθικλμνξπρστυφχψω", strict=True))
GREEK |= {name.title(): letter.upper() for name, letter in GREEK.items() if letter in "γδθλξπσυφψω"}
# Those that LaTeX has a command for.
FUNCTION_NAMES = {"exp", "log", "ln", "sin", "cos", "tan", "sinh", "cosh", "tanh", "det", "dim", "ker", "arg", "Pr"}
FUNCTION_NAMES |= {"max", "min", "inf", "sup", "lim", "liminf", "limsup"}
_COMMANDS = (
    "≤le ≥ge ≠ne ∈in ∉notin ⊆subseteq ⊂subset ∪cup ∩cap →to ←leftarrow ↦mapsto ↓downarrow ↑uparrow ⟺iff ⟹implies "
    "⇒Rightarrow ⇔Leftrightarrow ×times ·cdot ⋅cdot ±pm ∓mp ∞infty ∇nabla ∂partial ∫int ∑sum ∏prod √surd ⊤top ᵀtop "
    "†dagger …dots ∣mid ‖Vert ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil ⟨langle ⟩rangle ℓell ∀forall ∃exists ≈approx ∼sim ⊥perp "
    "∅emptyset ¬neg ∧wedge ∨vee ∘circ ≡equiv ∝propto ϵepsilon ϕphi ϑvartheta µmu ςvarsigma ≪ll ≫gg "
    "∖setminus"
)
MATH = {letter: "\\" + name for name, letter in GREEK.items()} | {e[0]: "\\" + e[1:] for e in _COMMANDS.split()}
MATH |= dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))
MATH |= {"ε": r"\varepsilon", "φ": r"\varphi", "−": "-", "′": r"\prime", "𝟙": r"\mathbf{1}", "°": r"{}^\circ"}
MATH |= {"ᵀ": r"{}^\top", "½": r"\tfrac{1}{2}", "¼": r"\tfrac{1}{4}", "¾": r"\tfrac{3}{4}", "⅓": r"\tfrac{1}{3}"}
MATH |= {"{": r"\{", "}": r"\}"}
_ALPHABETS = {"DOUBLE-STRUCK CAPITAL": "mathbb", "SCRIPT CAPITAL": "mathcal", "MATHEMATICAL BOLD": "mathbf"}
_POSITIONS = {"<super>": "^", "<sub>": "_"}

# The default font encoding has no proper glyph for several of these.
_TEXT = {sign: "\\" + sign for sign in "#%&_{}"} | {
    "$": r"\ensuremath{\$}",
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\ensuremath{\sim}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": "{`}",
    "–": "--",
    "—": "---",
    "‘": "{`}",
    "’": "'",
    "“": "{``}",
    "”": "''",
    "\u00a0": "~",
    "…": r"\dots{}",
    "§": r"\ensuremath{\mathsection}",
}
_NAMED = ["ss", "o", "O", "l", "L", "ae", "AE", "oe", "OE", "i"]
_TEXT |= {letter: f"{{\\{name}}}" for letter, name in zip("ßøØłŁæÆœŒı", _NAMED, strict=True)}
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc", strict=True)
)
TEXT_COMMANDS = {*_NAMED, *_ACCENTS.values(), "j"}  # that prose needs, whatever a notation makes of them
_MATH_ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0307": "dot"}


def clusters(text: str) -> list[str]:
    """Each character, decomposed, with the accents that belong to it."""
    found: list[str] = []
    for character in unicodedata.normalize("NFC", text):
        if found and unicodedata.combining(character):
            found[-1] += character
        else:
            found.append(character if character in MATH else unicodedata.normalize("NFD", character))
    return found


def in_math(cluster: str) -> str | None:
    """A letter or sign in math mode, if it has a form there."""
    base, marks = cluster[0], cluster[1:]
    if marks:
        inner = in_math(cluster[:-1])
        return rf"\{_MATH_ACCENTS[marks[-1]]}{{{inner}}}" if inner and marks[-1] in _MATH_ACCENTS else None
    if base in MATH or base.isascii():
        return MATH.get(base, base if base.isalnum() or base in "+-=<>()[]|/*!,.:;'" else None)
    plain = unicodedata.normalize("NFKC", base)
    if plain == base or len(plain) != 1 or not (inner := in_math(plain)):
        return None
    if position := _POSITIONS.get(unicodedata.decomposition(base).partition(" ")[0]):
        return f"{{}}{position}{{{inner}}}"
    alphabet = next((font for style, font in _ALPHABETS.items() if style in unicodedata.name(base, "")), None)
    return rf"\{alphabet}{{{inner}}}" if alphabet else inner


@lru_cache(maxsize=4096)
def escape(text: str) -> str:
    """Text for LaTeX's text mode. A character that the standard fonts lack is shown by its code point."""
    return "".join(map(_in_text, clusters(text)))


def _in_text(cluster: str) -> str:
    base, marks = cluster[0], cluster[1:]
    if not marks and (base in _TEXT or base.isspace()):
        return _TEXT.get(base, " ")
    if not marks and base.isascii() and base.isprintable():
        return base
    if base.isascii() and base.isalpha() and all(mark in _ACCENTS for mark in marks):
        letter = f"\\{base}" if base in "ij" else base
        for mark in marks:
            letter = f"\\{_ACCENTS[mark]}{{{letter}}}"
        return letter
    if spelled := in_math(cluster) or MATH.get(base):
        return rf"\ensuremath{{{spelled}}}"
    return "".join(f"{{[}}U+{ord(character):04X}{{]}}" for character in unicodedata.normalize("NFC", cluster))
