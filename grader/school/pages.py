"""A student's report. Its body is the costly part: workers render it, the gradebook keeps it."""

import zlib
from collections.abc import Iterator, Sequence
from functools import cache, partial
from html import escape
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from grader.core.cache import digest, engine, stamp
from grader.core.i18n import Catalogue, printable
from grader.core.paths import BUNDLED
from grader.core.results import Result
from grader.course.records import Course
from grader.course.snapshot import digest_of
from grader.school.records import Marking

if TYPE_CHECKING:
    from grader.school.marks import Row, Sheet

_ = Catalogue("school")

# Places to fill in school/reports.html. Users' text cannot imitate them, since its `<` is escaped.
_BODIES, _TITLE = b"<!--reports-->", Markup("<!--title-->")


def template_version(course: Course, lang: str) -> str:
    """Changes with whatever could change a page made from the same marks."""
    own = {p: data for p, data in course.snapshot.files.items() if p.startswith("templates/")}
    return digest(lang, engine(), _bundled_version(), digest_of(own))


@cache  # A process loads each template once.
def _bundled_version() -> str:
    return stamp(BUNDLED / "templates")


def page(template: str, lang: str, course: Course, /, **values: Any) -> str:
    from grader.reports.pages import render

    return render(f"school/{template}", lang, _, course, **values)


def body_version(course: Course, lang: str, marking: Marking) -> str:
    """A stored body is used only while this is the same."""
    return digest(template_version(course, lang), marking)


def deflated_body(result: Result, lang: str, course: Course, marking: Marking) -> bytes:
    final = (marking.mark(result.score, result.max_score), marking.scale)
    html = page("body.html", lang, course, result=result, comment="", adjusted={}, final=final)
    return zlib.compress(html.encode(), 1)


def _running_head(row: "Row") -> bytes:
    """The name on each printed page. It is on screen too when it tells namesakes apart."""
    style = "running" if row.label == row.student.shown else "running namesake"
    return f'<div class="{style}"><div>{escape(printable(row.label))}</div></div>'.encode()


class Reports:
    """The reports of a sheet, each with the teacher's mark and comment, and nobody else's data."""

    def __init__(self, sheet: "Sheet", lang: str) -> None:
        self.sheet, self.lang = sheet, lang
        self._version = body_version(sheet.course, lang, sheet.marking)
        self.rows = [row for row in sheet.rows if row.has_report]
        # It is the same for every student, so it is rendered once.
        self._frame = cache(partial(self._page, "reports.html", title=_TITLE, task=sheet.task))

    def one(self, row: "Row") -> bytes:
        """A page that needs no other file, for one of `rows`."""
        return b"".join(self._document(row.student.shown, [row]))

    def all(self) -> Iterator[bytes]:
        """One page to print, piece by piece: each student starts a new sheet of paper."""
        return self._document(_("All reports")[self.lang], self.rows)

    def _document(self, title: str, rows: Sequence["Row"]) -> Iterator[bytes]:
        head, _slot, foot = self._frame(several=len(rows) > 1).partition(_BODIES)
        yield head.replace(_TITLE.encode(), escape(printable(title)).encode())
        for row in rows:
            parts = (_running_head(row), self._body(row))
            yield b'<div class="student"><div class="pages">%b<div>%b</div></div></div>\n' % parts
        yield foot

    def _body(self, row: "Row") -> bytes:
        book, marking, attempt = self.sheet.book, self.sheet.marking, row.attempt
        if not attempt:
            return self._page("no-work.html", row=row, task=self.sheet.task, scale=marking.scale)
        if not (row.overrides or row.comment) and (kept := book.body(attempt.id, self._version)):
            return zlib.decompress(kept)
        if (result := book.result(attempt.id)) is None:  # It was deleted after the sheet was made.
            return b""
        marks = {"adjusted": row.adjusted(marking), "final": (row.mark, marking.scale)}
        return self._page("body.html", result=result, comment=row.comment, **marks)

    def _page(self, template: str, **values: Any) -> bytes:
        return page(template, self.lang, self.sheet.course, **values).encode()
