"""Python code as coloured HTML, line by line.

Pygments takes longer over one file than grading it does. This knows only comments, strings,
numbers and keywords, and remembers lines: a class shares most of them with the stub.
"""

import keyword
import re
from collections.abc import Iterator
from functools import lru_cache
from html import escape
from itertools import groupby

from markupsafe import Markup

from grader.core.i18n import printable
from grader.core.results import Part, Result
from grader.reports.wording import _, shortened

# The most lines of a student's file that are listed. Lines at fault are always shown.
MOST_LINES = 2000
_KEYWORDS = frozenset(keyword.kwlist)
_TOKEN = re.compile(
    r"""(?P<comment>\#.*)
    |(?P<long>'{3}|"{3})
    |(?P<string>'(?:\\.|[^'\\])*'?|"(?:\\.|[^"\\])*"?)
    |(?P<number>\d[\w.]*)
    |(?P<word>\w+)""",
    re.VERBOSE,
)
_SQL_TOKEN = re.compile(
    r"""(?P<comment>--.*|/\*.*?(?:\*/|$))
    |(?P<string>'[^']*'?)
    |(?P<number>\b\d[\d.]*)
    |\b(?P<word>SELECT|DISTINCT|AS|FROM|LEFT|JOIN|ON|WHERE|AND|OR|NOT|IN|IS|NULL|LIKE|GROUP|ORDER
        |BY|HAVING|ASC|DESC|LIMIT|UNION|WITH|INSERT|INTO|VALUES|UPDATE|SET|DELETE|CREATE|TABLE)\b""",
    re.VERBOSE | re.IGNORECASE,
)
_ROW = re.compile(r" +[\[{(].*[\]})],")
_UP_TO = {quotes: re.compile(rf"(?:\\.|[^\\])*?{quotes}") for quotes in ("'''", '"""')}


def highlight(code: str) -> Markup:
    return Markup("\n".join(coloured_lines(code.split("\n"))))


def coloured_lines(lines: list[str]) -> Iterator[str]:
    """Each line as HTML that stands alone, even inside a string of several lines."""
    quotes = ""
    for line in lines:
        html, quotes = _coloured(line, quotes)
        yield html


@lru_cache(maxsize=4096)
def _coloured(line: str, quotes: str) -> tuple[str, str]:
    """The line's HTML, and the triple quotes left open after it."""
    line = printable(line)
    html, done, position = [], 0, 0
    while True:
        if quotes:
            closing = _UP_TO[quotes].match(line, position)
            position = closing.end() if closing else len(line)
            html.append(f'<span class="py-string">{escape(line[done:position], False)}</span>')
            done = position
            if not closing:
                break
            quotes = ""
        if not (token := _TOKEN.search(line, position)):
            break
        kind, position = token.lastgroup, token.end()
        if kind == "word" and token[0] not in _KEYWORDS:
            continue
        html.append(escape(line[done : token.start()], False))
        if kind == "long":
            quotes, done = token[0], token.start()
        else:
            html.append(f'<span class="py-{kind}">{escape(token[0], False)}</span>')
            done = position
    return "".join(html) + escape(line[done:], False), quotes


def _coloured_sql(line: str) -> str:
    line, html, done = printable(line), [], 0
    for token in _SQL_TOKEN.finditer(line):
        html.append(escape(line[done : token.start()], False))
        html.append(f'<span class="py-{token.lastgroup}">{escape(token[0], False)}</span>')
        done = token.end()
    return "".join(html) + escape(line[done:], False)


def listing(result: Result, lang: str) -> Markup:
    """The student's code, numbered as their editor does, with the lines at fault marked."""
    from grader.python.files import is_sql_name  # Writing a stub does without the reader.

    source = result.source
    feedback = [*result.notes, *(item for e in result.exercises for item in e.feedback)]
    noted = {item.line for item in feedback if item.line}
    faulty = {item.line for item in feedback if item.kind != "remark"}
    lines = source.text.rstrip().split("\n")
    shown = sorted({*_unfolded(lines[:MOST_LINES]), *(n for n in noted if 0 < n <= len(lines))})
    starts = {part.first_line: part for part in source.parts}
    has_sql = ".sql" in source.name.lower()
    html, previous, offset = [], 0, 0
    for n, code in zip(
        shown, coloured_lines([shortened(lines[n - 1]) for n in shown]), strict=True
    ):
        if has_sql and is_sql_name(source.locate(n)[0].file or source.name):
            code = _coloured_sql(shortened(lines[n - 1]))
        if n != previous + 1:
            html.append('<div class="gap">⋮</div>')
            offset = source.locate(n)[0].first_line - 1
        if n in starts:
            html.append(f'<div class="part">{escape(_title(starts[n], lang))}</div>')
            offset = n - 1
        if n in noted:
            kind = "at-fault" if n in faulty else "noted"
            html.append(f'<div class="{kind}"><i>{n - offset}</i><mark>{code}</mark></div>')
        else:
            html.append(f"<div><i>{n - offset}</i><code>{code}</code></div>")
        previous = n
    if previous < len(lines):
        html.append('<div class="gap">⋮</div>')
    return Markup("".join(html))


def _unfolded(lines: list[str]) -> Iterator[int]:
    """Line numbers, without most of a long table or of the blank that the self-check leaves."""
    first = 1
    for dull, run in groupby(not line or bool(_ROW.fullmatch(line)) for line in lines):
        length = len(list(run))
        yield from range(first, first + (3 if dull and length > 10 else length))
        first += length


def _title(part: Part, lang: str) -> str:
    cell = "" if part.cell is None else _("Cell {cell}", cell=part.cell)[lang]
    return " · ".join(filter(None, [printable(part.file), cell]))
