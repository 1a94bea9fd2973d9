"""The stylesheet and scripts. A course may override them, like any template."""

import secrets

from grader.course.records import Course
from grader.i18n import Catalogue
from grader.render.pages import render

_ = Catalogue("portal")

# Each is made of these templates. The class report asks for its own two by name.
SOURCES = {
    "style.css": ("style.css", "classroom/overview.css", "portal/portal.css"),
    "portal.js": ("portal/portal.js",),
    "overview.css": ("classroom/overview.css",),
    "overview.js": ("classroom/overview.js",),
}
FOLDER = f"/assets/{secrets.token_hex(4)}"  # new at each start, so that browsers may keep them


def address(name: str) -> str:
    return f"{FOLDER}/{name}"


def content(name: str, course: Course) -> str:
    return "\n".join(render(source, "en", _, course) for source in SOURCES[name])
