"""Checking the steps of a document, and reporting on them."""
