"""A result as Gradescope's `results.json`."""

from typing import Any

from grader.render import wording
from grader.render.as_json import points
from grader.render.as_text import Writer
from grader.results import Result, Verdict


def report_gradescope(result: Result, lang: str) -> dict[str, Any]:
    """Without a total there is no score at all, not even on the tests: Gradescope would add
    those up, and so count the exercise that was not graded as a zero."""
    writer = Writer(result.source, lang)
    graded = result.score is not None
    tests = []
    for position, exercise in enumerate(result.exercises, 1):
        mark = wording.mark(exercise.score, exercise.max_score, lang)
        headline = f"{wording.status(exercise).label[lang]} ({mark})"
        test: dict[str, Any] = {
            "name": exercise.title[lang],
            "number": str(position),
            "status": "passed" if exercise.verdict is Verdict.PASSED else "failed",
            "output": "\n".join([headline, *writer.details(exercise)]),
            "extra_data": {"id": exercise.id, "verdict": exercise.verdict.value},
        }
        if graded:
            test |= {"score": points(exercise.score), "max_score": points(exercise.max_score)}
        tests.append(test)
    warning = [] if graded else [wording.no_total()[lang]]
    return {
        **({"score": points(result.score)} if graded else {}),
        "output": "\n".join([*warning, *writer.feedback(result.notes)]),
        # The default at the top level would render a student's text as HTML.
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "tests": tests,
    }
