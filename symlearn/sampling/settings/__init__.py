"""Values and laws at which to test a claim.

A statement falls into `cases`, each one comparison with two `sides`. A `setting` for a case is made in three stages:

1. `drawer` draws whatever is not `given`: values from `draws` and `problems`; laws on the `supports` that the
   hypotheses allow, for the variables that `dependence` puts together; and `choosers` for the ERM and other learners.
2. `builder` mends each hypothesis that fails, by drawing again or by solving `equations`.
3. `adversary` moves the result, within the hypotheses, to where the claim is weakest.
"""
