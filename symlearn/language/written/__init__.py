"""What the user wrote, before SymPy and Python evaluated it.

`intake` is what the public functions call. `frames` finds the call in its `sources`, `notebooks` or `bytecode`, and
`replay` reads it into a `recipe`: names by `scope` and `bindings`, `calls` as far as `purity` allows, `containers` by
item.
`rebuilding` follows the recipe again, and hides from SymPy the operands of each operation that it would spoil.

A value that cannot be followed is taken as it is, unless something was spoiled in one of its `origins`: all the code
that `flows` says can have made it. Then it is refused. So is one that `branches` on how a symbol is written, that
lacks a divisor which its `outlines` have, or that has `roundings` which cannot be undone.

What is asked of a float itself is taken as it comes: `Rational(0.1)` is not 1/10, and `1 // 0.1` is 9.
"""
