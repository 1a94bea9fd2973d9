"""What a quiz keeps in `Exercise.details`.

A choice is known by its words, never by its place or a letter. So a file or a form means the same
whichever order the student saw, and nothing in it tells which choice the author wrote first.
"""

import unicodedata

from msgspec import Struct

from grader.core.cache import digest
from grader.core.i18n import Text
from grader.course.records import Exercise


def key_of(words: str) -> str:
    """What stands for a choice in a form. Editors may change spacing and quotes, so they do not
    count."""
    plain = unicodedata.normalize("NFC", words).replace("`", "").replace('"""', "'''")
    return digest(" ".join(plain.replace("’", "'").split()))[:8]


class Option(Struct, frozen=True):
    """A choice, or one form of a short answer."""

    text: Text
    is_right: bool
    hint: Text
    was: tuple[str, ...]  # The option's earlier wordings.

    @property
    def key(self) -> str:
        return key_of(self.text.en)

    @property
    def wordings(self) -> tuple[str, ...]:
        return (self.text.en, self.text.fr, *self.was)


class Item(Struct, frozen=True, kw_only=True):
    """One question."""

    name: str
    ask: Text
    points: float
    hint: Text
    options: tuple[Option, ...]  # They are shown in this order.
    is_short: bool
    several: bool
    shuffle: bool
    exact: bool

    @property
    def right(self) -> list[Option]:
        return [option for option in self.options if option.is_right]

    @property
    def wrong(self) -> list[Option]:
        return [option for option in self.options if not option.is_right]


def items_of(exercise: Exercise) -> tuple[Item, ...]:
    items: tuple[Item, ...] = exercise.details
    return items
