"""Using theorems that are already proved: guess an instance, prove its hypotheses, and reach the goal from it."""
