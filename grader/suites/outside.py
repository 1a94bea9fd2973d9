"""New files that tests write outside their temporary folder, such as beside themselves.

Every worker would write the same file, and a test may fail before it tidies up. So that no
student's mark depends on another's, such suites take turns, and their files are removed.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from grader.paths import cache_folder
from grader.sandbox import removal

ALTERS = "alters "  # before a path: why a test is not served


class Outside:
    def __init__(self) -> None:
        self.made: list[Path] = []

    def is_made(self, path: Path) -> bool:
        return any(map(path.is_relative_to, self.made))

    def tidy(self) -> None:
        while self.made:
            removal.remove(str(self.made.pop()))

    @contextmanager
    def turn(self, alone: bool) -> Iterator[None]:
        with ExitStack() as exits:
            if alone:
                from filelock import FileLock

                with suppress(OSError):  # the cache may be read-only
                    cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
                    exits.enter_context(FileLock(cache_folder() / "suites.lock"))
            exits.callback(self.tidy)
            yield
