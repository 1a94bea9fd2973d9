"""The `grader` command. Each subcommand is a module that calls the public API."""

from importlib import import_module

import click

from grader.cli import help
from grader.version import VERSION

COMMANDS = (
    "list",
    "stub",
    "check",
    "batch",
    "mark",
    "override",
    "export",
    "forget",
    "gradescope",
    "serve",
    "backup",
    "doctor",
    "init",
    "new",
    "import",
    "verify",
    "schema",
)


class Commands(click.Group):
    french = False

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        self.french = (not args or not {"-h", "--help"}.isdisjoint(args)) and help.wants_french(
            args
        )
        if self.french:
            help.translate(self)
        return super().parse_args(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        # `list(...)` would fail: here that name is the module of the `list` command.
        return [*COMMANDS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"grader.cli.{cmd_name}").command
        if self.french:
            help.translate(command)
        return command


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="grader")
def main() -> None:
    """Auto-graded Python exercises: stubs, fair marks, and feedback that teaches."""
