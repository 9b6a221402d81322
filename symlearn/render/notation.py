"""How the notions of learning theory are written. A notation maps the role of a `named` term to its layout."""

from .printer import Rule

DEFAULT: dict[str, Rule] = {}
