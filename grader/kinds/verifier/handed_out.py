"""Searches the files that students are given, word by word, so that spacing, quotes and markup
hide nothing."""

import html
import json
import re

from grader.core.encoding import decode
from grader.core.i18n import LANGUAGES
from grader.course.records import Course, Task
from grader.kinds.verifier.filled_stub import SELF_CHECK, without_starters
from grader.reports import stub_files

MOST = 0.7  # With this share of a function's text, a student could guess the rest.
FEWEST_WORDS = 4  # Anything shorter may be there by chance.
_WORD = re.compile(r"\d+(?:\.\d+)?|\w+|[^\w\s'\"`#]")
_MARKUP = re.compile(r"<(style|script)\b.*?</\1>|<[^>]*>", re.DOTALL)


def words_of(text: str) -> str:
    return f" {' '.join(_WORD.findall(text))} "


class HandedOut:
    def __init__(self, course: Course, task: Task) -> None:
        self.texts: dict[str, str] = {}
        for lang in LANGUAGES:
            for name, data in stub_files(course, task, lang, notebook=True).items():
                text = _as_read(name, data, generated=name not in task.files)
                text = without_starters(text, task)  # The author gives them away on purpose.
                self.texts[name] = self.texts.get(name, "") + words_of(text)

    def holding(self, lines: list[str], fewest: int = FEWEST_WORDS) -> str | None:
        """The file that has most of these lines."""
        wanted = [words for words in map(words_of, lines) if words.strip()]
        if sum(len(words.split()) for words in wanted) >= fewest:
            for name, text in self.texts.items():
                if sum(len(w) for w in wanted if w in text) >= MOST * sum(map(len, wanted)):
                    return name
        return None


def _as_read(name: str, data: bytes, generated: bool) -> str:
    """The self-check is left out, since its own code may look like a short solution."""
    text = decode(data)
    if generated and name.endswith(".html"):
        return html.unescape(_MARKUP.sub("", text))
    if generated and name.endswith(".ipynb"):
        text = "\n".join("".join(cell["source"]) for cell in json.loads(text)["cells"])
    return text.partition(SELF_CHECK)[0] if generated else text
