"""What a document says: its facts, how long and how surely each holds, and which of its relations are claims.

`document` drives the rest, one of the `sentences` at a time, and `cues` says what its words make of a formula. Facts
come from symlearn's comments, and from `prose` with its `descriptions`; `scopes` keeps them.
`formulas` cuts a formula into chains, `roles` classifies each link, and `chains` makes them `steps`, each with the
facts and earlier results of some `relevance` to it. Nothing here reads a formula as a term.
"""
