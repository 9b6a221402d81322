"""What a document says: its facts, their scopes, and which of its relations are claims.

`document` drives the rest, one of the `sentences` at a time; `moods` and `assertions` say what its words do to a
formula. Facts come from `comments`, and from `prose` with its `descriptions`; `declarations` makes them, and `scopes`
keeps them. `formulas` cuts a formula into `links`, `roles` classifies each, and `chains` reads them as `steps`, with
the `faults` of scope, and the `doubts` and `leniency` that keep a failure from being a false alarm.
"""
