"""What tests write outside their temporary folder, such as a file beside themselves.

Every worker would write the same file, and a test may fail before it tidies up. So that no
student's mark depends on another's, such suites take turns, and what they did is undone.
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from grader.guest.folder import Tree, read_tree, store
from grader.paths import cache_folder
from grader.sandbox import removal


class Outside:
    def __init__(self) -> None:
        self.made: list[Path] = []
        self.saved: Tree = {}  # by absolute name, as they were

    def is_made(self, path: Path) -> bool:
        return any(map(path.is_relative_to, self.made))

    def is_new(self, path: Path) -> bool:
        """It is not there, and was not when the tests began."""
        return not os.path.lexists(path) and self.saved.keys().isdisjoint((str(path), f"{path}/"))

    def save(self, path: Path) -> None:
        """Before it is changed, moved or removed."""
        found = {str(path): path.read_bytes()} if path.is_file() else {}
        if path.is_dir():
            found = {f"{path}/{name}": data for name, data in {"": b"", **read_tree(path)}.items()}
        self.saved = found | self.saved

    def undo(self) -> None:
        for name, data in self.saved.items():
            if not os.path.isfile(name) or Path(name).read_bytes() != data:
                store("", name, data)
        for path in self.made:
            with suppress(OSError):
                is_folder = path.is_dir() and not path.is_symlink()
                (removal.remove if is_folder else os.remove)(str(path))

    @contextmanager
    def turn(self, alone: bool) -> Iterator[None]:
        with ExitStack() as exits:
            if alone:
                from filelock import FileLock

                with suppress(OSError):  # the cache may be read-only
                    cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
                    exits.enter_context(FileLock(cache_folder() / "suites.lock"))
            exits.callback(self.undo)
            yield
