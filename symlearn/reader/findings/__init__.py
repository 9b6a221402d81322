"""Checking the steps of a document, and reporting on them.

`checking` reads the files and gets each step's outcome, from the `cache` or else by `judging`; `concluding` turns
the outcomes into statuses. `reports` prints lines, JSON and annotations, and `page` the HTML.
"""
