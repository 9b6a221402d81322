"""LaTeX documents and their PDF."""
