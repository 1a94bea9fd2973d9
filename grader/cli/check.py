"""`grader check`: one file, one report."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli.common import Context, exercise_option, sandbox_option, subcommand
from grader.core.errors import CourseError, GraderError, InputError
from grader.core.i18n import Catalogue
from grader.core.results import OUR_FAULTS

if TYPE_CHECKING:
    from grader.core.results import Result
    from grader.python import File

_ = Catalogue("cli")

FORMATS = ("text", "json", "html", "junit", "gradescope")
# It is above the reader's limit, so a large file gets the reader's clearer message.
MAX_READ = 64 << 20


@subcommand("check")
@click.argument(
    "paths", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@exercise_option(help="The exercise or assignment. Default: the stub's.")
@click.option(
    "--format", "form", type=click.Choice(FORMATS), default="text", help="The report's format."
)
@click.option("--student", metavar="NAME", help="Grade with this student's own numbers.")
@sandbox_option
def command(
    context: Context,
    paths: tuple[Path, ...],
    exercise: str | None,
    form: str,
    student: str | None,
    sandbox: str | None,
) -> int:
    """Grade one student's file (or files) and print the report."""
    from grader.sandbox.choice import head_start

    head_start(sandbox)
    from grader import Grader, machine_secret
    from grader.kinds import kind_of

    files = [file for path in paths for file in _files_at(path)]
    task = context.task(exercise or _named_in(files, context))
    if len(files) > 1:
        from grader.school.intake.choice import refuse_rivals

        refuse_rivals(files, task)
    for part in task.everything:
        _judge = kind_of(part).judge  # This imports it, while the sandbox is still starting.
    with Grader(context.course, sandbox) as grader:
        secret = machine_secret() if student else None
        result = grader.grade(task, files, student or paths[0].stem, secret)
    _print(result, form, context)
    faults = {e.fault for e in result.exercises if e.fault}
    if faults:
        return GraderError.status if faults & OUR_FAULTS else InputError.status
    return 0 if result.passed else 1


def _files_at(path: Path) -> list["File"]:
    """The file itself, or the code that a folder or a zip holds."""
    from grader.python import File

    if not (path.is_dir() or (path.suffix.lower() == ".zip" and path.exists())):
        with path.open("rb") as file:
            return [File(path.name, file.read(MAX_READ))]
    from grader.school.intake.sources import work_in

    return work_in(path, str(path))


def _named_in(files: Sequence["File"], context: Context) -> str:
    from grader.python import read_header
    from grader.python.reader import read

    tasks = context.course.tasks
    headers = {read_header([file]).task for file in files} - {None}
    # Exercises' own files each name their exercise: together, they answer an assignment.
    holding = [id for id, t in tasks.items() if headers <= {id, *(e.id for e in t.everything)}]
    if len(headers) > 1 and len(holding) == 1 and tasks[holding[0]].with_own_file:
        return holding[0]
    if named := read_header(files).task:
        return named
    if not tasks and (faults := context.course.faults):
        raise CourseError(problem for problems in faults.values() for problem in problems)
    defined = {name for s in read(files, next(iter(tasks.values()))).statements for name in s.binds}
    likely = [id for id, t in tasks.items() if any(defined & set(e.names) for e in t.exercises)]
    text = _(
        "This file does not say which exercise it answers. Add `--exercise` and one of: {ids}.",
        ids=", ".join(likely or tasks),
    )
    raise InputError(text)


def _print(result: "Result", form: str, context: Context) -> None:
    import json

    from grader import reports as render

    lang = context.lang
    match form:
        case "text":
            color = sys.stdout.isatty() or bool(os.environ.get("FORCE_COLOR"))
            color = color and not os.environ.get("NO_COLOR")
            if color and sys.platform == "win32":
                import colorama

                colorama.just_fix_windows_console()  # The classic console would print the codes.
            click.echo(render.report_text(result, lang, color).rstrip("\n"), color=color)
        case "html":
            click.echo(render.report_html(result, lang, context.course))
        case "junit":
            click.echo(render.report_junit(result, lang))
        case "json":
            click.echo(json.dumps(render.report_json(result, lang)))
        case "gradescope":
            click.echo(json.dumps(render.report_gradescope(result, lang)))
