"""Two printed texts that differ, as a report shows them."""

from grader.core.i18n import Catalogue, Text
from grader.course.records import Layout
from grader.kinds.function.checks.same_text import (
    BY_WORDS,
    Place,
    differing_line,
    first_difference,
    rows_of,
)
from grader.reports.show import MAX_SHOWN, WIDTH

_ = Catalogue("function")

MAX_LINES = 20


def compared(got: str, expected: str, tolerance: float, layout: Layout) -> tuple[str, str, Text]:
    """Each text round the place where they first differ, and what differs there."""
    line = None if layout in BY_WORDS else differing_line(got, expected, tolerance, layout)
    if line is not None and (found := _laid_out(got, expected, line, tolerance, layout)):
        return found
    theirs, ours = first_difference(got, expected, tolerance, layout)
    return (
        excerpt(got, theirs.line if theirs else len(got)),
        excerpt(expected, ours.line if ours else len(expected)),
        _where(got, expected, theirs, ours),
    )


def _laid_out(
    got: str, expected: str, line: int, tolerance: float, layout: Layout
) -> tuple[str, str, Text] | None:
    """Shows the texts with their spaces and line breaks made visible. It gives None where a
    difference of words would explain more."""
    theirs, ours = rows_of(got, layout), rows_of(expected, layout)
    if line >= min(len(theirs), len(ours)):
        return None
    same_ink = "".join(got.split()) == "".join(expected.split())
    same_words = first_difference(got, expected, tolerance) == (None, None)
    if not (same_ink or same_words or layout != "lines"):
        return None
    if (same_ink or same_words) and len(theirs) != len(ours):
        what = _("The line breaks are not the ones expected.")
    elif "".join(theirs[line].split()) == "".join(ours[line].split()):
        what = _("The spaces are not the ones expected.")
    else:
        what = _("The text is not the one expected.")
    shown = [[row.replace(" ", "·").replace("\t", "→") + "¶" for row in r] for r in (theirs, ours)]
    text = _(
        "{what} Line {n} is `{got}` instead of `{expected}`. Here `·` shows a space, and `¶` the "
        "end of a line.",
        what=what,
        n=line + 1,
        got=_cut(shown[0][line]),
        expected=_cut(shown[1][line]),
    )
    return excerpt("\n".join(shown[0]), line), excerpt("\n".join(shown[1]), line), text


def excerpt(text: str, line: int = 0) -> str:
    """Whole if it is short, or else the lines round this one."""
    lines = text.rstrip().splitlines()
    if len(lines) <= MAX_LINES and len(text) <= MAX_SHOWN:
        return "\n".join(lines)
    start = max(0, min(line - MAX_LINES // 2, len(lines) - MAX_LINES))
    kept = [_cut(row, MAX_SHOWN // MAX_LINES) for row in lines[start : start + MAX_LINES]]
    return "\n".join(["…"] * (start > 0) + kept + ["…"] * (start + MAX_LINES < len(lines)))


def _cut(text: str, width: int = WIDTH) -> str:
    return text if len(text) <= width else text[:width] + "…"


def _where(got: str, expected: str, theirs: Place | None, ours: Place | None) -> Text:
    if theirs and ours:
        shown = [_line(got, theirs), _line(expected, ours)]
        # The same line with the same word can only be wrong as a row of a drawing.
        if shown[0] == shown[1] and theirs.token == ours.token:
            return _("The drawing has another shape, from line {n} on.", n=theirs.line + 1)
        if shown[0] == shown[1] or max(map(len, shown)) > WIDTH:
            shown = [_cut(theirs.token), _cut(ours.token)]
        return _(
            "Line {n} of what is printed has `{got}` instead of `{expected}`.",
            n=theirs.line + 1,
            got=shown[0],
            expected=shown[1],
        )
    if ours and not got.strip():
        return _("Nothing is printed.")
    if ours:
        return _(
            "What is printed stops before the end of `{text}`.", text=_cut(_line(expected, ours))
        )
    if theirs:
        return _("Too much is printed, from line {n} on.", n=theirs.line + 1)
    return _("Far too many spaces or empty lines are printed.")


def _line(text: str, place: Place) -> str:
    return text.splitlines()[place.line].strip()
