"""Rewriting the gradebook after an erasure, without holding up a lesson.

Deleting overwrites a row, but SQLite may have left pieces of it elsewhere in the file. Rewriting
removes those, and every page waits meanwhile. So a large gradebook is rewritten when nobody works.
"""

import logging
import threading

from grader.core.errors import GraderError
from grader.school.store import Gradebook

SMALL_BYTES = 100_000_000  # Rewriting this much takes a second or two.
QUIET_SECONDS = 3600.0
_DUE = "scrub-due"  # It is stored as a setting, so that a restart does not forget it.

log = logging.getLogger(__name__)


class Scrubber:
    def __init__(self, book: Gradebook, quiet_seconds: float = QUIET_SECONDS) -> None:
        self.book, self._quiet_seconds = book, quiet_seconds
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def after_erasing(self) -> None:
        if self.book.path.stat().st_size <= SMALL_BYTES:
            self.book.scrub()
        else:
            self.book.remember(_DUE, "yes")

    def _watch(self) -> None:
        seen = ""
        while not self._closed.wait(self._quiet_seconds):
            try:
                with self.book.exclusive():
                    if seen == self.book.revision and self.book.setting(_DUE):
                        self.book.scrub()
                        self.book.remember(_DUE, "")
                    seen = self.book.revision
            except GraderError as error:
                # The disk may be full, for example. It is tried again later.
                log.error("The gradebook was not rewritten: %s", error)

    def close(self) -> None:
        self._closed.set()
        self._thread.join()
