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
from grader.cli.common import (
    FILE,
    Context,
    exercise_option,
    folder_option,
    sandbox_option,
    scheduler_option,
    subcommand,
    text_option,
    typed,
)
from grader.core.errors import GraderError, InputError
from grader.core.i18n import Catalogue, Text, number
from grader.core.results import OUR_FAULTS

if TYPE_CHECKING:
    from grader.school.batch import Taken
    from grader.school.folder import Folder
    from grader.school.marks import Sheet

_ = Catalogue("school")


@subcommand("batch")
@click.argument("source", type=click.Path(path_type=Path, exists=True), required=False)
@exercise_option(required=True, help="The exercise or assignment.")
@folder_option("--out", required=True, help="Where the gradebook, marks and reports go.")
@click.option("--roster", type=FILE, help="The class list (CSV or xlsx), for order and absences.")
@click.option("--worksheet", type=FILE, help="Moodle's grading worksheet: a roster to fill in.")
@text_option(
    "--choose", metavar="PATH", multiple=True, help="Of a student's rival files, grade this one."
)
@click.option(
    "--add", is_flag=True, help="Go on even if this seems to be for another class or assignment."
)
@text_option("--class", "name", metavar="NAME", help="The class's name. Default: that of DIR.")
@click.option(
    "--class-folders", is_flag=True, help="Each folder of SOURCE is a class, not a student."
)
@click.option("--variants/--no-variants", default=None, help="Each student had their own numbers.")
@teacher.marking_options
@click.option(
    "--jobs", type=click.IntRange(1, 1024), metavar="N", help="Workers. Default: one a core."
)
@scheduler_option
@sandbox_option
def command(
    context: Context,
    source: Path | None,
    exercise: str,
    out: Path,
    roster: Path | None,
    worksheet: Path | None,
    choose: tuple[str, ...],
    add: bool,
    name: str | None,
    class_folders: bool,
    variants: bool | None,
    jobs: int | None,
    scheduler: str | None,
    sandbox: str | None,
    **marking: Any,
) -> int:
    """Grade a class: a folder or a zip, as the LMS gave it.

    Run it again at any time: new work is added and graded, and nothing is undone. DIR remembers the
    roster, the choices of files, the scale, the rounding and --variants. Without SOURCE, it works
    on the files that DIR already holds.
    """
    from grader.school.jobs import wake_workers
    from grader.workers.pool import Pool

    task = context.task(exercise)
    if source and source.resolve() == out.resolve():
        raise InputError(_("Give `--out` a folder of its own, not that of the students' files."))
    lists = [teacher.read_list(path) if path else None for path in (roster, worksheet)]
    with ExitStack() as stack:
        pool = stack.enter_context(Pool(jobs, sandbox, scheduler))
        # A first run has work for the workers, so they start while this process imports the rest.
        if is_first := source and not any(out.glob("*.sqlite")):
            wake_workers(pool, context.course)
        from concurrent.futures import ThreadPoolExecutor

        from grader.school import batch
        from grader.school.folder import Folder, import_writers
        from grader.school.grading import grade_due
        from grader.school.intake.sources import read_source
        from grader.school.marks import Sheet

        folder = stack.enter_context(Folder(out, create=bool(source)))
        with folder.book.write():  # Bad input changes nothing, not even a setting.
            ours = (folder.book, _open_class(context, folder, task.id, name, variants, add=add))
            teacher.set_marking(Sheet(*ours, context.course, task), **marking)
            before = Sheet(*ours, context.course, task)
            if source:
                found = read_source(source)
                taken = batch.take_in(*ours, task, found, *lists, class_folders=class_folders)
            else:
                taken = batch.Taken(batch.take_lists(*ours, task, *lists))
            teacher.refuse_doubts(taken.doubts, add=add)
            for path in choose:
                batch.choose_path(*ours, task, path, taken.attempts)
        if is_first:
            import_writers()
        with _progress() as progress:
            graded = grade_due(before.again(), pool, context.lang, progress)
        # The workers end while the exports are written, which need their memory.
        stack.enter_context(ThreadPoolExecutor(1)).submit(pool.close)
        sheet = teacher.publish(context, folder, before)
        teacher.advise(context, sheet)
        _summarise(context, before, sheet, taken, graded)
        context.say(_("Class report: {path}", path=out / "index.html"))
    faults = {fault for row in sheet.rows if row.attempt for fault in row.attempt.faults}
    if faults & OUR_FAULTS:
        return GraderError.status
    return InputError.status if "exercise" in faults else 0


def _open_class(
    context: Context,
    folder: "Folder",
    task: str,
    name: str | None,
    variants: bool | None,
    *,
    add: bool,
) -> int:
    """The id of the folder's class, once this run's settings are stored."""
    from msgspec.structs import replace

    from grader.school.enrolment import LONGEST_NAME, clean_name
    from grader.school.folder import LastBatch
    from grader.school.records import Rules

    book, last = folder.book, folder.settings
    classes = {group.id: group.name for group in book.classes()}
    if last and last.task != task and not add:
        text = _(
            "{path} holds the marks and reports of `{last}`. Give `{task}` a folder of its own. To "
            "replace those files with its own, add `--add`: the gradebook keeps both assignments.",
            path=folder.path,
            last=last.task,
            task=task,
        )
        raise InputError(text)
    if last and last.task == task:
        context.lang = context.chosen_lang or last.lang
    id = last.class_id if last and last.class_id in classes else None
    if id and task not in book.tasks(id):  # Version 0.2.0 made a class for each assignment.
        id = next((other for other in classes if classes[other] == task), id)
    if id is None:
        id = book.add_class(typed(folder.path.resolve().name)[:LONGEST_NAME] or task).id
    if name is not None:
        book.rename_class(id, clean_name(name))
    rules = book.rules(id, task) or Rules()
    book.set_rules(id, task, rules if variants is None else replace(rules, variants=variants))
    folder.remember(LastBatch(id, task, str(context.course.root), context.lang))
    return id


@contextmanager
def _progress() -> Iterator[Callable[[int, int], None]]:
    """A bar, on a terminal and once there is something to grade."""
    bars: list[Any] = []

    def show(done: int, total: int) -> None:
        if not sys.stderr.isatty():
            return
        if not bars:
            from tqdm import tqdm

            # tqdm's own lock may start a process, which would import from the current folder.
            tqdm.set_lock(threading.RLock())
            # tqdm alone draws nothing on a terminal that does not tell its size.
            width, height = shutil.get_terminal_size()
            bar = tqdm(total=total, unit="", leave=False, ncols=width - 1, nrows=height)
            bars.append(stack.enter_context(bar))
        bars[0].update(done - bars[0].n)

    with ExitStack() as stack:
        yield show


def _summarise(
    context: Context, before: "Sheet", sheet: "Sheet", taken: "Taken", graded: int
) -> None:
    from grader.school.attention import attention

    marks = [row.mark for row in sheet.rows if row.mark is not None]
    text = _(
        "Students: {count}. Graded now: {graded}. With a mark: {marked}. Mean: {mean} / {scale}.",
        count=len(sheet.rows),
        graded=graded,
        marked=len(marks),
        mean=teacher.shown(sum(marks) / len(marks) if marks else None),
        scale=number(sheet.marking.scale),
    )
    context.say(text)
    fates = Counter(entry.fate for entry in sheet.book.entries(sheet.class_id, sheet.task.id))
    text = _(
        "Files: {graded} graded, {superseded} superseded, {ignored} ignored, {held} held.",
        **{fate: fates[fate] for fate in ("graded", "superseded", "ignored", "held")},
    )
    context.say(text)
    teacher.say_moved(context, before, sheet)
    given = {attempt.student_id: attempt.id for attempt in taken.attempts}
    earlier = [
        Text.same(row.label)
        for row in sheet.rows
        if row.attempt and given.get(row.student.id, row.attempt.id) < row.attempt.id
    ]
    heading = _("These files are already known, and later work counts (to go back, `--choose`):")
    teacher.say_some(context, heading, earlier)
    absent = [Text.same(row.label) for row in sheet.rows if row.status == "absent"]
    teacher.say_some(context, _("Nothing handed in:"), absent)
    teacher.say_some(context, _("To look at:"), [teacher.about(*item) for item in attention(sheet)])
    if count := sum(row.status == "to_mark" for row in sheet.rows):
        context.say(_("Waiting for your marks: {count}. Run `grader mark`.", count=count))
    if fates["held"]:
        context.say(_("To pick one of several files, run again with `--choose PATH`."))
