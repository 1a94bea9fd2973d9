"""`grader forget`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli import teacher
from grader.cli.common import Context, subcommand, typed
from grader.core.i18n import Catalogue

if TYPE_CHECKING:
    from grader.school.records import Student

_ = Catalogue("school")


@subcommand("forget")
@teacher.folder_argument
@click.argument("student", type=typed)
@click.option("--yes", is_flag=True, help="Do not ask first.")
def command(context: Context, out: Path, student: str, yes: bool) -> None:
    """Erase a student from a batch's folder, for good.

    Their files, marks, comments and report go, with their line of the stored roster and worksheet.
    """
    from grader.school.erasure import erase_student

    with teacher.opened(context, out) as (folder, sheet):
        book, class_id = folder.book, sheet.class_id
        aside = book.students(class_id, aside=True)
        found = teacher.find_student(sheet, student, *aside)
        if not yes:
            context.say(_("All that concerns {name} will be erased.", name=found.shown))
            click.confirm(_("Go on?")[context.lang], abort=True)
        erase_student(book, found)
        # Version 0.2.0 made a class, named after it, for each assignment graded in the folder.
        has_namesake = len(_called([*(row.student for row in sheet.rows), *aside], found)) > 1
        for each in (c for c in book.classes() if c.id != class_id and c.name in book.tasks(c.id)):
            same = _called([*book.students(each.id), *book.students(each.id, aside=True)], found)
            if same and (has_namesake or same[1:]):
                text = _("In `{task}`, this name is ambiguous: nobody is erased.", task=each.name)
                context.say(text, err=True)
            elif same:
                erase_student(book, same[0])
        teacher.publish(context, folder, sheet)
        book.scrub()  # The list of the files that were written held their name too.
        context.say(_("{name} is erased.", name=found.shown))
        for path in book.copies():
            context.say(_("{path} is an older copy, and is yours to delete.", path=path))


def _called(students: list["Student"], wanted: "Student") -> list["Student"]:
    from grader.core.names import name_key

    return [s for s in students if name_key(s.name) == name_key(wanted.name)]
