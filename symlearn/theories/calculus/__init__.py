"""Limits and derivatives. `differentials` computes the sum, product and chain rules."""

from . import derivatives, difference_quotients, extreme_values, limits  # noqa: F401
