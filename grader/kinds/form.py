"""Answers typed in a form. They are kept beside a hand-in's files, as a small JSON document."""

from collections.abc import Sequence

import msgspec
from msgspec import Struct

from grader.core.errors import InputError
from grader.core.i18n import Catalogue, printable
from grader.python.records import File

_ = Catalogue("kinds")

NAME = "form.json"
_START = b'{"grader":"form"'


class Form(Struct, frozen=True, tag="form", tag_field="grader"):
    answers: dict[str, str] = {}  # Each field's text, as it was typed.
    student: str | None = None  # whose own numbers the form showed


def is_form(file: File) -> bool:
    return file.data.startswith(_START)


def split(files: Sequence[File]) -> tuple[list[File], Form]:
    """The student's own files, and the form that came with them."""
    form = Form()
    for file in filter(is_form, files):
        try:
            form = msgspec.json.decode(file.data, type=Form)
        except (msgspec.DecodeError, ValueError, RecursionError):
            raise InputError(_("The answers in `{name}` cannot be read.", name=file.name)) from None
    return [file for file in files if not is_form(file)], form


def join(files: Sequence[File], form: Form) -> list[File]:
    """Equal answers give equal bytes, so that a double click makes no second attempt."""
    answers = {name: printable(text) for name, text in sorted(form.answers.items()) if text}
    data = msgspec.json.encode(Form(answers, form.student and printable(form.student)))
    return [*files, File(NAME, data)] if answers else list(files)
