"""What an environment, a div or a directive is, whatever its author called it."""

import re

ASIDE, STRUCK = "aside", "struck"
NOTE = "aside in a paragraph"  # which waits for the paragraph to end
DISPLAYS = {"equation", "align", "alignat", "flalign", "gather", "multline", "eqnarray", "displaymath", "dmath"}
DISPLAYS |= {"IEEEeqnarray", "aligned", "split", "gathered", "empheq", "xalignat", "xxalignat", "numcases"}
LEVELS = {"\\part": 1, "\\chapter": 2, "\\section": 3, "\\subsection": 4, "\\subsubsection": 5}

_SPELLINGS = (
    "theorem thm theo thrm satz théorème teorema | lemma lem lemme lema | proposition prop prp | corollary cor coro"
    " | claim clm | fact observation obs property | definition def defn defi dfn définition"
    " | assumption assump asm assum axiom | example exm exmp examples counterexample beispiel exemple"
    " | remark rem rmk remarks bemerkung remarque | exercise exr exer exc aufgabe exercice"
    " | problem prob question homework | proof pf beweis preuve | solution sol soln answer | conjecture conj cnj"
)
STATEMENTS = {name: group.split()[0] for group in _SPELLINGS.split(" | ") for name in group.split()}
_ASIDES = {"abstract", "quote", "quotation", "displayquote", "verse", "epigraph", "pull-quote", "todo", "aside"}
_ASIDES |= {"margin", "marginfigure", "margintable", "column-margin", "sidebar", "notes", "content-hidden"}


def statement_in(title: str) -> str:
    """The kind of statement that a printed title names, as in "Main Theorem", or the empty string."""
    words = re.findall(r"[^\W\d_]+", re.sub(r"\\[A-Za-z@]+", " ", title).lower())
    return next((STATEMENTS[word] for word in words[:2] if word in STATEMENTS), "")


def kind_of(name: str, title: str = "") -> str:
    """A statement's kind, `aside`, or else the name."""
    plain = name.lower().rstrip("*")
    by_name = STATEMENTS.get(plain.removeprefix("my")) or (ASIDE if plain in _ASIDES else name.rstrip("*"))
    return statement_in(title) or by_name


def theorem_kind(name: str, title: str) -> str:
    """Of what \\newtheorem declares. Under any title, what it assumes ends with it, unless it is there to last."""
    if re.match(r"(?i)notation|convention|setting|setup|condition|hypothesis", title):
        return "assumption"
    kind = kind_of(name, title)
    return kind if kind in STATEMENTS else "remark"


def is_scope(kind: str) -> bool:
    """Whether what is assumed within it ends with it."""
    return kind in STATEMENTS or kind in (ASIDE, STRUCK, NOTE)
