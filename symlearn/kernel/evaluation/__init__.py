"""Exact evaluation of a statement at an instance. `refuted`, `undefined` and `tested` rest on this alone."""

from .instance import Instance, Law
from .judgement import Judgement, Prover, Ruling, exposed, judge

__all__ = ["Instance", "Judgement", "Law", "Prover", "Ruling", "exposed", "judge"]
