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
"""
