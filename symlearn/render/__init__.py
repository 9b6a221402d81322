"""Printing.

`layout` turns a term into `boxes`, which `text`, `latex` and `web.mathml` spell. `exposition` turns a theorem into
`blocks`, which `terminal`, `markdown`, `tex` and `web` write out. A new format is a new writer of boxes and of blocks;
a new notation is a new table in `notations`.
"""
