"""What an exercise of this kind holds, and what comes back from running SQL."""

from typing import Literal

from msgspec import Struct

SqlValue = int | float | str | None  # A blob or an infinity comes back as its SQL text.
SqlRow = tuple[SqlValue, ...]


class SqlDetails(Struct, frozen=True, kw_only=True):
    name: str  # The name of the database's file, as students get it.
    databases: tuple[bytes, ...]  # SQLite files: the public one, then the hidden ones
    previews: tuple[str, ...]  # the first rows of each public table, as text
    is_query: bool  # If not, it is a change, which is judged by the tables that it leaves.
    ordered: bool
    tolerance: float


class StoredTable(Struct, frozen=True, array_like=True):
    name: str  # "" for the result of a query
    columns: tuple[str, ...]
    rows: list[SqlRow]
    is_cut: bool = False  # It has more rows than these.
    rules: tuple[str, ...] = ()  # its constraints, or the fact that it is a view


class Error(Struct, frozen=True, array_like=True):
    kind: Literal["sql", "timeout", "memory"]
    message: str = ""
    statement: int = 0  # The index of the statement that failed.


class Reply(Struct, frozen=True, array_like=True):
    """What some SQL did on one database."""

    error: Error | None
    result: StoredTable | None = None  # It comes from the last statement that gives rows.
    tables: list[StoredTable] = []  # The tables as they are afterwards, if they were asked for.
    steps: int = 0
