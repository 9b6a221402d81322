"""LaTeX documents and their PDF.

`writer` writes blocks as a fragment, and `document` adds what a whole article needs. They leave paragraphs and chains
to `typeset`, long formulas to `breaking`, and tables to `tables`. `pdf` runs the engine.
"""
