"""The class report: what to teach tomorrow, on one page that works offline."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from grader.core.cache import cached, digest
from grader.core.i18n import Text
from grader.core.results import ExerciseResult, Result
from grader.school import insights
from grader.school.attention import attention
from grader.school.marks import Row, Sheet, status_text
from grader.school.pages import page, template_version
from grader.school.records import Entry
from grader.school.similarity import Fingerprinter, Resemblance

MOST_SAMPLES = 100
MOST_PAIRS = 30
MOST_LINES = 400


class Sample(Struct, frozen=True):
    struggle: insights.Struggle
    result: Result
    exercise: ExerciseResult


class Side(Struct, frozen=True):
    rows: list[Row]  # a student, or the members of a group
    lines: list[tuple[int, str, bool]]


class Alike(Struct, frozen=True):
    rows: list[Row]
    share: float
    sides: list[Side]  # two of their files


def overview_html(
    sheet: Sheet,
    lang: str,
    link: Callable[[Row], str],
    downloads: Mapping[str, Text] | None = None,
    **values: Any,
) -> bytes:
    """`link` gives the address of a student's report; `downloads` the exports' titles, by address.
    `values` go to the template: a server may give `stylesheet_url`, and `assets_url` for the
    place where it serves school/overview.css and school/overview.js."""
    struggles = insights.struggles(sheet)
    unknown = [s for s in struggles if not s.mistake]
    entries = sheet.book.entries(sheet.class_id, sheet.task.id)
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
        mistakes=[
            (s, None if s.hint or place >= MOST_SAMPLES else _sample(sheet, s))
            for place, s in enumerate(s for s in struggles if s.mistake)
        ],
        samples=list(filter(None, (_sample(sheet, s) for s in unknown[:MOST_SAMPLES]))),
        unsampled=len(unknown[MOST_SAMPLES:]),
        entries=_unusual_first(entries),
        fates=Counter(entry.fate for entry in entries),
        tone=insights.tone,
        status_text=status_text,
        **_similar(sheet, lang),
        **values,
    ).encode()


def _unusual_first(entries: Sequence[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda e: ("held", "superseded", "ignored", "graded").index(e.fate))


def _sample(sheet: Sheet, struggle: insights.Struggle) -> Sample | None:
    if (result := sheet.result(struggle.rows[0])) is None:
        return None
    exercise = next(e for e in result.exercises if e.id == struggle.exercise.id)
    return Sample(struggle, result, exercise)


def _similar(sheet: Sheet, lang: str) -> dict[str, Any]:
    """The closest pairs and the largest clusters, and how many more there are."""
    by_team = defaultdict(list)  # The members of a group have one file, which is compared once.
    for row in insights.handed_in(sheet):
        by_team[row.student.lms, row.student.lms_id or row.student.id].append(row)
    teams = list(by_team.values())

    def text(team: list[Row]) -> str:
        result = sheet.result(team[0])
        return result.source.text if result else ""

    def shown(match: Resemblance) -> Alike:
        sides = [
            Side(teams[index], fingerprinter.lines(text(teams[index]), match.shared)[:MOST_LINES])
            for index in (match.files[0], match.files[-1])
        ]
        return Alike([row for i in sorted(match.files) for row in teams[i]], match.share, sides)

    fingerprinter = Fingerprinter(sheet.task, _stub(sheet, lang))
    prints = fingerprinter.fingerprints(map(text, teams))
    clusters = prints.clusters()
    pairs, pair_count = prints.pairs(MOST_PAIRS, clusters)
    return {
        "pairs": [shown(pair) for pair in pairs],
        "clusters": [shown(cluster) for cluster in clusters[:MOST_PAIRS]],
        "more_alike": pair_count - len(pairs) + len(clusters[MOST_PAIRS:]),
    }


def _stub(sheet: Sheet, lang: str) -> str:
    def make() -> str:
        from grader.kinds import answer_files
        from grader.reports import stub_files

        task = sheet.task
        files = stub_files(sheet.course, task, lang)
        return "\n".join(files[name].decode() for name in answer_files(task))

    return cached("stubs", digest(sheet.task.version, template_version(sheet.course, lang)), make)
