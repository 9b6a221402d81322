"""Terms on numbers and on sampled data. Nothing here takes a result from the provers, so it can check theirs.

There are two ways in. `compiled` evaluates an expression on a user's data. `simulation` tests statements: for each
setting that meets the hypotheses it makes a `comparison`, from `estimates` if need be, which is a row of the `report`.

    arrays/     the value of any term, on NumPy arrays
    inputs/     users' numbers, data and laws, checked and put in the form that `arrays` takes
    settings/   values and laws that are chosen to meet a claim's hypotheses and to strain it

Each folder uses only those above it. `formulas`, `options` and `errors` serve all three, and with `report` they can be
imported without NumPy.
"""
