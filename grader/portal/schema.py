"""The portal's tables in the gradebook. Rows about a pupil or a class are deleted with them."""

MIGRATIONS = (
    """
    CREATE TABLE portal (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE codes (
        student_id INTEGER PRIMARY KEY REFERENCES students ON DELETE CASCADE,
        selector TEXT NOT NULL UNIQUE, verifier TEXT NOT NULL
    );
    CREATE TABLE sessions (
        digest TEXT PRIMARY KEY,  -- of the cookie, so that a backup holds none
        student_id INTEGER REFERENCES students ON DELETE CASCADE,  -- NULL for the teacher
        expires REAL NOT NULL
    );
    CREATE INDEX sessions_by_student ON sessions (student_id);
    CREATE TABLE assignments (
        class_id INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
        task TEXT NOT NULL, rules BLOB NOT NULL,
        PRIMARY KEY (class_id, task)
    );
    CREATE TABLE extensions (
        student_id INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
        task TEXT NOT NULL, closes REAL NOT NULL,
        PRIMARY KEY (student_id, task)
    );
    """,
)
