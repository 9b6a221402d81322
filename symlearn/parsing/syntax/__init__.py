"""From the tokens of a formula to untyped trees. Nothing here knows what a letter stands for.

`typesetting` and `lettering` turn tokens into `atoms`, by the tables of `vocabulary`. `displays` cuts a formula's atoms
into clauses. The parser gives a `tree`: it is `conditions` on `expressions` on `cursor`, with `operators`, `scripts`,
`labels`, `reach`, `progressions` and `properties` for their parts. What has two readings is marked as a guess, and what
is well formed and has none is `opaque`. `writing` turns a tree into LaTeX again.
"""
