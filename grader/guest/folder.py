"""The sandbox's folder, while it stands for one of a test's.

Each process has a folder of its own, so messages call it `MARK`: equal behaviour gives equal bytes.
"""

import json
import os
from collections.abc import Callable
from importlib import import_module
from typing import Any

MARK = "\ue000"
Changes = dict[str, bytes | None]  # None for a file that is deleted; under MARK, for all of them


class Folder:
    def __init__(self) -> None:
        self.path = os.getcwd()
        # They copy a file's permissions, which the sandbox cannot set.
        vars(import_module("shutil")).update(copymode=_nothing, copystat=_nothing)
        self.seen = self.read()  # as the test last saw them
        self.own = dict(self.seen)  # those that were here before

    def read(self) -> dict[str, bytes]:
        found = {}
        for name in sorted(os.listdir(self.path)):
            with open(os.path.join(self.path, name), "rb") as file:
                found[name] = file.read()
        return found

    def put(self, changes: Changes) -> None:
        if MARK in changes:
            changes = dict.fromkeys(self.seen) | changes
        for name, data in changes.items():
            path = os.path.join(self.path, name)
            if data is not None:
                with open(path, "wb") as file:
                    file.write(data)
                self.seen[name] = data
            elif os.path.exists(path):
                os.remove(path)
                self.seen.pop(name, None)

    def take(self) -> Changes:
        before, self.seen = self.seen, self.read()
        return differences(before, self.seen)

    def restore(self) -> None:
        self.put(differences(self.read(), self.own))

    def unmarked(self, node: Any) -> Any:
        return with_texts(node, lambda text: text.replace(MARK, self.path))

    def marked(self, reply: bytes) -> bytes:
        return replace_text(reply, self.path, MARK)


def _nothing(*args: object, **kwargs: object) -> None:
    pass


def differences(before: dict[str, bytes], now: dict[str, bytes]) -> Changes:
    return {name: now.get(name) for name in now | before if now.get(name) != before.get(name)}


def with_texts(node: Any, change: Callable[[str], str]) -> Any:
    """A copy of a message, with each of its strings changed."""
    if type(node) is list:
        return [with_texts(item, change) for item in node]
    return change(node) if type(node) is str else node


def replace_text(reply: bytes, old: str, new: str) -> bytes:
    return reply.replace(json.dumps(old)[1:-1].encode(), json.dumps(new)[1:-1].encode())
