"""Where, in the editors, the lines that a report speaks of are."""

from grader.core.results import Result
from grader.kinds.running.records import EditorLine

NEIGHBOURS = 20  # This many lines are looked at on each side.


def places_of(
    result: Result, editors: dict[str, str], texts: dict[str, str]
) -> dict[int, EditorLine]:
    """`editors` has the files that are one editor's text. `texts` is the attempt, reopened."""
    feedback = [*result.notes, *(item for e in result.exercises for item in e.feedback)]
    places = {}
    for line in {item.line for item in feedback if item.line}:
        part, inside = result.source.locate(line)
        if field := editors.get(part.file or result.source.name):
            places[line] = EditorLine(field, inside)
        elif place := _same_line(result.source.text, line, texts):
            places[line] = place
    return places


def _same_line(source: str, line: int, texts: dict[str, str]) -> EditorLine | None:
    """An uploaded file is shared out among the editors, so its line is found by its text. Of
    several equal lines, it is the one whose nearest neighbours are the same too."""
    wanted = _numbered(source)
    if not (text := wanted.get(line)):
        return None
    near = [step for far in range(1, NEIGHBOURS) for step in (-far, far)]
    found = []
    for field, whole in texts.items():
        lines = _numbered(whole)
        for number in (number for number, own in lines.items() if own == text):
            alike = [lines.get(number + step, "") == wanted.get(line + step, "") for step in near]
            found.append((alike, field, number))
    return EditorLine(*max(found)[1:]) if found else None


def _numbered(text: str) -> dict[int, str]:
    return {number: line.strip() for number, line in enumerate(text.split("\n"), 1)}
