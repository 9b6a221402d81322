"""Printing.

`layout` turns a term into `boxes`, which `text`, `latex` and `web.mathml` spell. `exposition` turns a theorem into
`blocks`, which `terminal`, `markdown`, `tex` and `web` write out; `formats` makes the files of a document, and `files`
saves them. What an author typed comes in through `prose` and `formulas`, and the checker's words through `messages`.
`fragments` and `notebook` serve the methods of verdicts, derivations and theorems.

A new format is a new writer of boxes and of blocks. A new notation is a new table in `notations`, which hands the
printers a `lexicon.Lexicon`.
"""
