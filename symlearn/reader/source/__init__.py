"""From files to a stream of words, formulas and comments, each with its file and line."""
