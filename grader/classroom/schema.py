"""The gradebook's tables. Ids are never used twice, so a link to a deleted row stays dead."""

MIGRATIONS = (
    """
    CREATE TABLE classes (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL);
    CREATE TABLE students (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        class_id INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
        key TEXT NOT NULL, name TEXT NOT NULL, lms TEXT NOT NULL, lms_id TEXT NOT NULL,
        listed_as TEXT NOT NULL, position INTEGER, active INTEGER NOT NULL DEFAULT 1,
        UNIQUE (class_id, key)
    );
    CREATE TABLE attempts (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        student_id INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
        task TEXT NOT NULL, at REAL NOT NULL, digest TEXT NOT NULL, held BLOB,
        outline BLOB  -- JSON: the result's part of an Attempt. NULL while it is pending.
    );
    CREATE INDEX attempts_by_student ON attempts (student_id, task);
    CREATE INDEX attempts_pending ON attempts (id) WHERE outline IS NULL;
    CREATE TABLE files (
        attempt_id INTEGER NOT NULL REFERENCES attempts ON DELETE CASCADE,
        name TEXT NOT NULL, data BLOB NOT NULL
    );
    CREATE INDEX files_by_attempt ON files (attempt_id);
    CREATE TABLE results (
        attempt_id INTEGER PRIMARY KEY REFERENCES attempts ON DELETE CASCADE,
        look TEXT NOT NULL,  -- the language and templates that gave `body`
        result BLOB NOT NULL,  -- JSON
        body BLOB NOT NULL  -- the report's HTML, deflated: only a cache
    );
    CREATE TABLE reviews (
        student_id INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
        task TEXT NOT NULL, review BLOB NOT NULL
    );
    CREATE INDEX reviews_by_student ON reviews (student_id, task);
    CREATE TABLE markings (
        class_id INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
        task TEXT NOT NULL, marking BLOB NOT NULL,
        PRIMARY KEY (class_id, task)
    );
    CREATE TABLE documents (
        class_id INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
        task TEXT NOT NULL, name TEXT NOT NULL, data BLOB NOT NULL,
        PRIMARY KEY (class_id, task, name)
    );
    """,
)
