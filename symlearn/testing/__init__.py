"""Assertions for users' own tests."""

__all__: list[str] = []
