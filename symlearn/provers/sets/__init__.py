"""Finite sets, which are reduced to ranges of integers.

`listing` shows that a set is finite, and `enumerations` chooses a list of its members. `sums` has the normal form of a
sum over a set, which mentions no list, and `counting` what is known of such a sum. `regions` compares sums over
different sets. `binders` restates a goal and its facts along chosen lists, for the methods that know only ranges.
"""
