"""The logic: terms, their meaning, and the only way to make a Theorem. The mathematics is in `theories`.

Read it in this order:

    terms, signature                what a term is; how an operator is declared
    binding, build                  substitution and binders; short ways to write terms
    definitions, definedness        what an operator abbreviates; where a term has a value
    theorem, logic, arithmetic      sequents, and the rules of inference
    recursion, spaces               definition by recursion; sort variables
    statement, means                the sequent that a claim asks for: the one test behind `proved`

The other files compute for arithmetic: normal forms (polynomials, quotients) and Z3's answers (smt, solver).
"""
