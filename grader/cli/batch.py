"""`grader batch`"""

import shutil
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from grader.cli import teacher
from grader.cli.common import Context, sandbox_option, subcommand
from grader.cli.help import complete_ids
from grader.errors import GraderError, InputError
from grader.i18n import Catalogue, Text, number
from grader.results import OUR_FAULTS

if TYPE_CHECKING:
    from grader.classroom.batch import Run
    from grader.classroom.folder import Folder, Settings
    from grader.classroom.marks import Sheet

_ = Catalogue("classroom")


@subcommand("batch")
@click.argument("source", type=click.Path(path_type=Path, exists=True))
@click.option(
    "--exercise",
    metavar="ID",
    shell_complete=complete_ids,
    required=True,
    help="The exercise or assignment.",
)
@click.option(
    "--out",
    metavar="DIR",
    required=True,
    type=click.Path(path_type=Path, file_okay=False),
    help="Where the gradebook, marks and reports go.",
)
@click.option(
    "--roster", type=teacher.FILE, help="The class list (CSV or xlsx), for order and absences."
)
@click.option(
    "--worksheet", type=teacher.FILE, help="Moodle's grading worksheet: a roster to fill in."
)
@click.option(
    "--choose",
    metavar="PATH",
    type=teacher.typed,
    multiple=True,
    help="Of a student's rival files, grade this one.",
)
@click.option("--add", is_flag=True, help="Late work: keep the students who are not in SOURCE.")
@click.option("--variants/--no-variants", default=None, help="Each student had their own numbers.")
@teacher.marking_options
@click.option(
    "--jobs", type=click.IntRange(1, 1024), metavar="N", help="Workers. Default: one a core."
)
@click.option("--scheduler", metavar="ADDRESS", help="Grade on this Dask cluster.")
@sandbox_option
def command(
    context: Context,
    source: Path,
    exercise: str,
    out: Path,
    roster: Path | None,
    worksheet: Path | None,
    choose: tuple[str, ...],
    add: bool,
    variants: bool | None,
    jobs: int | None,
    scheduler: str | None,
    sandbox: str | None,
    **marking: Any,
) -> int:
    """Grade a class: a folder or a zip, as the LMS gave it.

    Run it again at any time: only what changed is graded. DIR remembers the roster, the choices of
    files, the scale, the rounding and --variants.
    """
    from grader.classroom.batch import Options, Run, grade_due, take_in
    from grader.classroom.folder import Folder
    from grader.classroom.marks import Sheet
    from grader.classroom.pool import Pool

    task = context.task(exercise)
    if source.resolve() == out.resolve():
        raise InputError(_("Give `--out` a folder of its own, not that of the students' files."))
    listed, to_fill = (teacher.read_list(path) if path else None for path in (roster, worksheet))
    with Folder(out, create=True) as folder, Pool(context.course, jobs, sandbox, scheduler) as pool:
        with folder.book.write():  # bad input changes nothing, not even a setting
            settings = _settings(context, folder, task.id, variants)
            ours = (folder.book, settings.class_id)
            teacher.set_marking(Sheet(*ours, context.course, task), **marking)
            secret = _secret() if settings.variants else None
            options = Options(
                roster=listed,
                worksheet=to_fill,
                chosen=choose,
                secret=secret,
                lang=context.lang,
                add=add,
            )
            aside = take_in(*ours, task, source, options)
        with _progress() as progress:
            run = Run(grade_due(*ours, task, pool, options, progress), tuple(aside))
        pool.close()  # its memory is free before the exports need theirs
        sheet = Sheet(*ours, context.course, task)
        teacher.publish(context, folder, sheet)
        teacher.warn_of_worksheet(context, sheet)
        _summarise(context, sheet, run, out)
    faults = {fault for row in sheet.rows if row.attempt for fault in row.attempt.faults}
    if faults & OUR_FAULTS:
        return GraderError.status
    return InputError.status if "exercise" in faults else 0


def _settings(context: Context, folder: "Folder", task: str, variants: bool | None) -> "Settings":
    from grader.classroom.folder import Settings

    book, last = folder.book, folder.settings
    # A class for each task: Moodle's participant numbers belong to one assignment.
    ours = next((c for c in book.classes() if c.name == task), None) or book.add_class(task)
    if last and last.task == task:
        variants = last.variants if variants is None else variants
        context.lang = context.chosen_lang or last.lang
    settings = Settings(ours.id, task, str(context.course.root), context.lang, bool(variants))
    folder.remember(settings)
    return settings


def _secret() -> bytes:
    from grader.calculation import machine_secret

    return machine_secret()


@contextmanager
def _progress() -> Iterator[Callable[[int, int], None]]:
    """A bar, on a terminal and once there is something to grade."""
    bars: list[Any] = []

    def show(done: int, total: int) -> None:
        if not sys.stderr.isatty():
            return
        if not bars:
            from tqdm import tqdm

            tqdm.set_lock(threading.RLock())  # its own may start a process, which imports from here
            # tqdm alone draws nothing on a terminal that does not tell its size.
            width, height = shutil.get_terminal_size()
            bar = tqdm(total=total, unit="", leave=False, ncols=width - 1, nrows=height)
            bars.append(stack.enter_context(bar))
        bars[0].update(done - bars[0].n)

    with ExitStack() as stack:
        yield show


def _summarise(context: Context, sheet: "Sheet", run: "Run", out: Path) -> None:
    from grader.classroom.attention import attention

    marks = [row.mark for row in sheet.rows if row.mark is not None]
    text = _(
        "Students: {count}. Graded now: {graded}. With a mark: {marked}. Mean: {mean} / {scale}.",
        count=len(sheet.rows),
        graded=len(run.graded),
        marked=len(marks),
        mean=teacher.shown(sum(marks) / len(marks) if marks else None),
        scale=number(sheet.marking.scale),
    )
    context.say(text)
    fates = Counter(entry.fate for entry in sheet.book.ledger(sheet.class_id, sheet.task.id))
    text = _(
        "Files: {graded} graded, {superseded} superseded, {ignored} ignored, {held} held.",
        **{fate: fates[fate] for fate in ("graded", "superseded", "ignored", "held")},
    )
    context.say(text)
    moved = [
        _(
            "{name}: {old} → {new}",
            name=r.label,
            old=teacher.shown(old),
            new=teacher.shown(r.computed),
        )
        for r, old in sheet.moved()
        if r.attempt and r.attempt.id in run.graded
    ]
    teacher.say_some(context, _("Marks that moved on regrading:"), moved)
    absent = [Text.same(row.label) for row in sheet.rows if row.status == "absent"]
    teacher.say_some(context, _("Nothing handed in:"), absent)
    aside = [Text.same(student.shown) for student in run.set_aside]
    heading = _("No longer among the files, so left out (for late work, use `--add`):")
    teacher.say_some(context, heading, aside)
    teacher.say_some(context, _("To look at:"), [teacher.about(*item) for item in attention(sheet)])
    if fates["held"]:
        context.say(_("To pick one of several files, run again with `--choose PATH`."))
    context.say(_("Class report: {path}", path=out / "index.html"))
