"""Arithmetic on scalars: the facts about each atom, the forms of a comparison, and the call to the solver."""
