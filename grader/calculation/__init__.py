"""Hand calculations: reading answers, marking them step by step, and each student's numbers."""

from grader.calculation.files import answer_file, form_file
from grader.calculation.marking import judge
from grader.calculation.secret import machine_secret
from grader.calculation.variants import hold, personalise
from grader.course.steps import statement_of

__all__ = [
    "answer_file",
    "form_file",
    "hold",
    "judge",
    "machine_secret",
    "personalise",
    "statement_of",
]
