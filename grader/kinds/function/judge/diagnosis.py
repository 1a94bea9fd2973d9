"""What is said to a student of one fault."""

from msgspec import Struct

from grader.core.i18n import NO_TEXT, Text
from grader.core.results import Feedback


class Diagnosis(Struct, frozen=True):
    """What to tell the student. A mistake that is recognised also has an id and a title."""

    id: str | None = None
    title: Text = NO_TEXT
    feedback: tuple[Feedback, ...] = ()
    misspelt: str | None = None  # the name that the student used instead


def hint(text: Text) -> tuple[Feedback, ...]:
    return (Feedback("hint", text),) if text else ()
