"""The language: inert SymPy nodes, and the converter to and from the kernel's terms.

`node` is the base of the nodes, which are in `variables`, `nodes`, `binders` and, for learning theory, `data`, `laws`,
`losses`, `classes` and `risks`; `callables` lets them take Python functions, which `probing` tries at numbers.
`definitions` (with `tracing` and `library`), `recursion` and `spaces` let the user add to the language.
`written` undoes what SymPy evaluated. `translator` converts. On the way to terms, `forward` asks each node, or else
`readings` for SymPy's own classes. On the way back, `backward` takes the first of the `spellings` that `likeness`
accepts. `roles`, `sizes`, `errors` and `dependence` need no SymPy.
"""
