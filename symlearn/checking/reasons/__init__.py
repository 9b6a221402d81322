"""What a step's proof says to a reader. All of it is read off the kernel's proof, and only when it is asked for.

`grounds` finds what the main line of a proof rests on, in the vocabulary of `ideas`, and `wording` makes a reason of
that. `objections` tests the facts that `mentions` finds in an author's own reason. `opening` lays a step out in lines,
which `rewriting` and `squares` propose and the kernel checks. `explanation` keeps the three answers for one step.
"""
