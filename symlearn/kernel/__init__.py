"""The trusted core: terms, their meaning, and the only rules that make a Theorem.

Read it in this order:

    terms, signature, functions     what a term is; the operators; the scalar functions, one record each
    binding, build                  substitution and binders; short ways to write terms
    definitions, definedness        what an operator abbreviates; where a term has a value
    theorem, rules/                 sequents, and the rules that make them
    statement                       the sequent that a claim asks for: the one test behind `proved`
    evaluation/                     a statement's truth at one instance: the test behind `refuted` and `undefined`

The other files compute for the rules: normal forms (polynomials, quotients), derivatives (differentials), what is a
function of what (measurability), Arb's intervals (enclosures) and Z3's answers (smt, solver, solver_worker).
"""

from . import functions as functions
