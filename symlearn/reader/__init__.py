"""Checking a document.

`context` gathers its facts and tells claims from definitions, `deciding` decides each step, and `findings` reports.
"""
