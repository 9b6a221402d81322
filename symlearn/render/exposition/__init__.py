"""What a document says, in no particular format.

`theorems.Author` turns statements, derivations and theorems into blocks. It asks `outline` what is said where,
`settings` what has been said already, `wording` for the hypotheses in words, and `failures` for why
something is not proved.
"""
