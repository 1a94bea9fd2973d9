"""A notebook's cells in full, with their text, metadata and stored output.

Reading a student's code needs only the source of the cells, and is more lenient: see `notebook.py`.
"""

import json
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Struct

Lines = str | list[str]


class CellOutput(Struct, frozen=True):
    text: Lines = ""
    data: dict[str, Any] = {}  # The keys are media types.


class NotebookCell(Struct, frozen=True):
    cell_type: str = ""
    id: Any = None
    source: Lines = ""
    metadata: dict[str, Any] = {}
    outputs: list[CellOutput] = []
    attachments: dict[str, dict[str, Any]] | None = None  # pictures pasted in a text cell

    @property
    def text(self) -> str:
        return "".join(self.source)

    @property
    def is_code(self) -> bool:
        return self.cell_type == "code"

    @property
    def printed(self) -> str:
        plain = (o.data.get("text/plain") for o in self.outputs if len(o.data) == 1)
        texts = (*("".join(o.text) for o in self.outputs), *map(_joined, plain))
        return "\n".join(text.rstrip() for text in texts if text.strip())

    def images(self) -> Iterator[bytes]:
        for bundle in (*(o.data for o in self.outputs), *(self.attachments or {}).values()):
            if encoded := _joined(bundle.get("image/png") or bundle.get("image/jpeg")):
                with suppress(ValueError):
                    yield b64decode(encoded)
            elif svg := _joined(bundle.get("image/svg+xml")):
                yield svg.encode(errors="replace")

    def is_called(self, name: str) -> bool:
        nbgrader, tags = self.metadata.get("nbgrader"), self.metadata.get("tags")
        return (
            name in (self.id, self.metadata.get("id"))  # Colab keeps its ids in the metadata.
            or (isinstance(nbgrader, dict) and nbgrader.get("grade_id") == name)
            or (isinstance(tags, list) and name in tags)
        )

    def says(self, words: str) -> bool:
        return " ".join(words.split()) in " ".join(self.text.split())


def _joined(value: object) -> str:
    return "".join(map(str, value)) if isinstance(value, list) else str(value or "")


class Notebook(Struct, frozen=True):
    cells: list[NotebookCell]
    metadata: Any = None


def read_notebook(text: str) -> Notebook | None:
    """None if it is damaged."""
    try:
        return msgspec.convert(json.loads(text, strict=False), Notebook)
    except (ValueError, RecursionError, msgspec.ValidationError):
        return None
