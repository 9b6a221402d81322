"""Values and laws at which to test a claim.

A statement falls into `cases`, each one comparison with two `sides`. A `setting` for a case is made in three stages:

1. `conversion` puts a candidate from the generator of `instances` in floats, beside what is `given`. It adds what only
   floats can follow: the densities and functions of `draws`, and `choosers` for the ERM and other learners.
2. `builder` has the generator mend each hypothesis that fails, or else solves `equations` numerically.
3. `adversary` moves the result, within the hypotheses, to where the claim is weakest.
"""
