"""The files that an exercise's YAML refers to."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from grader.cache import digest, files_under
from grader.course.document import Document, Key
from grader.course.records import Solution
from grader.encoding import decode
from grader.errors import InputError, Problem
from grader.i18n import Catalogue

_ = Catalogue("course")

MAX_BYTES = 4 << 20


class Sources:
    """Reads a course's files, each at most once."""

    def __init__(self, root: Path, problems: list[Problem]) -> None:
        self.root = root
        self.problems = problems
        self._bytes: dict[str, bytes] = {}
        self._trees: dict[str, ast.Module] = {}

    def read(self, path: str) -> bytes:
        """`path` is relative to the course."""
        if path not in self._bytes:
            file = self.root / path
            if ".." in Path(path).parts:
                raise InputError(_("`{path}` is outside its folder. Move the file in.", path=path))
            if not file.is_file():
                raise InputError(
                    _(
                        "The file `{path}` does not exist. Create it, or correct its name.",
                        path=path,
                    )
                )
            if file.stat().st_size > MAX_BYTES:
                raise InputError(_("`{path}` is larger than 4 MB. Use a sample of it.", path=path))
            self._bytes[path] = file.read_bytes()
        return self._bytes[path]

    def solution(self, path: str) -> Solution:
        text = decode(self.read(path)).replace("\r\n", "\n").replace("\r", "\n")
        if path not in self._trees:
            try:
                self._trees[path] = ast.parse(text)
            except (SyntaxError, ValueError) as error:
                message = _("Syntax error: {why}. Correct it.", why=getattr(error, "msg", error))
                self.problems.append(Problem(path, getattr(error, "lineno", 1) or 1, message))
        return Solution(path, text)

    def tree(self, solution: Solution) -> ast.Module | None:
        return self._trees.get(solution.path)

    def solutions(self, folder: str, pattern: str) -> tuple[Solution, ...]:
        names = sorted(path.name for path in (self.root / folder).glob(pattern))
        return tuple(self.solution(f"{folder}/{name}") for name in names)

    @cached_property
    def shared(self) -> str:
        """Stands for every file that authors' code may import or open."""
        files = [Path(entry.path) for entry in files_under(self.root / "exercises")]
        return digest(
            [
                (file.relative_to(self.root).as_posix(), sha256(file.read_bytes()).hexdigest())
                for file in files
                if file.suffix not in (".yaml", ".yml") or file.parent != self.root / "exercises"
            ]
        )


@contextmanager
def at(document: Document, *key: str | int) -> Iterator[Key]:
    """Record a fault at this key's line, and go on to find the others."""
    try:
        yield key
    except InputError as error:
        document.complain(key, error.text)
