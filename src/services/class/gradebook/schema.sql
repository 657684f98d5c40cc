-- The tables of format 2. `review.sql` has those that format 3 adds. JSON columns hold what is only
-- ever read whole. Only settings, students and shares are rewritten.

-- `class`, `scheme` and `revision`; `sheet` and `sheet-name` if there is one; and in a share, `share`.
CREATE TABLE settings (name TEXT PRIMARY KEY, value NOT NULL);

-- An exercise's files, or a student's, as JSON, named by their hash.
CREATE TABLE contents (hash TEXT PRIMARY KEY, json TEXT NOT NULL);

CREATE TABLE students (key TEXT PRIMARY KEY, json TEXT NOT NULL);

-- Automatic marks. A student's current one is named in their own row.
CREATE TABLE markings (
    id INTEGER PRIMARY KEY,
    student TEXT NOT NULL,
    at TEXT NOT NULL,
    exercise TEXT NOT NULL REFERENCES contents,
    work TEXT NOT NULL REFERENCES contents,
    seed TEXT NOT NULL,
    grader TEXT NOT NULL,
    summary TEXT NOT NULL,
    report TEXT NOT NULL
);
CREATE INDEX markings_by_student ON markings (student);

-- The written answers that a marking judged, if there were any.
CREATE TABLE answers (marking INTEGER PRIMARY KEY REFERENCES markings, json TEXT NOT NULL);

-- Manual marks and comments. A later one on the same target overrules an earlier one.
CREATE TABLE decisions (id INTEGER PRIMARY KEY, student TEXT NOT NULL, json TEXT NOT NULL);
CREATE INDEX decisions_by_student ON decisions (student);

-- Every file that was written from this gradebook, so that no other is ever replaced. Format 1 kept
-- no such list, so what lay beside it is not sure to be its own.
CREATE TABLE outputs (
    name TEXT NOT NULL,
    hash TEXT NOT NULL,
    is_sure INTEGER NOT NULL,
    PRIMARY KEY (name, hash)
);

-- Every mark that was put in a cell of an LMS's sheet.
CREATE TABLE sent_marks (cell TEXT NOT NULL, mark TEXT NOT NULL, PRIMARY KEY (cell, mark));
