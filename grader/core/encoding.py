"""Bytes into text, for every file that people hand us."""

from contextlib import suppress
from math import inf

_UNICODE = ["utf_8", "utf_16", "utf_32"]


def decode(data: bytes) -> str:
    """The text, without its byte-order mark."""
    # Code and tables are too short and too unlike prose for statistics. With a sample of one
    # character, the first of these encodings that decodes the whole file wins.
    return _decode(data, [*_UNICODE, "cp1252", "latin_1"], sample=1)


def decode_names(data: bytes) -> str:
    """Excel for Mac saves CSV in Mac Roman. Unlike code, a list of names shows by its words which
    encoding is right."""
    return _decode(data, [*_UNICODE, "cp1252", "mac_roman"], sample=20_000)


def _decode(data: bytes, encodings: list[str], sample: int) -> str:
    # A file that is valid UTF-8 is never anything else, however odd its words look.
    with suppress(UnicodeDecodeError):
        return data.decode().lstrip("\ufeff")
    from charset_normalizer import from_bytes

    matches = from_bytes(
        data,
        cp_isolation=encodings,
        steps=1,
        chunk_size=sample,
        threshold=inf,
        language_threshold=inf,  # Code and names are in no one language, so none is guessed.
        preemptive_behaviour=False,
    )
    match = matches.best()
    assert match is not None  # Latin-1 and Mac Roman decode anything
    return str(match).lstrip("\ufeff")
