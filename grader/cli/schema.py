"""`grader schema`"""

import click

from grader.cli.common import Context, subcommand


@subcommand("schema")
@click.option(
    "--format",
    "form",
    type=click.Choice(["json", "markdown"]),
    default="json",
    help="A JSON Schema for editors, or the reference page.",
)
def command(context: Context, form: str) -> None:
    """Describe every key of a course's YAML files."""
    from grader.authoring.schema import reference_page, schema_text

    click.echo(schema_text() if form == "json" else reference_page(), nl=False)
