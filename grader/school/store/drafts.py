"""What students have typed in the workspace, field by field.

A draft is no fact of the ledger: a later text replaces it. But a text is only replaced by a page
that has seen it, so two tabs or two devices never overwrite each other unawares.
"""

import time
from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta, Struct

from grader.school.store.database import Database

# A page's random name, and the number of its edit.
Stamp = tuple[Annotated[str, Meta(max_length=50)], Annotated[int, Meta(ge=0, le=2**53)]]


class Edit(Struct, frozen=True):
    text: str
    stamp: Stamp
    base: Stamp  # It identifies the stored text that the page last saw.


class SavedDraft(Struct, frozen=True):
    text: str
    stamp: Stamp
    at: float
    in_time: str | None  # the text when the assignment was last open; None if typed since


class Drafts(Database):
    def drafts(self, student_id: int, task: str) -> dict[str, SavedDraft]:
        sql = """SELECT field, text, writer, serial, at, in_time FROM drafts
            WHERE student_id = ? AND task = ?"""
        rows = self.read(sql, student_id, task)
        return {f: SavedDraft(text, (w, n), at, in_time) for f, text, w, n, at, in_time in rows}

    def drafted(self, class_id: int, task: str) -> dict[int, float]:
        """When each student who has a draft last typed."""
        sql = """SELECT student_id, max(at) FROM drafts JOIN students ON id = student_id
            WHERE class_id = ? AND task = ? AND NOT aside GROUP BY student_id"""
        return dict(self.read(sql, class_id, task))

    def save_drafts(
        self, student_id: int, task: str, edits: Mapping[str, Edit], *, is_open: bool
    ) -> list[str]:
        """Gives the fields that were refused, because another page has changed them. A page may
        send an edit twice, or after a later one, as it does when the network fails."""
        refused = []
        with self.write() as db:
            stored = self.drafts(student_id, task)
            for field, edit in edits.items():
                old = stored.get(field)
                if old and old.stamp[0] == edit.stamp[0]:
                    if old.stamp >= edit.stamp:
                        continue
                elif old and old.stamp != edit.base and old.text != edit.text:
                    refused.append(field)
                    continue
                row = (edit.text, *edit.stamp, time.time(), old.in_time if old else None)
                sql = "REPLACE INTO drafts VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
                db.execute(sql, (student_id, task, field, *row))
            if is_open:
                sql = """UPDATE drafts SET in_time = text
                    WHERE student_id = ? AND task = ? AND in_time IS NOT text"""
                db.execute(sql, (student_id, task))
        return refused
