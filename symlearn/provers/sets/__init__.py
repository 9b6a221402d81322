"""Finite sets, which are reduced to ranges of integers.

`listing` shows that a set is finite. `sums` turns a sum over a set into one over a range, which is its normal form,
and `counting` has what is known of a cardinality. `regions` compares sums over different sets, and `binders` puts a
range for the set under a quantifier or a supremum.
"""
