"""A result as one HTML page that needs no other file."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from grader.render.pages import render
from grader.render.wording import _
from grader.results import Result

if TYPE_CHECKING:
    from grader.course.records import Course


def report_html(
    result: Result,
    lang: str,
    course: "Course | None" = None,
    *,
    comment: str = "",
    adjusted: Mapping[str, float] | None = None,
) -> str:
    """`comment` and `adjusted` are the teacher's: points by exercise id, or by "" for the total."""
    return render(
        "report/page.html", lang, _, course, result=result, comment=comment, adjusted=adjusted
    )
