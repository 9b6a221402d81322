"""What a document says, in no particular format: hypotheses in words, statements, proofs and reasons."""
