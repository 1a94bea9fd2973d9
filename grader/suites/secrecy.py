"""Finds where a transcript must be cut, so that a batch does not give away its own answers.

In `decode(encode(x))`, the second request holds the reference's reply to the first. Student code
can read the whole of a batch, so that request waits until the first reply has been checked.
"""

import pickle
from collections.abc import Iterator, Sequence
from typing import Any

from grader.guest import wire

_MAX_BATCH = 4 << 20  # bytes of replies
_NOT_DATA = ("known", "same", "name", "class")


def cuts(requests: Sequence[bytes], replies: Sequence[bytes], independent: bool) -> tuple[int, ...]:
    found = []
    asked: set[str] = set()
    learnt: set[str] = set()  # in a reply of this batch, and in none of the requests before it
    size, importing = 0, True
    for index, (request, reply) in enumerate(zip(requests, replies, strict=True)):
        if not reply:  # a test starts; it can know what the imports, or earlier tests, were told
            if learnt and (importing or not independent):
                found.append(index)
            asked, learnt, importing = set(), set(), False
            continue
        sent = set(_data(pickle.loads(request)))
        if size > _MAX_BATCH or not learnt.isdisjoint(sent):
            found.append(index)
            asked, learnt, size = set(), set(), 0
        asked |= sent
        learnt |= set(_data(wire.decode(reply))) - asked
        size += len(reply)
    return tuple(found)


def _data(message: list[Any]) -> Iterator[str]:
    for _number, *items in message[1]:
        yield from _parts(["list", *items])
    for node in message[2]:
        yield from _parts(node)


def _parts(node: Any) -> Iterator[str]:
    if type(node) is not list:
        if node is not None:
            yield repr(node)
    elif node[0] not in _NOT_DATA:
        if len(node) > 2:
            yield repr(node[1:])
        for part in node[1:]:
            yield from _parts(part)
