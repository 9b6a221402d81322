"""Notations and exercises."""

__all__: list[str] = []
