"""`grader list`"""

from grader.cli.common import Context, subcommand
from grader.i18n import Catalogue, Text

_ = Catalogue("render")


@subcommand("list")
def command(context: Context) -> None:
    """List the course's assignments and exercises."""
    from grader.render.wording import points

    tasks = context.course.tasks.values()
    lang = context.lang
    if not tasks:
        context.say(_("This course has no exercise yet. `grader new` makes one."))
        return
    ids = max(len(task.id) for task in tasks)
    marks = max(len(points(task.points)[lang]) for task in tasks)
    lines = []
    for heading, assignments in ((_("Assignments"), True), (_("Exercises"), False)):
        chosen = [task for task in tasks if task.is_assignment == assignments]
        lines += ["", heading[lang]] if chosen else []
        for task in chosen:
            worth = points(task.points)[lang]
            lines.append(f"  {task.id:<{ids}}  {worth:>{marks}}  {task.title[lang]}")
            if assignments:
                lines.append(" " * (ids + marks + 6) + ", ".join(e.id for e in task.exercises))
    context.say(Text.same("\n".join(lines[1:])))
