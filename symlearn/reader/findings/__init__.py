"""Checking the steps of a document, and reporting on them.

`checking` reads the files and gives each step its status, from the `cache` or else by `judging`. `reports` prints
lines, JSON and annotations, and `page` the HTML.
"""
