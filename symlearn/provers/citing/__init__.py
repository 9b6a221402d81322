"""Using theorems: guess an instance, prove its hypotheses, and reach the goal from it.

`citations` tries those that an author names, and the catalogue; `descent` finds where in a goal they apply,
and `trust` keeps account of those that are not proved. The library's lemmas come in an `index`; `instances`
finds those whose `patterns` occur, for the tactics in `comparisons/lemmas.py`. Both go through `matching`.
"""
