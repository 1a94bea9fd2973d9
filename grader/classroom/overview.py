"""The class report: what to teach tomorrow, on one page that works offline."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from grader.cache import cached, digest
from grader.classroom import insights
from grader.classroom.attention import attention
from grader.classroom.marks import Row, Sheet, status_text
from grader.classroom.pages import look, page
from grader.classroom.records import Entry
from grader.classroom.similarity import Comparer
from grader.i18n import Text
from grader.results import ExerciseResult, Result

MOST_SAMPLES = 100
MOST_PAIRS = 30
MOST_LINES = 400


class Sample(Struct, frozen=True):
    struggle: insights.Struggle
    result: Result
    exercise: ExerciseResult


class Side(Struct, frozen=True):
    row: Row
    lines: list[tuple[int, str, bool]]


def overview_html(
    sheet: Sheet,
    lang: str,
    link: Callable[[Row], str],
    downloads: Mapping[str, Text] | None = None,
    **values: Any,
) -> bytes:
    """`link` gives the address of a student's report; `downloads` the exports' titles, by address.
    `values` go to the template: a server may give `stylesheet_url`, and `assets_url` for the
    place where it serves classroom/overview.css and classroom/overview.js."""
    struggles = insights.struggles(sheet)
    unknown = [s for s in struggles if not s.mistake]
    pairs, pair_count = similar_pairs(sheet, lang)
    entries = sheet.book.ledger(sheet.class_id, sheet.task.id)
    return page(
        "overview.html",
        lang,
        sheet.course,
        sheet=sheet,
        link=link,
        downloads=downloads or {},
        attention=attention(sheet),
        handed_in=len(insights.handed_in(sheet)),
        spread=insights.spread(sheet),
        success=insights.success(sheet),
        mistakes=[s for s in struggles if s.mistake],
        samples=list(filter(None, (_sample(sheet, s) for s in unknown[:MOST_SAMPLES]))),
        unsampled=len(unknown[MOST_SAMPLES:]),
        pairs=pairs,
        pair_count=pair_count,
        entries=_unusual_first(entries),
        fates=Counter(entry.fate for entry in entries),
        tone=insights.tone,
        status_text=status_text,
        **values,
    ).encode()


def _unusual_first(entries: Sequence[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda e: ("held", "superseded", "ignored", "graded").index(e.fate))


def _sample(sheet: Sheet, struggle: insights.Struggle) -> Sample | None:
    attempt = struggle.rows[0].attempt
    if (result := sheet.book.result(attempt.id) if attempt else None) is None:
        return None
    return Sample(
        struggle, result, next(e for e in result.exercises if e.id == struggle.exercise.id)
    )


def similar_pairs(sheet: Sheet, lang: str) -> tuple[list[tuple[float, Side, Side]], int]:
    """The closest pairs with the share of unusual code that they have in common, and how many
    pairs there are in all."""
    rows = insights.handed_in(sheet)

    def text(row: Row) -> str:
        result = sheet.book.result(row.attempt.id) if row.attempt else None
        return result.source.text if result else ""

    def side(index: int, shared: frozenset[int]) -> Side:
        return Side(rows[index], comparer.lines(text(rows[index]), shared)[:MOST_LINES])

    comparer = Comparer(sheet.task, _stub(sheet, lang))
    teams = [(r.student.lms, r.student.lms_id or r.student.id) for r in rows]
    pairs, count = comparer.pairs(map(text, rows), teams, MOST_PAIRS)
    return [(p.share, side(p.first, p.shared), side(p.second, p.shared)) for p in pairs], count


def _stub(sheet: Sheet, lang: str) -> str:
    def make() -> str:
        from grader.render import stub_files

        task = sheet.task
        return stub_files(sheet.course, task, lang)[f"{task.id}.py"].decode()

    return cached("stubs", digest(sheet.task.version, look(sheet.course, lang)), make)
