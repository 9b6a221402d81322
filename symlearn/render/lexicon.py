"""A notation as the printers use it. `notations` has the user's side, and checks what goes into one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from .boxes import Box
from .formulas import template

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


@dataclass(frozen=True)
class Lexicon:
    templates: Mapping[str, str] = field(default_factory=dict)  # LaTeX, for those of FIELDS that are not the default
    symbols: Mapping[str, str] = field(default_factory=dict)  # LaTeX, by a variable's name
    macros: Mapping[str, str] = field(default_factory=dict)
    kept: frozenset[str] = frozenset()  # the macros that stay in the LaTeX

    @property
    def is_default(self) -> bool:
        return not self.templates and not self.symbols

    def filled(self, source: str, slots: Mapping[str, Box] = {}) -> Box:
        """A template, symbol or macro of this notation, with boxes put for its placeholders."""
        box = template(source, slots, self.macros, keep=self.kept)
        assert box is not None
        return box

    def expanded(self, names: Iterable[str] | None = None) -> Lexicon:
        """With these macros written out, or with all of them for a format that has none."""
        return replace(self, kept=frozenset() if names is None else self.kept.difference(names))


DEFAULT = Lexicon()
