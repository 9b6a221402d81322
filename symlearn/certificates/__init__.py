"""Proofs as files."""

__all__: list[str] = []
