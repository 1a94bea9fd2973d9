"""What every form of report says in the same words."""

import re
from collections.abc import Iterable, Mapping

from msgspec import Struct

from grader.core import results
from grader.core.i18n import COMMA, NO_TEXT, Catalogue, Text, number
from grader.core.results import ExerciseResult, Feedback, GroupResult, Result, Source, Verdict
from grader.course.records import Exercise

_ = Catalogue("reports")

CODE_SPAN = re.compile(r"`([^`\n]+)`")
_FRENCH_SPACE = re.compile(r" (?=[:;?!»])|(?<=«) ")
LONGEST_LINE = 400  # The most characters that are shown of one line of the student's code.
SIGNS = {"good": "✓", "partial": "◐", "bad": "✗", "idle": "○", "held": "?"}


class Badge(Struct, frozen=True):
    """A verdict as a reader sees it: a colour, but always with a sign and words."""

    tone: str  # a key of SIGNS, and a class of the stylesheet
    label: Text

    @property
    def sign(self) -> str:
        return SIGNS[self.tone]


def status(exercise: ExerciseResult) -> Badge:
    failed = "partial" if exercise.score else "bad"
    match exercise.verdict:
        case Verdict.PASSED:
            return Badge("good", _("Passed"))
        case Verdict.WRONG:
            return Badge(failed, _("Partly right") if exercise.score else _("Wrong answer"))
        case Verdict.ERROR:
            return Badge(failed, _("Error"))
        case Verdict.TIMEOUT:
            return Badge(failed, _("Too slow"))
        case Verdict.MEMORY:
            return Badge(failed, _("Out of memory"))
        case Verdict.FORBIDDEN:
            return Badge(failed, _("Not allowed"))
        case Verdict.MISSING:
            return Badge("partial" if exercise.score else "idle", _("Not done"))
        case Verdict.NOT_GRADED:
            return Badge("held", _("To be marked") if exercise.waits else _("Not graded"))


def groups(exercise: ExerciseResult) -> tuple[GroupResult, ...]:
    """The groups, when they say more than the exercise's own mark does."""
    if exercise.to_mark and exercise.groups[1:]:  # Students see the criteria only here.
        return exercise.groups
    untouched = exercise.verdict is Verdict.MISSING and not exercise.score
    if untouched or len(exercise.groups) < 2 or exercise.score in (None, exercise.max_score):
        return ()
    return exercise.groups


def tone(score: float | None, out_of: float) -> str:
    if score is None:
        return "held"
    return "good" if score >= out_of else "partial" if score else "bad"


def mark(score: float | None, out_of: float, lang: str) -> str:
    """`2.5 / 3`. No mark is a dash, never a zero."""
    return f"{'–' if score is None else number(score)[lang]} / {number(out_of)[lang]}"


def headline(exercise: ExerciseResult, lang: str) -> str:
    return f"{status(exercise).label[lang]} ({mark(exercise.score, exercise.max_score, lang)})"


def total(result: Result, adjusted: Mapping[str, float]) -> float | None:
    """The total, given a teacher's own marks by exercise id (or by "" for the total itself)."""
    if "" in adjusted:
        return adjusted[""]
    return results.total([adjusted.get(e.id, e.score) for e in result.exercises])


def no_total(result: Result) -> Text:
    if all(exercise.waits for exercise in result.exercises if exercise.score is None):
        return _("There is no total yet: the teacher has answers to mark. This is not a zero.")
    return _("There is no total yet: some of this work could not be graded. This is not a zero.")


def kind(feedback: Feedback, exercise: ExerciseResult | None = None) -> str:
    """Why there is no mark is a reason, and not an error of the student's."""
    ungraded = exercise is not None and exercise.verdict is Verdict.NOT_GRADED
    return "reason" if ungraded and feedback.kind == "error" else feedback.kind


def kind_label(feedback: Feedback, exercise: ExerciseResult | None = None) -> Text:
    if feedback.kind == "error":
        return _("Reason") if kind(feedback, exercise) == "reason" else _("Problem")
    if feedback.kind == "comment":
        return _("Teacher")
    return _("Hint") if feedback.kind == "hint" else _("Remark")


def notices(exercise: Exercise, quote: str = "`") -> list[Text]:
    """What students are told of the rules, in the statement and in the stub."""
    found = []
    if exercise.module:
        found.append(_("This goes in {file}.", file=f"{quote}{exercise.module}.py{quote}"))
    if exercise.forbid:
        found.append(_("Not allowed here: {names}.", names=_rules(exercise.forbid, quote)))
    if exercise.must_use:
        found.append(_("You must use: {names}.", names=_rules(exercise.must_use, quote)))
    if rules := exercise.value_rules:
        found.append(
            _("Word your output as you like, but print only the values asked for, in order.")
            if rules.picks
            else _(
                "Word your output as you like. It must hold the values asked for, in order, and "
                "no others except those that were typed."
            )
        )
        if rules.keywords:
            words = ", ".join(quote + word + quote for word in rules.keywords)
            found.append(_("Besides numbers, these words are values: {words}.", words=words))
    elif exercise.output == "loose":
        found.append(_("Capitals and final punctuation do not count in what you print."))
    elif exercise.output == "lines":
        found.append(_("Line breaks count in what you print."))
    elif exercise.output == "drawing":
        found.append(_("Line breaks count in what you print, and so do the spaces of a drawing."))
    elif exercise.output == "exact":
        found.append(_("Every character that you print counts, spaces included."))
    return found


def _rules(rules: Iterable[str], quote: str) -> Text:
    def named(rule: str) -> Text:
        if rule == "for":
            return _("{name} (comprehensions included)", name=quote + rule + quote)
        return _("recursion") if rule == "recursion" else Text.same(quote + rule + quote)

    return COMMA.join(map(named, rules))


def labelled(label: Text, lang: str) -> str:
    """A label with its colon, which French sets after a space."""
    return _("{label}:", label=label)[lang]


def place(source: Source, line: int | None) -> Text:
    """A line as the student's editor numbers it: `tools.py, line 3` or `cell 2, line 1`."""
    if line is None:
        return NO_TEXT
    part, inside = source.locate(line)
    where = _("line {line}", line=inside)
    if part.cell is not None:
        where = _("cell {cell}, {line}", cell=part.cell, line=where)
    return COMMA.join([part.file, where]) if part.file else where


def unbreakable(prose: str) -> str:
    """French sets some marks off with a space, where a line must not break."""
    return _FRENCH_SPACE.sub("\N{NO-BREAK SPACE}", prose)


def shortened(line: str) -> str:
    return line if len(line) <= LONGEST_LINE else line[:LONGEST_LINE] + "…"


def quoted(source: Source, line: int | None) -> str:
    """The student's own line, or nothing if there is no such line."""
    if line is None or line < 1:
        return ""
    # `splitlines` would end a line at a form feed, which Python does not.
    lines = source.text.split("\n", line)
    return shortened(lines[line - 1].strip()) if line <= len(lines) else ""


def points(value: float) -> Text:
    """English has a plural for all but 1; French, from 2 up."""
    one, many = _("{n} point", n=number(value)), _("{n} points", n=number(value))
    return Text((one if value == 1 else many).en, (one if value < 2 else many).fr)
