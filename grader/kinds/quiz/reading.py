"""Which of a question's options an answer stands for."""

import re
import unicodedata

from msgspec import Struct

from grader.core.names import fold
from grader.kinds.quiz.records import Item, Option, key_of
from grader.python.answers import unquoted

_BOX = re.compile(r"[\[(]([^\[\]()]{0,5})[\])]\s*(.*)")
_KEYS = re.compile(r"[0-9a-f]{8}(?:,[0-9a-f]{8})*")
_DECIMAL = re.compile(r"-?\d+[.,]\d+")
_THOUSANDS = re.compile(r"-?\d{1,3}(?:\s\d{3})+(?:[.,]\d+)?")
_TICK_BESIDE = re.compile(r"(?i)^x\s+|\s+x$")
_AROUND_SIGN = re.compile(r" ?([^\w\s]) ?")
_TYPOGRAPHY = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "−": "-", "`": None})


class Picked(Struct, frozen=True):
    given: tuple[Option, ...] = ()
    unknown: tuple[str, ...] = ()  # What the student wrote that matches no option.

    @property
    def is_blank(self) -> bool:
        return not (self.given or self.unknown)


def plain(text: str, exact: bool) -> str:
    """The same for two ways of typing one short answer: `[1, 2]` and `[1,2]`, 2,5 and 2.5."""
    text = " ".join(unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY).split())
    if not exact:
        # Folding alone would make 10² the same as 102.
        text = fold(re.sub("[⁰¹²³⁴-⁹]+", r"^\g<0>", text)).removesuffix(".").strip() or text
        text = text.replace(",", ".") if _DECIMAL.fullmatch(text) else text.replace('"', "'")
    return _AROUND_SIGN.sub(r"\1", text)


def read(item: Item, written: str) -> Picked:
    """`written` is a field of the form, or what follows `=` in a file."""
    if written.strip() in ("", "..."):
        return Picked()
    return _short(item, written) if item.is_short else _choices(item, written)


def _short(item: Item, written: str) -> Picked:
    """Quotes may be a part of the answer, so it is first tried with them. They may also be left
    open, or be typographic, and the stub's dots may still be there."""
    forms = {plain(w, item.exact): o for o in reversed(item.options) for w in o.wordings}
    bare = written.replace("...", "").strip("\"'“”«»\xa0 ")
    digits = "".join(bare.split()) if _THOUSANDS.fullmatch(bare) and not item.exact else bare
    for text in (written, unquoted(written), bare, digits):
        if option := forms.get(plain(text, item.exact)):
            return Picked((option,))
    return Picked(unknown=(unquoted(written),)) if unquoted(written) else Picked()


def _choices(item: Item, written: str) -> Picked:
    known = {key_of(words): option for option in item.options for words in option.wordings}
    if _KEYS.fullmatch(written) and key_of(written) not in known:
        ticked = {key: key for key in written.split(",")}
    else:
        ticked = {key_of(words): words for words in _ticked(unquoted(written), known)}
    given = [known[key] for key in ticked if key in known]
    return Picked(
        tuple(option for option in item.options if option in given),
        tuple(words for key, words in ticked.items() if key not in known),
    )


def _ticked(text: str, known: dict[str, Option]) -> list[str]:
    """The lines whose box holds a sign, and those that have no box: `name = "a choice"`.

    A line is given whole, and so matches no choice, if its meaning would be a guess: it has an x
    beside its box, or another sign than an earlier line, as with `[V]` and `[F]`.
    """
    found, signs = [], set()
    for line in filter(None, map(str.strip, text.split("\n"))):
        if key_of(line) in known or not (box := _BOX.fullmatch(line)):
            found.append(line)
        elif sign := box[1].strip().casefold():
            signs.add(sign)
            found.append(box[2] if len(signs) == 1 else line)
        elif key_of(box[2]) not in known and key_of(_TICK_BESIDE.sub("", box[2])) in known:
            found.append(line)
    return found
