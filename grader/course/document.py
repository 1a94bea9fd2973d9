"""One YAML file: its values as they were typed, the line of each, and its faults."""

import ast
from typing import Any, TypeVar

import yaml
from pydantic import ValidationError

from grader.core.encoding import decode
from grader.core.errors import Problem
from grader.core.i18n import Catalogue, Text
from grader.course.fields import Null, Spec
from grader.course.validation_errors import explain, yaml_fault

_ = Catalogue("course")

S = TypeVar("S", bound=Spec)
Key = tuple[str | int, ...]

MAX_BYTES = 1 << 20
MAX_DEPTH = 30
MAX_VALUES = 100_000  # YAML's aliases can unfold a small file into a huge one.
NULLS = ("", "~", "null", "Null", "NULL")
# Keys whose values are Python source, or lists or mappings of it.
PYTHON = ("call", "returns", "requires")
PYTHON_ITEMS = ("also", "hidden", "choices", "given")
# The base loader resolves nothing: every scalar stays the text that was typed.
Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class _Refused(Exception):
    pass


class Document:
    def __init__(self, path: str, content: bytes) -> None:
        self.path = path  # relative to the course
        self.problems: list[Problem] = []
        self.remarks: list[Problem] = []
        self.lines: dict[Key, int] = {}
        self.dropped: set[str] = set()  # top-level keys left out for being faulty
        self._room = MAX_VALUES
        self.text = ""
        self.data = self._read(content)

    def complain(self, key: Key, text: Text) -> None:
        self.problems.append(Problem(self.path, self.line(key), text))

    def line(self, key: Key) -> int:
        while key and key not in self.lines:
            key = key[:-1]
        return self.lines.get(key, 1)

    def validate(self, model: type[S]) -> S | None:
        """The model. After a fault, it is what remains without the faulty keys, so that the later
        checks can still report theirs."""
        if self.data is None:
            return None
        try:
            return model.model_validate(self.data)
        except ValidationError as invalid:
            for error in invalid.errors():
                key = tuple(part for part in error["loc"] if str(part)[:1] not in "<[")
                self.complain(key, explain(error, key, model))
                self.dropped.add(str(key[0]))
        rest = {key: value for key, value in self.data.items() if key not in self.dropped}
        blanks = {key: "" for key in ("title", "statement") if key in model.model_fields}
        try:
            return model.model_validate(blanks | rest)
        except ValidationError:
            return None

    def _read(self, content: bytes) -> dict[str, Any] | None:
        try:
            if len(content) > MAX_BYTES:
                raise _Refused
            self.text = decode(content)
            self._check_depth()
            node = yaml.compose(self.text, Loader)
            if isinstance(node, yaml.MappingNode):
                return self._mapping(node, ())
            self.complain((), _("Expected lines of the form `key: value`, starting with `title:`."))
        except yaml.YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            line = mark.line + 1 if mark else 1
            text = _(
                "This is not valid YAML ({why}): `{value}`. Indent with spaces, and put quotes "
                "round any text that holds `: `, or write it below a `|`.",
                why=yaml_fault(error),
                value="".join(self.text.split("\n")[line - 1 : line]).strip()[:80],
            )
            self.problems.append(Problem(self.path, line, text))
        except _Refused:
            text = _("This file is too large or too deeply nested. Move its data to a CSV file.")
            self.complain((), text)
        return None

    def _check_depth(self) -> None:
        """The parser's C code would overflow its stack on a file that is nested too deeply."""
        depth = 0
        for event in yaml.parse(self.text, Loader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                raise _Refused

    def _value(self, node: yaml.Node, key: Key) -> Any:
        self._room -= 1
        if self._room < 0 or len(key) > MAX_DEPTH:
            raise _Refused
        if isinstance(node, yaml.ScalarNode):
            return self._scalar(node, key)
        if getattr(node, "flow_style", False) and _holds_python(key):
            return self.text[node.start_mark.index : node.end_mark.index]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, key)
        for index, item in enumerate(node.value):
            self.lines[(*key, index)] = item.start_mark.line + 1
        return [self._value(item, (*key, index)) for index, item in enumerate(node.value)]

    def _scalar(self, node: yaml.ScalarNode, key: Key) -> str | Null:
        if not node.style and node.value in NULLS:
            return Null(node.value)
        if node.style in ("'", '"') and _could_be_text(key, node.value):
            text = _(
                "`{name}: {value}` could be a number or a text. For a number, remove the quotes; "
                "for a text, write `\"'{bare}'\"`.",
                name=key[-1] if isinstance(key[-1], str) else key[-2],
                value=repr(node.value),
                bare=node.value,
            )
            # Authors often quote every example, and those are checked against the reference.
            found = self.problems if key[0] == "given" else self.remarks
            found.append(Problem(self.path, self.line(key), text))
        return str(node.value)

    def _mapping(self, node: yaml.MappingNode, key: Key) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for name_node, value_node in node.value:
            name, line = str(name_node.value)[:200], name_node.start_mark.line + 1
            if name in values:
                text = _(
                    "The key `{key}` is already on line {line}. Keep one of the two.",
                    key=name,
                    line=self.lines[(*key, name)],
                )
                self.problems.append(Problem(self.path, line, text))
                continue
            self.lines[(*key, name)] = line
            values[name] = self._value(value_node, (*key, name))
        return values


def _holds_python(key: Key) -> bool:
    return key[-1] in PYTHON or (len(key) > 1 and key[-2] in PYTHON_ITEMS)


def _could_be_text(key: Key, source: str) -> bool:
    """Whether this Python value is a number or a constant, whose quotes YAML has removed."""
    if not _holds_python(key) or key[-2:-1] == ("hidden",):  # a call, or a program's input
        return False
    try:
        return isinstance(ast.literal_eval(source.strip()), int | float | complex | None)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return False
