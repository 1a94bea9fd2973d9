"""Forms that wait for the teacher to confirm them. A page cannot send an upload a second time."""

import secrets
import shutil
import threading
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Generic, TypeVar

from starlette.datastructures import FormData, UploadFile

MOST_KEPT = 8  # The most that are kept for one teacher.

T = TypeVar("T")


class KeptForm:
    """A form, with its uploads on disk for as long as it is kept."""

    def __init__(self, form: FormData) -> None:
        self.fields = FormData([(k, v) for k, v in form.multi_items() if isinstance(v, str)])
        self.paths: dict[str, Path] = {}
        self.names: dict[str, str] = {}
        self._folder = TemporaryDirectory(prefix="grader-upload-", ignore_cleanup_errors=True)
        for index, (field, upload) in enumerate(form.multi_items()):
            if isinstance(upload, UploadFile) and upload.filename:
                self.names[field] = upload.filename
                self.paths[field] = Path(self._folder.name, str(index))
                with self.paths[field].open("wb") as file:
                    shutil.copyfileobj(upload.file, file)

    def data(self, field: str) -> bytes | None:
        return self.paths[field].read_bytes() if field in self.paths else None

    def __del__(self) -> None:
        self._folder.cleanup()


class Unconfirmed(Generic[T]):
    """What teachers have begun, and will finish on another page. Only the latest few are kept."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._kept: dict[int, dict[str, tuple[object, T]]] = {}  # Each teacher's, the oldest first.

    def keep(self, teacher_id: int, purpose: object, value: T) -> str:
        """Gives the key that finds it again, for the same teacher and purpose."""
        key = secrets.token_hex(16)
        with self._lock:
            theirs = [*self._kept.get(teacher_id, {}).items(), (key, (purpose, value))]
            self._kept[teacher_id] = dict(theirs[-MOST_KEPT:])
        return key

    def find(self, teacher_id: int, purpose: object, key: str) -> T | None:
        """It stays, so that a double click confirms the same thing twice."""
        kept_for, value = self._kept.get(teacher_id, {}).get(key, (None, None))
        return value if kept_for == purpose else None

    def clear(self) -> None:
        with self._lock:
            self._kept = {}
