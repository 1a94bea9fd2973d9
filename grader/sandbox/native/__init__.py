"""The Linux sandbox: Landlock, a seccomp allow-list and resource limits, without privileges.

    host.py  ──starts──>  zygote.py  ──forks──>  one confined process for each submission

The zygote is a new interpreter with an empty environment. It never sees a submission, a check or
an answer, so a process forked from it inherits none. The host talks to each process directly.
"""
