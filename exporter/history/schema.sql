-- Stored format 1, which docs/history.md describes. Each `body` is JSON.
PRAGMA auto_vacuum = FULL;
BEGIN;
PRAGMA application_id = 1382380881;
PRAGMA user_version = 1;

CREATE TABLE meta (key TEXT PRIMARY KEY, body TEXT NOT NULL);

CREATE TABLE findings (
    id TEXT PRIMARY KEY,
    began REAL NOT NULL,
    ended REAL,
    alert TEXT NOT NULL COLLATE NOCASE,
    operator_namespace TEXT NOT NULL COLLATE NOCASE,
    operator TEXT NOT NULL COLLATE NOCASE,
    api_group TEXT NOT NULL COLLATE NOCASE,
    kind TEXT NOT NULL COLLATE NOCASE,
    namespace TEXT NOT NULL COLLATE NOCASE,
    name TEXT NOT NULL COLLATE NOCASE,
    blame TEXT NOT NULL COLLATE NOCASE,
    team TEXT NOT NULL COLLATE NOCASE,
    body TEXT NOT NULL
);
CREATE INDEX findings_by_end ON findings (ended);
CREATE INDEX findings_by_name ON findings (name);

CREATE TABLE entries (
    subject TEXT NOT NULL,
    episode REAL NOT NULL,
    number INTEGER NOT NULL,
    until REAL NOT NULL,
    explains INTEGER NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (subject, episode, number)
);
CREATE INDEX entries_by_worth ON entries (explains, until);

CREATE TABLE notes (topic TEXT PRIMARY KEY, body TEXT NOT NULL);
COMMIT;
