"""The code that runs inside a sandbox, beside the student's. Standard library only."""

FILENAME = "<student>"  # The student's code is compiled under this name.
# A call may have this, or one of the next names, in place of a function's. It runs the program.
PROGRAM = ""
COUNT = ":count"  # It runs an author's source, within a number of steps.
REPEAT = ":repeat"  # It runs an author's source many times.
SEQUENCE = ":sequence"  # It tries a sequence of method calls.
