"""The files that a student has chosen.

A page cannot fill in a file field. So a refused form carries its files in fields of its own, and
the student need not find them again. The portal stores nothing meanwhile.
"""

import base64

from grader.core.errors import InputError
from grader.core.i18n import Catalogue, Text
from grader.portal.refusals import incomplete
from grader.portal.visit import Visit
from grader.python.files import MAX_BYTES, base_name
from grader.python.records import File

_ = Catalogue("portal")

MOST_BYTES = MAX_BYTES  # The most bytes in one hand-in's files together.
MOST_SENT = MOST_BYTES * 4 // 3 + 500_000  # Base64 is a third longer, and the form has other fields


def too_large() -> Text:
    return _(
        "This is larger than {mb} MB, so it cannot be handed in. "
        "If it is a notebook, clear its outputs, save it, and choose it again.",
        mb=MOST_BYTES // 10**6,
    )


def chosen_files(visit: Visit) -> list[File]:
    """Those just uploaded, or else those that the form carried."""
    pairs = []
    for upload in visit.uploads("files"):
        upload.file.seek(0)
        pairs.append((upload.filename or "", upload.file.read()))
    pairs = pairs or [_decoded(str(value)) for value in visit.form.getlist("carried")]
    return [File(base_name(name)[-150:], data) for name, data in pairs]


def are_too_large(files: list[File]) -> bool:
    return sum(len(file.data) for file in files) > MOST_BYTES


def carried_fields(visit: Visit) -> list[tuple[str, str]]:
    """Each chosen file's name, and the value of the field that carries it."""
    try:
        files = chosen_files(visit)
    except InputError:
        return []
    if are_too_large(files):
        return []
    return [(file.name, f"{base64.b64encode(file.data).decode()} {file.name}") for file in files]


def _decoded(value: str) -> tuple[str, bytes]:
    data, _space, name = value.partition(" ")
    try:
        return name, base64.b64decode(data, validate=True)
    except ValueError:
        raise incomplete() from None
