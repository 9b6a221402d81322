"""Notations as data: the built-in ones, and a user's own."""

from __future__ import annotations

import copy
import difflib
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..kernel.errors import SymlearnError
from .boxes import Box, Glyph
from .formulas import arity, formula, template

# What a notation can set, with the placeholders that each template must have, and those that it may have.
FIELDS = {
    **dict.fromkeys(("sample_size", "hypothesis", "hypothesis_class", "distribution", "bayes_risk"), ("", "")),
    **dict.fromkeys(("expectation", "probability", "indicator", "variance", "transpose"), ("", "")),
    "sample": ("", "m"),
    "prediction": ("hx", ""),
    "hypothesis_loss": ("hz", ""),
    "loss": ("py", ""),
    "risk": ("h", "D"),
    "empirical_risk": ("h", "Sm"),
    "erm": ("", "hSm"),
    "bayes_predictor": ("", "h"),
}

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


class NotationError(SymlearnError, ValueError):
    """A notation is unknown or malformed."""


class Notation:
    r"""How the notions of learning theory are written: a built-in notation, with any changes of your own.

    `Notation("mohri", risk=r"\risk{#h}", macros={"risk": r"\mathcal{R}(#1)"}, symbols={"w": r"\mathbf{w}"})`
    """

    def __init__(
        self,
        base: str = "default",
        *,
        macros: Mapping[str, str] = {},
        symbols: Mapping[str, str] = {},
        **templates: str,
    ) -> None:
        if not isinstance(base, str) or base not in BUILT_IN:
            raise NotationError(f"there is no notation {base!r}: choose one of {', '.join(BUILT_IN)}, or a .toml file")
        self.templates = BUILT_IN[base] | templates
        self.symbols = _table("symbols", symbols)
        self.macros = {name.removeprefix("\\"): body for name, body in _table("macros", macros).items()}
        self._keeps_macros = True
        for name, body in self.macros.items():
            if not re.fullmatch("[A-Za-z]+", name) or formula(f"\\{name} xx") is not None:
                raise NotationError(f"{name!r} cannot name a macro: use letters only, and no standard command")
            self._require_readable(f"the macro {name}", body, "", "123456789"[: arity(body)])
        for name, source in self.symbols.items():
            self._require_readable(f"the symbol {name}", source, "", "")
        for key, source in templates.items():
            if key not in FIELDS:
                choices = difflib.get_close_matches(key, FIELDS) or FIELDS
                raise NotationError(f"a notation has no entry {key!r}; it has {', '.join(choices)}")
            self._require_readable(key, source, *FIELDS[key])

    def _require_readable(self, what: str, source: object, needed: str, optional: str) -> None:
        if not isinstance(source, str):
            raise NotationError(f"{what} must be LaTeX in a string, not {source!r}")
        if not set(needed) <= set(re.findall(r"#(\w)", source)) <= set(needed + optional):
            takes = [f"#{slot}" for slot in needed] + [f"optionally #{slot}" for slot in optional]
            raise NotationError(f"{what} takes {', '.join(takes) or 'no placeholder'}, but is {source}")
        if template(source, dict.fromkeys(needed + optional, Glyph("x")), self.macros) is None:
            raise NotationError(
                f"{what}, {source}, is malformed or has a command that symlearn does not know: "
                "define it under macros, in terms of standard commands"
            )

    @classmethod
    def load(cls, source: Choice) -> Notation:
        """The built-in notation of this name, or the one in a TOML file."""
        if isinstance(source, Notation):
            return source
        if not isinstance(source, os.PathLike) and not (isinstance(source, str) and source.endswith(".toml")):
            return cls(source)
        import tomllib

        try:
            entries: dict[str, Any] = tomllib.loads(Path(source).read_text(encoding="utf-8-sig"))
            return cls(**entries)
        except OSError as error:
            raise NotationError(f"cannot read the notation {source}: {error.strerror}") from error
        except tomllib.TOMLDecodeError as error:
            raise NotationError(f"{source} is not TOML: {error}. Put LaTeX between single quotes") from error
        except (ValueError, TypeError) as error:
            raise NotationError(f"in {source}: {error}") from error

    def _filled(self, source: str, slots: Mapping[str, Box] = {}) -> Box:
        box = template(source, slots, self.macros, keep=self._keeps_macros)
        assert box is not None
        return box

    def _expanded(self) -> Notation:
        """For a format that has no macros."""
        other = copy.copy(self)
        other._keeps_macros = False
        return other

    def __repr__(self) -> str:
        entries = self.templates | {key: table for key in ("macros", "symbols") if (table := getattr(self, key))}
        return f"Notation({', '.join(f'{key}={value!r}' for key, value in entries.items())})"


def _table(what: str, table: Mapping[str, str]) -> dict[str, str]:
    if not isinstance(table, Mapping) or not all(isinstance(part, str) for item in table.items() for part in item):
        raise NotationError(f"{what} must map names to LaTeX, both in strings, not be {table!r}")
    return dict(table)


DEFAULT = Notation()
Choice = Notation | str | os.PathLike[str]
