"""SQL as text: its tokens, statements and clauses. SQLite alone says whether it is valid."""

import re
from collections.abc import Iterator

from msgspec import Struct

_TOKEN = re.compile(
    r"""(?P<comment>--[^\n]*|/\*.*?(?:\*/|\Z))
    |(?P<space>[\s\u200b\ufeff]+)
    |'[^']*(?:''[^']*)*'?|"[^"]*(?:""[^"]*)*"?|`[^`]*`?|\[[^\]]*\]?
    |\d+\.\d*|\w+|<=|>=|<>|!=|==|\|\||.""",
    re.VERBOSE | re.DOTALL,
)
# Between statements, the `sqlite3` shell takes such a line for its own command, or for a comment.
# `.import` stays an error, since its rows would be missing.
_FOR_THE_SHELL = re.compile(r"(?:\.(?!import)[a-z]|#).*")
_TRIGGER = re.compile(r"CREATE (?:TEMP\w* )?TRIGGER\b", re.IGNORECASE)
_CHANGES = {"INSERT", "UPDATE", "DELETE"}


class Token(Struct, frozen=True):
    word: str  # It is in capitals.
    start: int
    end: int
    depth: int  # How many brackets are open around it.


class SqlStatement(Struct, frozen=True):
    text: str  # Its comments and its semicolon are left out.
    line: int


def tokens(sql: str) -> Iterator[Token]:
    depth = 0
    for found in _TOKEN.finditer(sql):
        if not found.lastgroup:
            depth -= found[0] == ")"
            yield Token(found[0].upper(), found.start(), found.end(), depth)
            depth += found[0] == "("


def statements(sql: str) -> list[SqlStatement]:
    """Spaces of any sort become plain ones: SQLite takes a no-break space for a letter."""
    found: list[SqlStatement] = []
    parts: list[str] = []
    line, first, place = 1, 1, 0
    while token := _TOKEN.match(sql, place):
        if not parts and (skipped := _FOR_THE_SHELL.match(sql, place)):
            place = skipped.end()
            continue
        text, place = token[0], token.end()
        # The statements inside a trigger end with semicolons too.
        if text == ";" and (not _TRIGGER.match("".join(parts[:6])) or _closes_trigger(parts)):
            found += [SqlStatement("".join(parts).rstrip(), first)] if parts else []
            parts = []
        elif not token.lastgroup:
            first = first if parts else line
            parts.append(text)
        elif parts and parts[-1] != " ":
            parts.append(" ")
        line += text.count("\n")
    return [*found, SqlStatement("".join(parts).rstrip(), first)] if parts else found


def _closes_trigger(parts: list[str]) -> bool:
    return "".join(parts[-4:]).replace(" ", "").upper().endswith(";END")


def clause(sql: str, word: str) -> Token | None:
    """The first word of a clause of the statement itself, and not of a subquery."""
    return next((t for t in tokens(sql) if t.word == word and not t.depth), None)


def is_query(sql: str) -> bool:
    words = [token.word for token in tokens(sql) if not token.depth]
    return words[:1] in (["SELECT"], ["VALUES"], ["WITH"]) and _CHANGES.isdisjoint(words)


def with_ties_broken(query: str, columns: int, direction: str) -> str:
    """The same query, with the rows that it leaves in no definite order sorted by their values."""
    keys = ", ".join(f"{n} COLLATE BINARY {direction}" for n in range(1, columns + 1))
    limit = clause(query, "LIMIT")
    end = limit.start if limit else len(query)
    return f"{query[:end]}{',' if clause(query, 'ORDER') else ' ORDER BY'} {keys} {query[end:]}"
