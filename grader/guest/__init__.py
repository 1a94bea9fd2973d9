"""The code that runs inside a sandbox, beside the student's. Standard library only."""
