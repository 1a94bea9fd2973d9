"""`grader forget`"""

from pathlib import Path

import click

from grader.cli import teacher
from grader.cli.common import Context, subcommand
from grader.i18n import Catalogue

_ = Catalogue("classroom")


@subcommand("forget")
@teacher.folder_argument
@click.argument("student", type=teacher.typed)
@click.option("--yes", is_flag=True, help="Do not ask first.")
def command(context: Context, out: Path, student: str, yes: bool) -> None:
    """Erase a student from a batch's folder, for good.

    Their files, marks, comments and report go. So do the stored roster, worksheet and list of
    files, which name them.
    """
    from grader.classroom.marks import Sheet

    with teacher.opened(context, out) as (folder, sheet):
        book, class_id = folder.book, sheet.class_id
        everyone = [*book.students(class_id), *book.students(class_id, aside=True)]
        found = teacher.find_student(everyone, student)
        if not yes:
            context.say(_("All that concerns {name} will be erased.", name=found.shown))
            click.confirm(_("Go on?")[context.lang], abort=True)
        had_list = any(student.listed_as for student in everyone)
        for each in book.classes():  # the folder may have served for other assignments
            for same in (*book.students(each.id), *book.students(each.id, aside=True)):
                if (same.key, same.name) == (found.key, found.name):
                    book.delete_student(same.id)
        teacher.publish(context, folder, Sheet(book, class_id, sheet.course, sheet.task))
        book.scrub()  # the list of files written had their name too
        context.say(_("{name} is erased.", name=found.shown))
        if had_list:
            context.say(_("So is the stored class list: give the new one to the next batch."))
