"""Risks and best predictors under a named distribution. SymPy proposes them, and mpmath must agree.

`answers` does the `working` once for each case of the `parameters`. That takes means under a `population`, as
`integrals` over the `pieces` on which an expression has one formula, and finds `optima`. Each result leaves a check,
which `quadrature` then runs on numbers. `forms` tidies what is shown.
"""
