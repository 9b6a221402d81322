"""Derivatives, gradients, limits and series."""
