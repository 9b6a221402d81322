"""Working out integrals, showing that they exist, and comparing them.

A `scope` is the inside of one integral. `evaluation` lists the methods, each of which gives the theorem that the
integral exists and equals something: by `pieces`, by the `fundamental` theorem with a guess from `antiderivatives`, by
`substitutions` that lead to Euler's integrals, and failing those by `existence` alone. `comparisons` proves
inequalities, and `laws` and `named_laws` turn a mean into integrals. `ranges` says where such a mean is finite.
"""
