"""Deciding one step, from the step itself and as little else as will do.

`verdicts` is the way in. `posing` reads a step as a statement, with less or more of its context; `proving` proves that
and finds what the proof rests on, and `lemmas` brings in earlier results at other values of their letters. For a step
that is not proved, `suspects` chooses the context or `abstraction` in which to look for a slip, and `slips` weighs the
evidence, above all the small `edits` that would mend it. `faults` need no proof.
"""
