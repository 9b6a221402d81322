"""The seed of a test run."""

import os

from ..sampling.errors import BadValue


def chosen_seed(seed: int | None) -> int:
    """The one given, else that of `pytest --symlearn-seed` or $SYMLEARN_SEED, else 0."""
    if seed is not None:
        return seed
    text = os.environ.get("SYMLEARN_SEED") or "0"
    if not (text.isascii() and text.isdigit()):
        raise BadValue(f"SYMLEARN_SEED must be a whole number from 0, not {text!r}")
    return int(text)
