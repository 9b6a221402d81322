"""From files to a stream of words, formulas and comments, each with its file and line.

`files` opens and decodes. `tokens` cuts LaTeX as TeX would, and `markdown` gives the same tokens for Markdown and
notebooks. `macros` expands them, and `passages` gathers them into words and formulas, following each input.
"""
