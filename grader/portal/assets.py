"""The stylesheets and scripts. A course may override the portal's own, like any template. Those of
the workspace are served as they are."""

import gzip
import secrets
from functools import cache

from grader.core.i18n import Catalogue
from grader.core.paths import BUNDLED, PACKAGE
from grader.course.records import Course
from grader.reports.pages import render

_ = Catalogue("portal")

# Each is made of these templates. The class report asks for its own two by name.
SOURCES = {
    "style.css": ("style.css", "school/overview.css", "portal/portal.css", "portal/marking.css"),
    "portal.js": ("portal/portal.js", "portal/marking.js", "portal/lti/lti.js"),
    "overview.css": ("school/overview.css",),
    "overview.js": ("school/overview.js",),
}
WORKSPACE = {
    **{p.name: p for p in (BUNDLED / "templates/workspace").iterdir() if p.suffix != ".ts"},
    "codemirror.js": PACKAGE / "portal/codemirror.bundle.js",  # made by hatch_build.py
}
# It is new at each start, so browsers may keep these files for good.
FOLDER = f"/assets/{secrets.token_hex(4)}"


def address(name: str) -> str:
    return f"{FOLDER}/{name}"


def content(name: str, course: Course) -> bytes:
    if name in WORKSPACE:
        return WORKSPACE[name].read_bytes()
    return "\n".join(render(source, "en", _, course) for source in SOURCES[name]).encode()


@cache
def compressed(name: str) -> bytes:
    """A whole class fetches CodeMirror at once, over the school's Wi-Fi."""
    return gzip.compress(WORKSPACE[name].read_bytes(), 6)
