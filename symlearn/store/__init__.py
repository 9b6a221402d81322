"""What is kept from one run to the next. None of it is trusted.

folder     where it is, what makes it out of date, and how a file is read, written and evicted
tables     theorems and terms as rows, which the kernel replays
journals   the searches of one job, recorded in order and then replayed in place of searching
"""
