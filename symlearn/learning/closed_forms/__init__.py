"""Risks and best predictors under a named distribution. SymPy proposes them, and mpmath must agree."""
