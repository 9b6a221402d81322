"""Values and laws at which to test a claim.

A statement falls into `cases`, each one comparison with two `sides`. A `setting` for a case is made in three stages:

1. `conversion` puts a candidate from the generator of `instances` in floats, beside what is `given`. It adds what only
   floats can follow: the densities and functions of `draws`, and `choosers` for the ERM and other learners.
2. `builder` has the generator mend each hypothesis that fails, or else solves `equations` numerically.
3. `adversary` moves the result, within the hypotheses, to where the claim is weakest.

A setting takes, for each of these:

- Numbers, matrices: short binary fractions, zeros, and singular, symmetric, definite and orthogonal matrices of small
  sizes.
- Laws: the two-point law on the ends that the hypotheses allow, other small tables, and uniform, arcsine, exponential
  and normal laws. Variables are dependent unless a hypothesis says otherwise; a dependent sequence repeats or reflects
  one draw.
- A prescribed mean or covariance: a table whose values are moved to have it.
- A named distribution, or stated probabilities of points: that law. A density becomes a grid of about 1,000 inputs, and
  noise takes two values.
- Functions, classes: closed forms, and finite sets of them; also small classification problems in which a class
  overfits.
- The ERM: the minimiser in each outcome, with ties broken against the claim. Any other learner picks against the claim
  too.
- An equation, or "w minimises": a solution near a random point.
- A recurrence: its terms, in floats: up to 500 steps, or three if they are random.
- A bound on a moment, such as "sub-Gaussian": a parameter that only just meets it.

A grid is allowed about 0.5% of error. One setting in twelve is sampled even if it could be enumerated, or one in six
for a bound on a learner. A mean that a few draws dominate is computed exactly or left out.
"""
