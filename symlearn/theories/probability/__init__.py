"""Expectation, independence, conditioning and product laws. `measurability` says what is a function of what."""

from . import conditioning, expectation, independence, products  # noqa: F401
