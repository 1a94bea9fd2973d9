"""What the host and a worker say to each other, over the worker's standard input and output."""

import struct
from enum import IntEnum, auto
from typing import IO, NamedTuple

GRACE = 2.0  # A worker has this many seconds to end, once its input is closed.
_HEADER = struct.Struct("<BdI")


class MessageType(IntEnum):
    # From the host
    START = auto()  # the pickled Scratch of the next student
    ASK = auto()  # a request, and the seconds that it may take
    STOP_FILE = auto()  # the path of `Budget.stop`, for the next request
    END = auto()  # throw this interpreter away
    # From the worker
    READY = auto()  # the interpreter's version
    BROKEN = auto()  # why the compiled interpreter cannot be loaded
    REPLY = auto()  # untrusted bytes, and the seconds that are left
    STOPPED = auto()  # the reason, a space, and the call that was in progress; the seconds left


class PipeMessage(NamedTuple):
    kind: MessageType
    data: bytes = b""
    seconds: float = 0.0


def send(pipe: IO[bytes], message: PipeMessage) -> None:
    pipe.write(_HEADER.pack(message.kind, message.seconds, len(message.data)) + message.data)
    pipe.flush()


def receive(pipe: IO[bytes]) -> PipeMessage:
    kind, seconds, length = _HEADER.unpack(_exactly(pipe, _HEADER.size))
    return PipeMessage(MessageType(kind), _exactly(pipe, length), seconds)


def _exactly(pipe: IO[bytes], length: int) -> bytes:
    if len(data := pipe.read(length)) < length:
        raise EOFError
    return data
