"""From files to a stream of words, formulas and comments, each with its place.

`files` opens and decodes. `tokens` cuts LaTeX as TeX would, and `markdown` and `notebooks` give the same tokens for
Markdown. `macros` expands them, with the commands of `definitions`, `conditionals`, `programming`, `packages` and
`inputs`. `passages` gathers them into words, formulas and the marks of the document's structure.
"""
