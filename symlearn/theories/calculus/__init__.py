"""Limits and derivatives. `differentials` computes the sum, product and chain rules."""

from . import derivatives, limits  # noqa: F401
