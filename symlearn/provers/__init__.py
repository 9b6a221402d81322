"""Proof search. Nothing here is trusted: it can only ask the kernel.

A `context` holds the `facts`, with what follows from them in `knowledge`. `search` takes a goal apart by its logical
form, `simplify/` gives normal forms, and `comparisons/` lists the tactics for a comparison. `citing/` finds the
theorems and lemmas that bear on a goal: named mathematics is a lemma, not code. The other folders hold the
methods, by area. `derived_rules` combines rules, `algebra` looks at terms, and `proposals` computes answers to check.
`combinations` finds the points and the weight at which a fact such as convexity bears on a goal.
"""
