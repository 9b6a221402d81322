"""LaTeX and Markdown, read as terms."""

__all__: list[str] = []
