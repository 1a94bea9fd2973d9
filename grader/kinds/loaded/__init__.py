"""The student's Python file in a sandbox, for every kind whose answers are in that file."""

from grader.course.records import Exercise


class FileChecks:
    """The base class of what a kind prepares, if its checks run the student's file. The file is
    then loaded with that exercise's libraries and provided code."""

    exercise: Exercise
    reads_source = False  # A check reads the text of the file.
