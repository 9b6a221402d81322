"""Markdown as the tokens of the LaTeX that would say the same.

`rules` teaches markdown-it the blocks of Pandoc, Quarto, MyST and MkDocs. `blocks` turns each block into tokens, and
`spans` what lies within a paragraph.
"""

from ..tokens import Token


def markdown_tokens(source: str, file: str) -> list[Token]:
    from .blocks import Blocks  # markdown-it takes a while to import

    return Blocks(source, file).tokens()
