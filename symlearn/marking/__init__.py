"""Marking homework.

`problem` reads what is asked, and `marker` judges one answer: `answers` reads it, `results` proves its steps, `faults`
says whether a step that fails is wrong, and `reaching` whether the results come to the goal.
"""
