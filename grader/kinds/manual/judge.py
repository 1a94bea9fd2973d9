"""Gathers all that a student gave as an answer, for the teacher to mark.

Nothing is left out: the form, the file, the notebook's cells and the images are all shown.
"""

import re
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from itertools import takewhile

from grader.core.cache import digest
from grader.core.encoding import decode
from grader.core.i18n import NO_TEXT, Catalogue, Text
from grader.core.results import ExerciseResult, Exhibit, Feedback, Source, ToMark, Verdict
from grader.course.records import Exercise
from grader.kinds.grading import Grading
from grader.kinds.manual.attachments import TEXTS, attached_to
from grader.kinds.manual.cells import answer_cells
from grader.kinds.manual.records import manual_of
from grader.python.answers import unquoted
from grader.python.files import base_name, is_notebook
from grader.python.records import File, Submission, names_used
from grader.reports.wording import quoted

_ = Catalogue("manual")

MAX_CHARACTERS = 50_000  # The most characters of one text that are shown.
MAX_IMAGE_BYTES = 5_000_000  # The most bytes of images that are shown for one answer.
_NEXT = re.compile(r"# ---|(?:def|class|import|from|if|for|assert) |\w+ *=|\w+\(")
_IMAGES = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpeg", b"GIF8": "gif", b"RIFF": "webp"}


def judge(exercise: Exercise, grading: Grading) -> ExerciseResult:
    hand_in, answer = grading.hand_in, _Answer()
    answer.add_text(hand_in.form.answers.get(exercise.id, ""))
    answer.add_text(unquoted(hand_in.submission.written.get(exercise.id, "")))
    answer.add_text(_below(exercise.id, hand_in.submission.source))
    code = _code(exercise, hand_in.submission)
    for cell in answer_cells(exercise, hand_in.python_files):
        if not cell.is_code:
            answer.add_text(cell.text)
        elif not exercise.definitions or not _is_blank_cell(exercise, cell.text):
            answer.add_text(cell.text, is_code=True)
            answer.add_text(cell.printed, is_code=True, caption=_("Stored in the notebook"))
        for image in cell.images():
            answer.add_image(image, _("Stored in the notebook"))
    if not any(exhibit.kind == "code" for exhibit in answer.exhibits):
        answer.add_text(code, is_code=True)
    must_draw = bool(code) and not any(exhibit.kind == "image" for exhibit in answer.exhibits)
    for file in attached_to(exercise, grading):
        answer.add_file(file)
    # What the code draws is left out of the digest, which must not depend on this machine.
    identity = digest(answer.contents, code)
    remarks: list[Feedback] = []
    if code:
        _drop_notes_on_drawing(exercise, grading)
    if must_draw:
        from grader.kinds.manual.drawing import draw

        images, remarks = draw(exercise, grading)
        for image in images:
            answer.add_image(image, _("Drawn by the code"))
    if not answer.exhibits and (files := _may_hold_it(exercise, grading)):
        identity = digest([sha256(file.data).hexdigest() for file in files])
        for file in files:
            text = _("The answer is not in its place in `{name}`.", name=base_name(file.name))
            answer.exhibits.append(Exhibit("file", file.name, text))
    if not (answer.exhibits or exercise.definitions) and hand_in.python_files:
        from grader.kinds.manual.stray import stray_text

        caption = _("The answer is blank. This was written elsewhere in the file")
        answer.add_text(grading.shared(stray_text), caption=caption)
        identity = digest(answer.contents, code)
    return _result(exercise, identity, answer.exhibits, remarks)


def _result(
    exercise: Exercise, identity: str, exhibits: Sequence[Exhibit], remarks: Sequence[Feedback]
) -> ExerciseResult:
    points = {criterion.id: criterion.points for criterion in manual_of(exercise).rubric.criteria}
    why = _("The teacher has yet to mark this answer.") if exhibits else _("There is no answer.")
    return ExerciseResult(
        id=exercise.id,
        title=exercise.title,
        verdict=Verdict.NOT_GRADED if exhibits else Verdict.MISSING,
        score=None if exhibits else 0,
        max_score=exercise.points,
        feedback=(Feedback("error", why), *remarks),
        to_mark=ToMark(identity, points),
        exhibits=tuple(exhibits),
    )


class _Answer:
    def __init__(self) -> None:
        self.exhibits: list[Exhibit] = []
        self.contents: list[str] = []  # They change whenever the answer does, and only then.
        self.room = MAX_IMAGE_BYTES

    def add_text(self, text: str, is_code: bool = False, caption: Text = NO_TEXT) -> None:
        text = text.replace("\r\n", "\n").strip()
        if self._is_new(text.encode(errors="replace") if is_code else _words(text)):
            if len(text) > MAX_CHARACTERS:
                text, caption = text[:MAX_CHARACTERS], _("Only the beginning is shown")
            self.exhibits.append(Exhibit("code" if is_code else "text", text, caption))

    def add_image(self, data: bytes, caption: Text, name: str = "") -> None:
        if not self._is_new(data):
            return
        format = next((f for start, f in _IMAGES.items() if data.startswith(start)), "")
        format = format or ("svg+xml" if b"<svg" in data[:1000] else "")
        if format and len(data) <= self.room:
            self.room -= len(data)
            address = f"data:image/{format};base64,{b64encode(data).decode()}"
            self.exhibits.append(Exhibit("image", address, caption))
        else:
            text = _("{name}: open the file to see it.", name=caption)
            self.exhibits.append(Exhibit("file", name, text))

    def add_file(self, file: File) -> None:
        name = Text.same(base_name(file.name))
        if file.name.lower().endswith(TEXTS):
            self.add_text(decode(file.data), caption=name)
        else:
            self.add_image(file.data, name, file.name)

    def _is_new(self, data: bytes) -> bool:
        content = sha256(data).hexdigest()
        if is_new := bool(data) and content not in self.contents:
            self.contents.append(content)
        return is_new


def _words(text: str) -> bytes:
    return " ".join(text.split()).encode(errors="replace")


def _is_blank_cell(exercise: Exercise, source: str) -> bool:
    """Whether the cell holds only what our stub has for a plot."""
    rest = re.sub(rf"#.*|def {exercise.id}\(\):|{exercise.id}\(\)|\.\.\.", "", source)
    return not rest.strip()


def _below(name: str, source: Source) -> str:
    """Students also answer outside the quotes, often in comments. These are the lines that follow
    the variable in its cell, up to the next exercise or definition."""
    found = list(re.finditer(rf'^{name} *= *(?:r?"""(?s:.*?)(?:"""|\Z)|.*)', source.text, re.M))
    if not found:
        return ""
    first = source.text.count("\n", 0, found[-1].end()) + 1
    end = next((part.first_line - first for part in source.parts if part.first_line > first), None)
    lines = source.text[found[-1].end() :].split("\n")[:end]
    return "\n".join(takewhile(lambda line: not _NEXT.match(line), lines))


def _code(exercise: Exercise, submission: Submission) -> str:
    """The function that draws a plot, with all that it uses."""
    name = exercise.id
    if not exercise.definitions or name in submission.untouched:
        return ""
    if name in submission.broken:
        return submission.source.text
    if not any(name in statement.binds for statement in submission.statements):
        return ""
    used = names_used(submission, [name])
    return "\n\n".join(s.source for s in submission.statements if not used.isdisjoint(s.binds))


def _drop_notes_on_drawing(exercise: Exercise, grading: Grading) -> None:
    """The other kinds load the file without matplotlib, and remark on the lines that need it."""
    source, draws = grading.hand_in.submission.source, re.compile(rf"matplotlib|{exercise.id}\(")
    grading.notes[:] = [
        note for note in grading.notes if not draws.search(quoted(source, note.line))
    ]


def _may_hold_it(exercise: Exercise, grading: Grading) -> list[File]:
    """Files in which the answer may be somewhere else, so that a zero would have no evidence: a
    notebook without its cell, or code that draws without the function."""
    submission = grading.hand_in.submission
    is_drawn = exercise.definitions and re.search(r"\b(plt|pyplot)\.\w+\(", submission.source.text)
    is_lost = manual_of(exercise).cell or exercise.id not in submission.untouched
    return [
        file
        for file in grading.hand_in.python_files
        if is_drawn or (is_lost and is_notebook(file.name, decode(file.data)))
    ]
