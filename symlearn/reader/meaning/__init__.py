"""From trees to typed kernel terms, given what is known of the letters.

`facts` is what is known, and `usage` what a formula suggests. A `Reading` holds the state, and looks up each operator
of a tree in `RULES`, which `arithmetic`, `symbols`, `calls`, `functions`, `blocks`, `analysis` (with `sums`),
`derivatives`, `chance` and `conditions` fill. `sorts` and `sets` type the letters. `statements` is the way in.

A reading that may not be the author's records a `Doubt`: a failure is then no alarm, and after a grave one a proof is
not reported either. A scalar function of the kernel is read by its name, with no entry here.
"""
