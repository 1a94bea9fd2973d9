"""A task's statement: its prose, figures, marks, examples and rules."""

from markupsafe import Markup
from msgspec import Struct

from grader import kinds
from grader.core.cache import cached, digest
from grader.core.errors import CourseError, GraderError, InputError
from grader.course.records import Course, Exercise, Task
from grader.kinds import kind_of
from grader.kinds.interface import Panel, Question
from grader.reports.pages import render
from grader.reports.wording import _

WIDTH = 80  # The most characters in a line of an example.


class Section(Struct, frozen=True):
    """What the templates show of one exercise."""

    exercise: Exercise
    marked: bool  # It is false for a helper, which students write but which earns nothing here.
    markdown: str
    figure: str  # an SVG document, or nothing
    examples_title: str
    examples: list[list[Panel]]
    questions: list[Question]  # The questions that are answered with a value, and not with code.


def statement_html(course: Course, task: Task, lang: str) -> str:
    return render("statement/page.html", lang, _, course, task=task)


def answer_files(task: Task) -> str:
    """The files in which the task is answered, as code spans."""
    return ", ".join(f"`{name}`" for name in kinds.answer_files(task))


def sections(task: Task, lang: str) -> list[Section]:
    marked = {exercise.id for exercise in task.exercises}
    return [_section(exercise, exercise.id in marked, lang) for exercise in task.everything]


def _section(exercise: Exercise, marked: bool, lang: str) -> Section:
    kind = kind_of(exercise)
    return Section(
        exercise,
        marked,
        kind.statement(exercise)[lang],
        _figure(exercise, lang),
        (kind.examples_title() or _("Examples"))[lang],
        kind.examples(exercise, lang, WIDTH),
        [question for question in kind.questions(exercise) if question.in_file],
    )


def prose(markdown: str, level: int, exercise: Exercise) -> Markup:
    """Kept on disk: importing the Markdown and LaTeX libraries would double the time of `stub`."""

    def convert() -> str:
        from grader.course.sources import Sources
        from grader.reports.prose import to_html

        try:
            return str(to_html(markdown, level, Sources(exercise.snapshot, [], exercise.chapter)))
        except InputError as error:
            statement = kind_of(exercise).statement(exercise)
            if markdown not in (statement.en, statement.fr):
                raise  # It is in an assignment's introduction, and the message quotes enough of it.
            raise CourseError([exercise.problem("statement", error.text)]) from error

    images = (exercise.snapshot, exercise.chapter) if "![" in markdown else ""
    return Markup(cached("prose", digest(markdown, level, images), convert))


def _figure(exercise: Exercise, lang: str) -> str:
    if not (name := exercise.figure):
        return ""

    def draw() -> str:
        from copy import deepcopy

        from grader.course.modules import resolve

        try:
            svg = resolve(exercise, name)(deepcopy(exercise.given), lang)
        except GraderError:
            raise
        except Exception as error:
            text = _("`{name}` failed with {error}. Fix it.", name=name, error=repr(error))
            raise CourseError([exercise.problem("figure", text)]) from error
        if not isinstance(svg, str) or "<svg" not in svg:
            text = _("`{name}` must return an SVG document, as a string.", name=name)
            raise CourseError([exercise.problem("figure", text)])
        return svg

    return cached("figures", digest(name, lang, exercise.given, exercise.version), draw)
