"""The trusted core: terms, their meaning, and the only rules that make a Theorem."""

from . import functions as functions
