"""What users supply, checked and put in the form that evaluation takes.

`values` reads numbers, arrays and functions, and `laws` reads distributions. `objects` holds data to what the learning
objects say of them. `described` tabulates a law that hypotheses spell out, and `named` one that they name. `population`
is what the expectations of an evaluated expression run over: such a law, or rows of data.
"""
