"""`grader serve`"""

from pathlib import Path

import click

from grader.cli.common import Context, folder_option, sandbox_option, scheduler_option, subcommand
from grader.core.paths import BUNDLED, config_folder

LOOPBACK = "127.0.0.1"


@subcommand("serve", course_option=False)
@folder_option(
    "--course",
    "folders",
    multiple=True,
    help="A course; may be repeated. Default: this folder if it is one, else the bundled course.",
)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, metavar="N", help="Default: 8000."
)
@folder_option(
    "--data",
    help="The gradebook's folder, which may be a batch's. Default: portal-data in your course.",
)
@click.option(
    "--host",
    default=LOOPBACK,
    metavar="H",
    help="Where to listen: 0.0.0.0 lets the class in. Default: this computer only.",
)
@click.option("--url", metavar="ADDRESS", help="The class's address, if it is a name or a proxy's.")
@click.option(
    "--jobs",
    type=click.IntRange(1, 64),
    metavar="N",
    help="Workers. Default: cores + 4, at most 12.",
)
@click.option(
    "--open/--no-open",
    "opens",
    default=None,
    help="Open the teacher's link in the browser. Default: from a terminal on a desktop.",
)
@scheduler_option
@sandbox_option
def command(
    context: Context,
    folders: tuple[Path, ...],
    port: int,
    data: Path | None,
    host: str,
    url: str | None,
    jobs: int | None,
    opens: bool | None,
    scheduler: str | None,
    sandbox: str | None,
) -> None:
    """Start the portal, where students hand in from a browser.

    It opens the teacher's link. Everything else is done from there.
    """
    from grader.course import open_course
    from grader.portal import addresses, server
    from grader.portal.site import Site

    context.folder = folders[0] if folders else None
    course = context.course
    courses = [course, *map(open_course, folders[1:])]
    if data is None:  # The bundled course may be replaced at the next upgrade.
        data = (config_folder() if course.root == BUNDLED else course.root) / "portal-data"
    public = addresses.public_address(url) if url else ""
    host = host or LOOPBACK  # An empty host would listen on every network.
    with server.listen(host, port) as listener:
        bound, port = listener.getsockname()[:2]
        found = addresses.find(host, bound, port, public)
        workers = (jobs, sandbox, scheduler)
        with Site(
            courses, data.resolve(), found, context.chosen_lang, context.say, *workers
        ) as site:
            server.announce(site)
            if server.has_desktop() if opens is None else opens:
                server.open_browser(site)
            server.run(site, listener)
