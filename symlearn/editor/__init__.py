"""The language server, which checks notes as they are typed.

`server` speaks the protocol, and `session` keeps the open `texts`, each with the main file that `projects` finds for
it. For each main file, `checks` does the `rereading` after an edit, has the `pool` of processes decide the steps that
changed (`worker` is the program of one), and leaves `marks` on the texts. `fixes` tries each quick fix before it is
offered: `rewriting` turns a suggested edit into one of the source, and `commenting` finds places for a comment.
`memory` keeps a process that runs for days from growing.
"""
