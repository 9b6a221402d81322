"""Notations as a user names or writes them: the built-in ones, and a user's own."""

from __future__ import annotations

import difflib
import os
import re
from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from ..kernel.errors import SymlearnError
from .boxes import Glyph, descendants
from .formulas import arity, formula, template
from .lexicon import FIELDS, Lexicon

BUILT_IN: dict[str, dict[str, str]] = {
    "default": {},
    "ssbd": {},
    "mohri": {"loss": "L(#p, #y)", "empirical_risk": r"\hat{R}_{#S}(#h)", "risk": "R(#h)", "bayes_risk": "R^*"},
    "bach": {
        "sample_size": "n",
        "sample": r"\mathcal{D}_{#m}",
        "hypothesis": r"\theta",
        "hypothesis_class": r"\Theta",
        "prediction": "f_{#h}(#x)",
        "loss": r"\ell(#y, #p)",
        "empirical_risk": r"\hat{\mathcal{R}}(#h)",
        "risk": r"\mathcal{R}(#h)",
        "bayes_risk": r"\mathcal{R}^*",
    },
    "zhang": {
        "sample_size": "n",
        "sample": "S_{#m}",
        "hypothesis": "w",
        "hypothesis_class": r"\Omega",
        "prediction": "f(#h, #x)",
        "hypothesis_loss": r"\phi(#h, #z)",
        "loss": "L(#p, #y)",
        "empirical_risk": r"\phi(#h, #S)",
        "risk": r"\phi(#h, #D)",
        "bayes_risk": r"\phi_*",
    },
    "statistics": {
        "sample_size": "n",
        "sample": r"(X_i, Y_i)_{i \le #m}",
        "empirical_risk": r"\hat{R}_{#m}(#h)",
        "risk": "R(#h)",
        "erm": r"\hat{#h}_{#m}",
        "bayes_predictor": "#h^*",
        "bayes_risk": "R^*",
    },
}
_LONGEST, _MOST_SIGNS = 300, 1000  # of a template: characters as typed, and signs once its macros are written out
# What the printed LaTeX relies on, and what would let a fragment read, write or redefine anything.
_RESERVED = re.compile(
    "begin|end.*|text.*|math.*|operatorname|over.*|under.*|.*box|.*space|.*style|.*skip|.*penalty|small|strut|item|par|"
    "label|ref|tag|qed.*|relax|(sub)?section|caption|theorem|lemma|claim|proof|input|include.*|open.*|read.*|write.*|"
    "immediate|special|.?def|let|.*code|csname|.*command|pdf.*|.*lua|expandafter|if.*|else|fi|the|[lr][vV]ert"
)


class NotationError(SymlearnError, ValueError):
    """A notation is unknown or malformed."""


class Notation:
    r"""How the notions of learning theory are written: a built-in notation, with any changes of your own.

    `base` is `default`, `ssbd`, `mohri`, `bach`, `zhang` or `statistics`, which `symlearn notations` compares. The
    middle four follow the textbooks by Shalev-Shwartz and Ben-David; Mohri, Rostamizadeh and Talwalkar; Bach; and
    Zhang. `symbols` maps a symbol's name to its LaTeX. `macros` maps a macro's name to its definition, with `#1` to
    `#9`. The other keywords are templates:

    | Template | Default | Placeholders; those in brackets are optional |
    |---|---|---|
    | `sample_size`, `hypothesis` | `m`, `h` | |
    | `hypothesis_class`, `distribution` | `\mathcal{H}`, `\mathcal{D}` | |
    | `sample` | `S` | (`#m`, the size) |
    | `prediction` | `#h(#x)` | `#h`, `#x` |
    | `loss` | `l_{#y}(#p)` | `#p`, the prediction; `#y`, the label |
    | `hypothesis_loss` | `\ell(#h, #z)` | `#h`, `#z` |
    | `risk` | `L_{#D}(#h)` | `#h`, (`#D`) |
    | `empirical_risk` | `L_{#S}(#h)` | `#h`, (`#S`, `#m`) |
    | `erm` | `\hat{#h}_{#S}` | (`#h`, `#S`, `#m`) |
    | `bayes_predictor` | `#h_{\mathrm{bayes}}` | (`#h`) |
    | `bayes_risk` | `L_{\mathrm{bayes}}` | |
    | `expectation`, `probability`, `indicator` | `\mathbb{E}`, `\mathbb{P}`, `\mathbf{1}` | |
    | `variance`, `transpose` | `\operatorname{Var}`, `\top` | |

    A value has at most 300 characters, and may use your macros and the commands that symlearn prints in prose. LaTeX
    output keeps the macros, and a fragment uses `\providecommand`, so that your preamble's definition wins. Other
    formats write them out. An entry is ignored in a theorem where it would give two things one symbol.

    >>> bold = sl.Notation("mohri", symbols={"x": r"\vect{x}"}, macros={"vect": r"\mathbf{#1}"})
    >>> print(sl.latex(2 * sp.Symbol("x"), notation=bold))
    2\vect{x}
    """

    def __init__(
        self,
        /,
        base: str = "default",
        *,
        macros: Mapping[str, str] = {},
        symbols: Mapping[str, str] = {},
        **templates: str,
    ) -> None:
        if not isinstance(base, str) or base not in BUILT_IN:
            raise NotationError(f"there is no built-in notation {base!r}: choose one of {', '.join(BUILT_IN)}")
        macros = {name.removeprefix("\\"): body for name, body in _table("macros", macros).items()}
        symbols = _table("symbols", symbols)
        for name, body in macros.items():
            if not re.fullmatch("[A-Za-z]+", name) or _RESERVED.fullmatch(name) or formula(f"\\{name} xx"):
                raise NotationError(f"{name!r} cannot name a macro: use letters only, and no standard command")
            _require_readable(f"the macro {name}", body, macros, optional="123456789"[: arity(body)])
        for name, source in symbols.items():
            _require_readable(f"the symbol {name}", source, macros)
        for key, source in templates.items():
            if key not in FIELDS:
                keys = [*FIELDS, "base", "symbols", "macros"]
                choices = difflib.get_close_matches(key, keys) or keys
                raise NotationError(f"a notation has no entry {key!r}; it has {', '.join(choices)}")
            _require_readable(key, source, macros, *FIELDS[key])
        self._lexicon = Lexicon(BUILT_IN[base] | templates, symbols, macros, frozenset(macros))

    @classmethod
    def load(cls, source: Choice, /) -> Notation:
        """The `Notation` for a built-in name or the path of a TOML file, so that the file is read only once.

        The file is UTF-8, and has the arguments of `Notation` as its keys, with LaTeX between single quotes. An unknown
        key is an error.
        """
        if isinstance(source, Notation):
            return source
        if not isinstance(source, os.PathLike) and not (isinstance(source, str) and source.lower().endswith(".toml")):
            try:
                return cls(source)
            except NotationError as error:
                raise NotationError(f"{error}, or name a .toml file") from None
        import tomllib

        try:
            entries: dict[str, Any] = tomllib.loads(Path(source).read_text(encoding="utf-8-sig"))
            return cls(**entries)
        except OSError as error:
            raise NotationError(f"cannot read the notation {source}: {error.strerror}") from error
        except UnicodeDecodeError as error:
            raise NotationError(f"{source} is not in UTF-8, as TOML must be: save it in that encoding") from error
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise NotationError(f"{source} is not TOML: {error}. Put LaTeX between single quotes") from error
        except ValueError as error:
            raise NotationError(f"in {source}: {error}") from error

    def __repr__(self) -> str:
        own = self._lexicon
        entries = {**own.templates, "macros": own.macros, "symbols": own.symbols}
        return f"Notation({', '.join(f'{key}={value!r}' for key, value in entries.items() if value)})"


Choice = Notation | str | os.PathLike[str]


def lexicon_of(choice: Choice) -> Lexicon:
    return Notation.load(choice)._lexicon


def _require_readable(
    what: str, source: object, macros: Mapping[str, str], needed: str = "", optional: str = ""
) -> None:
    if not isinstance(source, str):
        raise NotationError(f"{what} must be LaTeX in a string, not {source!r}")
    if any(not character.isprintable() and character != "\u00a0" for character in source):
        raise NotationError(
            f"{what} is {source!r}, in which a backslash has been taken for an escape: "
            "put LaTeX on one line, between single quotes in TOML and in a raw string in Python"
        )
    if len(source) > _LONGEST:
        raise NotationError(f"{what} is longer than {_LONGEST} characters")
    if not set(needed) <= set(re.findall(r"#(\w)", source)) <= set(needed + optional):
        takes = [f"#{slot}" for slot in needed] + [f"optionally #{slot}" for slot in optional]
        raise NotationError(f"{what} takes {', '.join(takes) or 'no placeholder'}, but is {source}")
    box = template(source, dict.fromkeys(needed + optional, Glyph("x")), macros)
    if box is None:
        raise NotationError(
            f"{what}, {source}, is malformed or has a command that symlearn does not know: "
            "define it under macros, in terms of standard commands"
        )
    if any(islice(descendants(box), _MOST_SIGNS, None)):
        raise NotationError(f"{what} has more than {_MOST_SIGNS} signs once its macros are written out")


def _table(what: str, table: Mapping[str, str]) -> dict[str, str]:
    if not isinstance(table, Mapping) or not all(isinstance(part, str) for item in table.items() for part in item):
        raise NotationError(f"{what} must map names to LaTeX, both in strings, not be {table!r}")
    return dict(table)
