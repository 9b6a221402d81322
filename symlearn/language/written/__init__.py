"""What the user wrote, before SymPy and Python evaluated it.

`replay` reads the source of a call into a `recipe`, following names to their assignments by `bindings`. It repeats only
what `purity` allows. `rebuilding` follows the recipe again, and hides from SymPy the operands of each operation that it
would spoil, as when one of the `domains` is lost. `intake` is what the public functions call.
"""
