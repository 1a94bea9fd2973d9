"""Runs SQL inside a sandbox, on a copy of a database in memory.

The two sandboxes hold different versions of SQLite. The functions that differ between them are
replaced here, or refused in both.
"""

import json
import sqlite3
from contextlib import closing
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import partial
from typing import Any

STEP = 10_000  # SQLite's instructions between two counts
MAX_VALUE = 5_000_000  # The most bytes in one text or blob.
REVERSED = "reverse_unordered_selects"  # the pragma that makes SQLite read its tables backwards
_PRAGMAS_OF_A_DUMP = ("table_info", "foreign_key_list", "index_list", "index_info")
_ACTIONS_REFUSED = (sqlite3.SQLITE_ATTACH, sqlite3.SQLITE_CREATE_VTABLE)
_FUNCTIONS_REFUSED = (
    *("load_extension", "fts", "soundex", "median", "percentile", "jsonb", "json_pretty"),
    *("json_error_position", "octet_length", "timediff", "unhex", "unistr"),
)


def serve(
    _guest: object, database: bytes, statements: list[str], steps: int, rows: int, dump: bool
) -> bytes:
    """Replies with a `records.Reply`, as JSON. `steps` and `rows` are limits."""
    taken = index = 0
    result = None

    def count() -> bool:
        nonlocal taken
        taken += STEP
        return taken > steps

    with closing(_open(database)) as connection:
        connection.set_progress_handler(count, STEP)
        try:
            for index, statement in enumerate(statements):  # noqa: B007
                if (cursor := connection.execute(statement)).description:
                    result = _table("", cursor, rows)
            tables = _dump(connection, rows) if dump else []
            return _as_json([None, result, tables, taken])
        except (sqlite3.Error, ValueError) as error:
            kind = "timeout" if taken > steps else "sql"
            return json.dumps([[kind, str(error)[:300], index]]).encode()
        except MemoryError:
            return json.dumps([["memory", "", index]]).encode()


def _open(database: bytes) -> sqlite3.Connection:
    connection = sqlite3.connect(":memory:", isolation_level=None)
    connection.deserialize(database)
    connection.text_factory = lambda data: data.decode(errors="replace")
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA temp_store = MEMORY")
    connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_VALUE)
    for name, arguments, function in _FUNCTIONS:
        connection.create_function(name, arguments, function, deterministic=True)
    connection.create_aggregate("string_agg", 2, _Joined)  # type: ignore[arg-type]
    connection.set_authorizer(_authorize)
    return connection


def _authorize(
    action: int,
    first: str | None,
    second: str | None,
    *_others: object,
    pragmas: tuple[str, ...] = (REVERSED,),
) -> int:
    if action == sqlite3.SQLITE_PRAGMA and first not in pragmas:
        # Courses tell students to start with `PRAGMA foreign_keys = ON`, so it is no error.
        return sqlite3.SQLITE_IGNORE
    is_function = action == sqlite3.SQLITE_FUNCTION
    if action in _ACTIONS_REFUSED or (is_function and str(second).startswith(_FUNCTIONS_REFUSED)):
        return sqlite3.SQLITE_DENY
    return sqlite3.SQLITE_OK


def _table(name: str, cursor: sqlite3.Cursor, most: int) -> list[Any]:
    rows = cursor.fetchmany(most + 1)
    columns = [column[0] for column in cursor.description]
    cursor.close()
    return [name, columns, rows[:most], len(rows) > most]


def tables_of(connection: sqlite3.Connection, most: int, kind: str = "table") -> list[list[Any]]:
    """In the order in which they were created, with at most `most` rows each."""
    listing = "SELECT name FROM sqlite_master WHERE type = ? AND name NOT GLOB 'sqlite_*'"
    quoted = {name: name.replace('"', '""') for (name,) in connection.execute(listing, [kind])}
    return [
        _table(n, connection.execute(f'SELECT * FROM main."{quoted[n]}"'), most) for n in quoted
    ]


def _dump(connection: sqlite3.Connection, most: int) -> list[list[Any]]:
    connection.set_authorizer(partial(_authorize, pragmas=_PRAGMAS_OF_A_DUMP))
    tables = [[*table, _rules(connection, table[0])] for table in tables_of(connection, most)]
    return sorted(tables + [[*v, ["CREATE VIEW"]] for v in tables_of(connection, most, "view")])


def _rules(connection: sqlite3.Connection, table: str) -> list[str]:
    """Its constraints, each in one spelling. A primary key is also `NOT NULL` and `UNIQUE`."""

    def ask(pragma: str, name: str = table) -> list[Any]:
        quoted = name.replace('"', '""')
        return connection.execute(f'PRAGMA main.{pragma}("{quoted}")').fetchall()

    def listed(columns: list[Any]) -> str:
        return ", ".join(sorted(str(column).lower() for column in columns))

    columns = [(row[1].lower(), row[3], row[5]) for row in ask("table_info")]
    rules = [f"{name} NOT NULL" for name, not_null, in_key in columns if not_null or in_key]
    if key := listed([name for name, _not_null, in_key in columns if in_key]):
        rules = [f"PRIMARY KEY ({key})", f"UNIQUE ({key})", *rules]
    for _number, index, is_unique, *_rest in ask("index_list"):
        if is_unique:
            rules.append(f"UNIQUE ({listed([row[2] for row in ask('index_info', index)])})")
    links = ask("foreign_key_list")
    return rules + [f"{row[3].lower()} REFERENCES {row[2].lower()}" for row in links]


def _as_json(reply: object) -> bytes:
    text = json.dumps(reply, default=_blob, check_circular=False)
    if "Infinity" in text:  # JSON has no such number, so it becomes a text.
        text = json.dumps(json.loads(text, parse_constant=str))
    return text.encode()


def _blob(data: bytes) -> str:
    return f"x'{data.hex()}'"


def _round(value: Any, digits: Any = 0) -> float | None:
    """Halves go up. `round(2.675, 2)` is 2.68 in some versions of SQLite, and 2.67 in others."""
    if value is None or digits is None:
        return None
    try:
        number = float(value)
    except ValueError:
        return 0.0
    if not abs(number) < 1e15:
        return number
    unit = Decimal(10) ** -min(max(int(digits), 0), 30)
    return float(Decimal(f"{number:.15g}").quantize(unit, ROUND_HALF_UP, Context(prec=50)))


def _concat_ws(separator: Any, *values: Any) -> str | None:
    texts = (str(value) for value in values if value is not None)
    return None if separator is None else str(separator).join(texts)


class _Joined:
    def __init__(self) -> None:
        self.parts: list[str] = []

    def step(self, value: Any, separator: Any) -> None:
        if value is not None:
            self.parts += [str(separator or ""), str(value)]

    def finalize(self) -> str | None:
        return "".join(self.parts[1:]) if self.parts else None


_FUNCTIONS: list[tuple[str, int, Any]] = [
    ("round", 1, _round),
    ("round", 2, _round),
    ("concat", -1, lambda *values: _concat_ws("", *values)),
    ("concat_ws", -1, _concat_ws),
    ("if", 3, lambda condition, yes, no: yes if condition else no),
]
