"""The `grader` command. Each subcommand is a module that calls the public API."""

from importlib import import_module

import click

from grader.version import VERSION

COMMANDS = ("list", "stub", "check", "batch", "override", "export", "forget", "gradescope", "serve", "doctor", "init", "new", "verify", "schema")


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"grader.cli.{cmd_name}").command
        return command


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="grader")
def main() -> None:
    """Auto-graded Python exercises: stubs, fair marks, and feedback that teaches."""
