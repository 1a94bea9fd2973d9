from grader.course.records import Exercise
from grader.results import Feedback
from grader.submission.records import Submission


def violations(submission: Submission, exercise: Exercise) -> tuple[Feedback, ...]:
    return ()
