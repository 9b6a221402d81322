"""Values and laws that meet a statement's hypotheses, for refuting, sampling and `assert_matches`.

Nothing here is trusted: whoever asks for a candidate evaluates the hypotheses at it. The `generator` proposes one, and
mends it when told which hypothesis fails. A candidate is some definitions and a table of rational cells.

- A `survey` takes the `hypotheses` apart, and reads off independence, shared laws and the `limits` on each variable.
- Definitions meet what chance would not. They are `constructions`, from `isolation`, `forms`, `classes` and
  `recurrences`.
- `laws` and `problems` propose many cells at once. A `sketch` fills the rest from `draws`, within the limits, as they
  are read. `equations` moves cells until the equations hold, and `writing` makes terms of them.

| To teach it                                  | Add                                                         |
|----------------------------------------------|-------------------------------------------------------------|
| A hypothesis that bounds or fixes a value    | a function to `READERS` in `limits`                         |
| One that is met by a formula for a variable  | a function to `CONSTRUCTIONS` in `constructions`            |
| One that states a law with finite support    | a function to `STATEMENTS` in `laws`                        |
| A kind of matrix or function                 | a term in `forms`                                           |
| A sort                                       | a case to `Sketch.build` and to `Writer.term`               |

These hypotheses are met by construction. When any other fails, the values are drawn again.

- A bound, a list of values, a bound on a norm: draws within it.
- A recurrence, such as w[t+1] = w[t] + y[t] x[t], with or without a first term: runs it, from any index. For a
  counterexample, irrational terms are run for three steps.
- A recurrence of random variables: runs three steps, if each reads only the one before.
- A recurrent inequality, such as a[t+1] ≤ a[t] − c a[t]²: meets it with equality, or with slack.
- A number that bounds a formula at every index, as a margin does: often takes the best such number.
- An equation, such as Σ p[i] = 1: solves it for a variable that occurs once, or else as a linear system.
- Stated probabilities, such as P(s = 1) = 1/2: takes such a law. Two of them are dependent unless a hypothesis says
  otherwise.
- A stated variance, or white noise: takes two equally likely values for each entry.
- A symmetric, orthogonal or definite matrix; B − A semidefinite: builds one; B is A plus a square.
- A convex, smooth or Lipschitz function: tries affine functions, squares and norms.
- Membership of a class: lists up to three members, often those of a small learning problem.
"""
