"""`python -m tests.manual.command_page` rewrites the list of commands in docs/command-line.md."""

import click

from grader.cli import help, main
from tests.helpers import ROOT

PAGE = ROOT / "docs" / "command-line.md"
MARK = "<!-- What follows is written by `python -m tests.manual.command_page`. -->\n"


def commands():
    context = click.Context(main, info_name="grader")
    return [main.get_command(context, name) for name in main.list_commands(context)]


def section(command):
    context = click.Context(command)
    arguments = " ".join(command.collect_usage_pieces(context)[1:])
    lines = ["", f"## `{f'grader {command.name} {arguments}'.strip()}`", ""]
    lines += [help.message_of(command)]
    options = [o for o in help.described(command)[1:] if o.name not in ("course", "lang")]
    if options:
        lines += ["", "| Option | Meaning |", "|---|---|"]
    for option in options:
        usage = option.get_help_record(context)[0].replace("|", "\\|")
        lines.append(f"| `{usage}` | {help.message_of(option)}{' Required.' * option.required} |")
    return "\n".join(lines) + "\n"


def page():
    introduction = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
    return introduction + MARK + "".join(map(section, commands()))


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
