"""From trees to typed kernel terms, given what is known of the letters.

`facts` is what is known, and `usage` what a formula suggests. A `Reading` holds the state, and looks up each operator
of a tree in `RULES`. `statements` is the way in.

| Modules | Read |
|---|---|
| `symbols`, `labels`, `primes`, `relatives`, `definitions`, `recursions`, `sorts` | letters, and what they stand for |
| `arithmetic`, `factors`, `functions`, `blocks`, `entries`, `stretches`, `directions` | numbers, vectors and matrices |
| `calls`, `applying`, `densities`, `notations`, `spectra` | a letter before a bracket |
| `sums`, `extrema`, `analysis`, `integrals`, `derivatives` | what binds a variable |
| `probability`, `averages`, `randomness` | expectations and probabilities |
| `conditions`, `properties`, `regularity`, `sets`, `named_sets`, `finite_sets` | what is true or false |
| `customs`, `divergences` | what notes on statistics leave undefined |
| `opaque` | whatever the others refuse, in a document |

A reading that may not be the author's records a `Caveat`. A scalar function of the kernel is read by its name, with no
entry here.
"""
