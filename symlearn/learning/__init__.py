"""Answers about learning problems, computed on request."""

__all__: list[str] = []
