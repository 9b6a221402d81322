"""Marking homework.

`problem` reads what is asked, and `marker` judges one answer. `answers` reads it, with `notation` and `wording`.
`steps` and `results` prove its steps, and `faults` says whether one that fails is wrong. `reaching` says whether the
results, with those that are left `unwritten`, come to the goal.

For a class, `submissions` finds each student's work and `projects` its main file. `running` marks them in processes
of their own, `feedback` words each mark, `gradebook` tabulates them, and `outputs` names and saves the files.
"""
