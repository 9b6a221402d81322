"""Terms on numbers and on sampled data. Nothing here takes a result from the provers, so it can check theirs.

In a setting that meets a claim's hypotheses, a `comparison` of its sides, from `estimates` if need be, gives one of the
`rows` of a report. `checking.simulation` plans the comparisons and puts them in words.

    arrays/     the value of any term, on NumPy arrays
    inputs/     users' numbers, data and laws, checked and put in the form that `arrays` takes
    settings/   candidates from `instances`, put in that form and moved to strain the claim

Each folder uses only those above it. `formulas`, `options` and `errors` serve all three, and with `rows` they can be
imported without NumPy.
"""
