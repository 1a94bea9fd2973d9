"""Bytes into text, for every file that people hand us."""

from math import inf


def decode(data: bytes) -> str:
    """The text, without its byte-order mark."""
    from charset_normalizer import from_bytes

    # Code and tables are too short and too unlike prose for statistics. With a sample of one
    # character, the first of these encodings that decodes the whole file wins.
    match = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"],
        steps=1,
        chunk_size=1,
        threshold=inf,
        preemptive_behaviour=False,
    ).best()
    assert match is not None  # Latin-1 decodes anything
    return str(match).lstrip("\ufeff")
