"""Empirical risk minimisation on data."""

__all__: list[str] = []
