"""Reasoning about matrices of symbolic size."""
