"""Errors that are told to the user, each with the command's exit status."""

from collections.abc import Iterable

from msgspec import Struct

from grader.core.i18n import Text


class GraderError(Exception):
    """A fault of the grader or of the machine. It never becomes a student's zero."""

    status = 3

    def __init__(self, text: Text) -> None:
        super().__init__(text)
        self.text = text

    def __str__(self) -> str:
        return self.text.en


class InputError(GraderError):
    """Bad usage, or a file that cannot be used."""

    status = 2


class Problem(Struct, frozen=True):
    """One fault in a course: where it is, what is wrong, and what to do about it."""

    file: str  # relative to the course
    line: int
    text: Text

    def render(self, lang: str) -> str:
        return f"{self.file}:{self.line}: {self.text[lang]}"


class CourseError(InputError):
    """Every fault found in a course."""

    # The names of the checks that cannot run. Unlike the problems, students may see them.
    names = ""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(sorted(set(problems), key=lambda p: (p.file, p.line, p.text.en)))
        en, fr = ("\n".join(p.render(lang) for p in self.problems) for lang in ("en", "fr"))
        super().__init__(Text(en, fr))
        self.args = (self.problems,)
