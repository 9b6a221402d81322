"""Checking claims and derivations, and keeping the theorems that come of them.

Users hold `claims.check`, a `derivation`, a `theorem` and a `verdict`; other packages see behind them through `inner`.
An `inquiry` takes one statement through the `schedule` of provers and refuters to a `decision`. A derivation keeps its
`lines`, `chains` makes an inquiry of each and joins the proofs, and `computing` works out the computed steps.
`registry` holds the catalogue and the `lemmas`, and `sources` says what `using=` accepts. `simulation` and `evaluator`
run statements on sampled data; `instance_words`, `setting_words` and `report` say what the searches found.
"""
