"""From the tokens of a formula to untyped trees. Nothing here knows what a letter stands for."""
