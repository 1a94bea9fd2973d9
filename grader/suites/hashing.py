"""`hash`, for a test that works out which bucket a word must go to.

Text hashes differently in each of the grader's processes. Such a test would disagree with the
sandbox, or agree by chance in one process and not in the next.
"""

import _imp
import sys
from typing import Any

from grader.guest.mirrors import IMMUTABLE, data_of, has_trait, is_mirror

_HOLDERS: tuple[Any, ...] = (tuple, frozenset)


class _Hashed:
    def __init__(self, value: Any) -> None:
        self.hash = as_in_the_sandbox(value)

    def __hash__(self) -> int:
        return self.hash


def as_in_the_sandbox(value: Any, /) -> int:
    """What Python gives with PYTHONHASHSEED=0, which makes the key of its SipHash zero."""
    method: Any = type.__getattribute__(type(value), "__hash__")  # a mirror's own
    is_picky = is_mirror(value) and has_trait(value, "picky") and issubclass(type(value), IMMUTABLE)
    if is_picky and hash(value) == hash(data := data_of(value)):
        return as_in_the_sandbox(data)
    for base in _HOLDERS:
        if method is base.__hash__:
            return hash(base(map(_Hashed, base.__iter__(value))))
    if method is not str.__hash__ or not (text := str.__str__(value)):
        return hash(value)
    widest = ord(max(text))  # it decides how Python stores the text
    width = 1 if widest < 1 << 8 else 2 if widest < 1 << 16 else 4
    stored = b"".join(ord(letter).to_bytes(width, sys.byteorder) for letter in text)
    return int.from_bytes(_imp.source_hash(0, stored), "little", signed=True)
