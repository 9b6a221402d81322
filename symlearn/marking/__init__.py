"""Marking homework.

`problem` reads what is asked, and `marker` judges one answer: `answers` reads it, `results` proves its steps, `faults`
says whether a step that fails is wrong, and `reaching` whether the results come to the goal.

For a class, `submissions` finds each student's work and `projects` its main file. `running` marks them in processes
of their own, `feedback` words each mark, `gradebook` tabulates them, and `outputs` names and saves the files.
"""
