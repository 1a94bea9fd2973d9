"""Marks a student's functions. Every verdict is reached here, outside the sandbox.

`together.py` runs each exercise's checks (`check_run.py`). An exercise that fails
is tried again without the student's earlier mistakes (`retries.py`). `exercise.py` then gives the
best run's mark, and gathers the feedback that the other modules write.
"""
