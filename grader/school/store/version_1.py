"""Upgrading a gradebook of version 1, which grader 0.2.0 made.

There, a student had one key, an attempt held only the files that were graded, and the fate of the
other files was in a list for the whole class. The portal and the batch each added tables.
"""

import ast
import sqlite3
from collections import defaultdict
from contextlib import suppress
from typing import Any

from msgspec import json

from grader.core.errors import InputError
from grader.kinds import form
from grader.python.records import File
from grader.school import matching, roster
from grader.school.records import (
    FIRST_TEACHER,
    LIST_SOURCE,
    Person,
    Review,
    Rules,
    own_name,
    participant,
)
from grader.school.store import schema
from grader.school.store.work import files_digest

_FORM = b"# grader: typed in the portal's form\n"
_REPLACED = ("classes", "students", "attempts", "files", "reviews", "sessions")
_OPTIONAL = {
    "portal": "name, value",
    "folder": "name, value",
    "extensions": "student_id, task, closes",
}
_COPIES = (
    "INSERT INTO classes (id, name) SELECT id, name FROM old_classes",
    f"""INSERT INTO sessions SELECT digest, student_id, expires,
        CASE WHEN student_id IS NULL THEN {FIRST_TEACHER} END, NULL FROM old_sessions""",
    """INSERT INTO students SELECT id, class_id, name, listed_as,
        coalesce(nullif(listed_as, ''), name), position, NOT active, NULL FROM old_students""",
    """INSERT INTO attempts SELECT a.id, student_id, task, at,
        CASE WHEN key LIKE 'portal:%' THEN 'portal' ELSE 'source' END, '', digest, held, outline,
        '', '' FROM old_attempts a JOIN old_students s ON s.id = student_id""",
    """INSERT INTO files SELECT attempt_id, name, '',
        CASE WHEN held IS NULL THEN 'graded' ELSE 'held' END, held, data
        FROM old_files JOIN old_attempts a ON a.id = attempt_id ORDER BY old_files.rowid""",
    "INSERT INTO settings SELECT name, value FROM portal",
    "INSERT INTO settings SELECT 'batch', CAST(value AS TEXT) FROM folder WHERE name = 'settings'",
)


def upgrade(db: sqlite3.Connection) -> None:
    for name, columns in (*_OPTIONAL.items(), ("sessions", "digest, student_id, expires")):
        db.execute(f"CREATE TABLE IF NOT EXISTS {name} ({columns})")
    _rename_old_tables(db)
    schema.create(db)
    for sql in _COPIES:
        db.execute(sql)
    for table in ("classes", "students", "attempts"):  # The ids of erased rows stay used.
        db.execute("DELETE FROM sqlite_sequence WHERE name = ?", (table,))
        db.execute("UPDATE sqlite_sequence SET name = ? WHERE name = ?", (table, f"old_{table}"))
    _forms(db)
    _decisions(db)
    _rules(db)
    for (class_id,) in db.execute("SELECT id FROM classes").fetchall():
        _class(db, class_id)
    db.execute("DELETE FROM documents WHERE name IN ('files', 'chosen')")
    for table in (*(f"old_{name}" for name in _REPLACED), *_OPTIONAL, "schemas"):
        db.execute(f"DROP TABLE {table}")


def _rename_old_tables(db: sqlite3.Connection) -> None:
    # Without this pragma, the tables that refer to `students` would follow it to its new name.
    db.execute("PRAGMA legacy_alter_table = 1")
    for table in _REPLACED:
        db.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
    db.execute("PRAGMA legacy_alter_table = 0")
    indexes = "SELECT name FROM sqlite_master WHERE type = 'index' AND sql IS NOT NULL"
    for (name,) in db.execute(indexes).fetchall():
        db.execute(f'DROP INDEX "{name}"')


def _forms(db: sqlite3.Connection) -> None:
    """The portal's form was stored as Python files, with a line `name = "text"` for each field."""
    forms: dict[int, list[str]] = defaultdict(list)
    is_form = "substr(data, 1, length(?1)) = ?1"
    for id, data in db.execute(f"SELECT attempt_id, data FROM files WHERE {is_form}", (_FORM,)):
        forms[id] += data.decode(errors="replace").split("\n")
    db.execute(f"DELETE FROM files WHERE {is_form}", (_FORM,))
    for id, lines in forms.items():
        answers, student = {}, None
        for name, _equals, value in (line.partition(" = ") for line in lines):
            if name == "# grader: student":
                student = value
            elif value.startswith(("'", '"')):
                with suppress(SyntaxError, ValueError, MemoryError, RecursionError):
                    answers[name] = str(ast.literal_eval(value))
        for file in form.join([], form.Form(answers, student)):
            row = (id, file.name, file.data)
            db.execute("INSERT INTO files VALUES (?, ?, '', 'graded', NULL, ?)", row)
        sql = "SELECT name, data FROM files WHERE attempt_id = ? ORDER BY rowid"
        digest = files_digest(File(*row) for row in db.execute(sql, (id,)))
        db.execute("UPDATE attempts SET digest = ? WHERE id = ?", (digest, id))


def _decide(db: sqlite3.Connection, review: Review) -> None:
    row = (review.student_id, review.task, review.kind, json.encode(review))
    db.execute("INSERT INTO reviews VALUES (?, ?, ?, ?)", row)


def _decisions(db: sqlite3.Connection) -> None:
    """Extensions had no date, so they get the date 0."""
    for id, task, until in db.execute("SELECT student_id, task, closes FROM extensions").fetchall():
        _decide(db, Review(student_id=id, task=task, at=0, kind="extension", until=until))
    for (review,) in db.execute("SELECT review FROM old_reviews ORDER BY rowid").fetchall():
        _decide(db, json.decode(review, type=Review))


def _rules(db: sqlite3.Connection) -> None:
    """A batch's assignment had no rules. Its results, or its folder, said whether each student had
    their own numbers."""
    variants: dict[tuple[int, str], bool] = defaultdict(bool)
    sql = "SELECT class_id, task, outline FROM attempts JOIN students s ON s.id = student_id"
    for class_id, task, outline in db.execute(sql):
        variants[class_id, task] |= bool(outline and json.decode(outline)[1])
    for (stored,) in db.execute("SELECT value FROM settings WHERE name = 'batch'"):
        last = json.decode(stored)
        if (ours := (last["class_id"], last["task"])) in variants:
            variants[ours] = last["variants"]
    rows = [(*ours, json.encode(Rules(variants=on))) for ours, on in variants.items()]
    db.executemany("INSERT OR IGNORE INTO assignments VALUES (?, ?, ?)", rows)


def _class(db: sqlite3.Connection, class_id: int) -> None:
    sql = "SELECT id, key, name, lms, lms_id, listed_as FROM old_students WHERE class_id = ?"
    people = {
        id: Person(key=key, name=name, lms=lms, lms_id=lms_id, listed_as=listed_as)
        for id, key, name, lms, lms_id, listed_as in db.execute(sql, (class_id,))
    }
    documents: dict[str, dict[str, bytes]] = defaultdict(dict)
    sql = "SELECT task, name, data FROM documents WHERE class_id = ?"
    for task, name, data in db.execute(sql, (class_id,)).fetchall():
        documents[task][name] = data
    sql = "SELECT student_id, task FROM attempts JOIN students s ON s.id = student_id"
    # A batch's class had one assignment: the first that it had work for.
    tasks: dict[int, str] = {}
    for id, task in db.execute(f"{sql} WHERE class_id = ? ORDER BY attempts.id", (class_id,)):
        tasks.setdefault(id, task)
    typed = any(person.key.startswith("portal:") for person in people.values())
    for id, person in people.items():
        if person.key.startswith("portal:"):
            _alias(db, id, "", own_name(person.name))
        elif id in tasks and not person.key.startswith("roster:"):
            _alias(db, id, tasks[id], person)
        if person.lms == "canvas":
            key = f"canvas:{person.lms_id}"
            _alias(db, id, "", Person(key=key, name=person.name, lms="canvas", lms_id=key[7:]))
    for task, own in documents.items():
        _fates(db, class_id, task, {person.key: id for id, person in people.items()}, own)
        if "worksheet" in own:
            with suppress(InputError):
                _participants(db, task, people, roster.read_roster(own["worksheet"]))
            if not typed and "files" in own and own.get("roster") in (None, own["worksheet"]):
                row = (class_id, "", LIST_SOURCE, b"worksheet")
                db.execute("REPLACE INTO documents VALUES (?, ?, ?, ?)", row)


def _alias(db: sqlite3.Connection, id: int, task: str, person: Person) -> None:
    row = (id, task, person.key, person.name, person.lms, person.lms_id)
    db.execute("INSERT OR IGNORE INTO aliases VALUES (?, ?, ?, ?, ?, ?)", row)


def _participants(
    db: sqlite3.Connection, task: str, people: dict[int, Person], lines: list[roster.RosterLine]
) -> None:
    ids = {person: id for id, person in people.items()}
    found = matching.sure(matching.claims(lines, ids))
    for line in lines:
        person = found.get(line.row)
        if (
            person
            and line.lms == "moodle"
            and (person.member or not matching.is_group(line, person))
        ):
            _alias(db, ids[person], task, participant(line.name, line.lms_id))


def _fates(
    db: sqlite3.Connection, class_id: int, task: str, ids: dict[str, int], own: dict[str, bytes]
) -> None:
    """Each line of the class's list of files goes to its owner's last attempt."""
    owners = defaultdict(list)
    for key, id in ids.items():
        owners[key.partition("/")[0] if key.startswith("moodle:") else key].append(id)
    chosen = json.decode(own.get("chosen", b"[]"), type=list[str])
    last = "SELECT id, at FROM attempts WHERE student_id = ? AND task = ? ORDER BY id DESC LIMIT 1"
    for entry in json.decode(own.get("files", b"[]"), type=list[dict[str, Any]]):
        path, fate, reason = entry["path"], entry["fate"], json.encode(entry["reason"])
        if entry["owner"] not in owners:
            db.execute("REPLACE INTO strays VALUES (?, ?, ?, ?)", (class_id, task, path, reason))
        for id in owners.get(entry["owner"], ()):
            for attempt_id, at in db.execute(last, (id, task)).fetchall():
                _place(db, attempt_id, path, fate, reason)
                if path in chosen:
                    choice = Review(student_id=id, task=task, at=at, kind="choice", file=path)
                    _decide(db, choice)


def _place(db: sqlite3.Connection, attempt_id: int, path: str, fate: str, reason: bytes) -> None:
    sql = "SELECT rowid, name FROM files WHERE attempt_id = ? AND path = '' AND fate = ?"
    if unplaced := db.execute(sql, (attempt_id, fate)).fetchall():
        rowid, _name = max(unplaced, key=lambda row: path.endswith(row[1]) * len(row[1]))
        db.execute("UPDATE files SET path = ? WHERE rowid = ?", (path, rowid))
    else:
        fate = "ignored" if fate == "ignored" else "superseded"  # Its bytes were not kept.
        row = (attempt_id, path.rpartition("/")[2], path, fate, reason)
        db.execute("INSERT INTO files VALUES (?, ?, ?, ?, ?, NULL)", row)
