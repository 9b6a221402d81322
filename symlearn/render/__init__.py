"""Printing.

`layout` turns a term into `boxes`, which `text` and `latex` spell. `outline` and `wording` arrange a theorem, which
`terminal`, `fragments` and `document` write out. A new format is a new writer of boxes; a new notation is a new table.
"""
