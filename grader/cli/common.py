"""What every subcommand shares: `--course`, `--lang`, and errors told without a traceback."""

import functools
import io
import os
import sys
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from grader.cli.help import complete_ids
from grader.core.errors import GraderError, InputError
from grader.core.i18n import LANGUAGES, Catalogue, Text, printable
from grader.core.processes import collect_garbage_rarely

if TYPE_CHECKING:
    from grader.course.records import Course, Task

_ = Catalogue("cli")

OPEN_FILES = 10_240  # macOS refuses a higher limit.


def typed(argument: str) -> str:
    """Text from the command line, where an ASCII locale leaves accents as undecoded bytes."""
    text = argument.encode(errors="surrogateescape").decode(errors="replace")
    return unicodedata.normalize("NFC", text)


FILE = click.Path(path_type=Path, exists=True, dir_okay=False)
FOLDER = click.Path(path_type=Path, file_okay=False)

folder_option = functools.partial(click.option, type=FOLDER, metavar="DIR")
text_option = functools.partial(click.option, type=typed, metavar="TEXT")
exercise_option = functools.partial(
    click.option, "--exercise", metavar="ID", shell_complete=complete_ids
)
sandbox_option = click.option(
    "--sandbox",
    type=click.Choice(["native", "wasm"]),
    help="Force a sandbox. Default: the native one where it works.",
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Grade on this Dask cluster."
)


class Context:
    """The first argument of every subcommand."""

    def __init__(self, folder: Path | None, lang: str | None) -> None:
        self.folder = folder
        self.chosen_lang = lang
        # Unless the user chose it, it becomes the course's language, then the task's.
        self.lang = lang or "en"

    @functools.cached_property
    def course(self) -> "Course":
        from grader.course import open_course

        course = open_course(self.folder)
        self.lang = self.chosen_lang or course.language
        return course

    def task(self, id: str) -> "Task":
        task = self.course.task(id)
        self.lang = self.chosen_lang or task.language
        return task

    def say(self, text: Text, *, err: bool = False) -> None:
        click.echo(printable(text[self.lang]), err=err)


def subcommand(
    name: str, *, course_option: bool = True
) -> Callable[[Callable[..., int | None]], click.Command]:
    """Make a subcommand of `function(context, **options)`, which returns the exit status. One that
    needs no course, or several, does without the usual `--course`."""

    def decorate(function: Callable[..., int | None]) -> click.Command:
        @functools.wraps(function)
        def run(lang: str | None, course: Path | None = None, **options: Any) -> None:
            collect_garbage_rarely()
            _write_utf8()
            _allow_open_files()
            context = Context(course, lang)
            sys.exit(_guarded(context, lambda: function(context, **options)))

        command = click.command(name)(run)
        if course_option:
            folder_option(
                "--course",
                help="The course. Default: this folder if it is one, else the bundled course.",
            )(command)
        click.option(
            "--lang",
            type=click.Choice(LANGUAGES),
            envvar="GRADER_LANG",
            help="The language of what is written. Default: the exercise's.",
        )(command)
        return command

    return decorate


def _write_utf8() -> None:
    """Reports are UTF-8 whatever the locale."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _allow_open_files() -> None:
    """macOS starts with 256, too few for a dozen workers and a class's connections."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < OPEN_FILES:  # On Linux, "no limit" is -1.
            wanted = min(hard, OPEN_FILES) if hard >= 0 else OPEN_FILES
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _guarded(context: Context, action: Callable[[], int | None]) -> int:
    try:
        return action() or 0
    except GraderError as error:
        context.say(error.text, err=True)
        return error.status
    except KeyboardInterrupt:
        return 130
    except (click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError):
        raise
    except Exception as error:
        if os.environ.get("GRADER_DEBUG"):
            raise
        if isinstance(error, OSError) and error.filename:
            text = _("Cannot use {path}: {reason}.", path=error.filename, reason=error.strerror)
            context.say(text, err=True)
            return InputError.status
        text = _("The grader failed: {error}. Set GRADER_DEBUG=1 for details.", error=repr(error))
        context.say(text, err=True)
        return GraderError.status
