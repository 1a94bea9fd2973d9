"""`grader export`"""

from pathlib import Path
from typing import Any

import click

from grader.cli import teacher
from grader.cli.common import Context, subcommand
from grader.i18n import Text


@subcommand("export")
@teacher.folder_argument
@click.option("--worksheet", type=teacher.FILE, help="Moodle's grading worksheet, to fill in.")
@teacher.marking_options
def command(context: Context, out: Path, worksheet: Path | None, **marking: Any) -> None:
    """Write a batch's marks and reports again, without grading.

    Use it for another scale, rounding or language, or to fill in a Moodle worksheet.
    """
    from msgspec.structs import replace

    from grader.classroom.exports import available, lms
    from grader.classroom.marks import Sheet

    with teacher.opened(context, out) as (folder, sheet):
        if worksheet:
            lms.check_worksheet(data := teacher.read_list(worksheet))
            folder.book.set_document(sheet.class_id, sheet.task.id, "worksheet", data)
        teacher.set_marking(sheet, **marking)
        if settings := folder.settings:
            folder.remember(replace(settings, lang=context.lang))
        sheet = Sheet(folder.book, sheet.class_id, sheet.course, sheet.task)
        teacher.publish(context, folder, sheet)
        teacher.warn_of_worksheet(context, sheet)
        for export in available(sheet):
            context.say(Text.same(f"{out / export.file}  {export.title[context.lang]}"))
