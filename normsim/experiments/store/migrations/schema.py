"""The tables of each format, as steps from the one before. A new store takes every step."""

import sqlite3

_STEPS = {
    1: """
    CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE cells (
        cell INTEGER PRIMARY KEY, source TEXT NOT NULL, labels TEXT NOT NULL,
        backbone TEXT NOT NULL, keys TEXT NOT NULL
    );
    CREATE TABLE episodes (
        number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, seed INTEGER NOT NULL
    );
    CREATE TABLE plan (
        cell INTEGER NOT NULL REFERENCES cells ON DELETE CASCADE, number INTEGER NOT NULL,
        PRIMARY KEY (cell, number)
    ) WITHOUT ROWID;
    CREATE TABLE results (
        episode TEXT PRIMARY KEY, status TEXT NOT NULL, error TEXT, scores_version INTEGER,
        measures TEXT, debates BLOB, record BLOB
    );
    CREATE TABLE calls (
        episode TEXT NOT NULL, key TEXT NOT NULL, caller TEXT NOT NULL, model TEXT NOT NULL,
        follows TEXT NOT NULL, kept INTEGER NOT NULL, turns TEXT NOT NULL, reply TEXT NOT NULL,
        input_tokens INTEGER NOT NULL, output_tokens INTEGER NOT NULL, estimated INTEGER NOT NULL,
        dollars REAL, truncated INTEGER NOT NULL
    );
    CREATE INDEX calls_by_episode ON calls (episode);
    """,
    2: """
    ALTER TABLE calls ADD COLUMN entry TEXT;
    ALTER TABLE calls ADD COLUMN finish_reason TEXT;
    ALTER TABLE calls ADD COLUMN reasoning TEXT;
    ALTER TABLE calls ADD COLUMN details TEXT;
    CREATE TABLE discarded (
        episode TEXT NOT NULL, model TEXT NOT NULL, entry TEXT, finish_reason TEXT,
        input_tokens INTEGER NOT NULL, output_tokens INTEGER NOT NULL, dollars REAL
    );
    """,
    3: """
    -- A record of format 1 is one of format 2 that lacks some fields, so one step serves both.
    ALTER TABLE results ADD COLUMN format INTEGER NOT NULL DEFAULT 2;
    ALTER TABLE results ADD COLUMN tables BLOB;
    ALTER TABLE calls ADD COLUMN refused INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE calls ADD COLUMN cached_tokens INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE calls ADD COLUMN cache_write_tokens INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE calls ADD COLUMN reused_from TEXT;
    ALTER TABLE calls ADD COLUMN lineage TEXT;
    CREATE INDEX calls_by_lineage ON calls (lineage);
    CREATE INDEX calls_by_key ON calls (key);
    ALTER TABLE discarded ADD COLUMN cached_tokens INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE discarded ADD COLUMN cache_write_tokens INTEGER NOT NULL DEFAULT 0;
    CREATE TABLE IF NOT EXISTS user_measures (
        episode TEXT NOT NULL, name TEXT NOT NULL, digest TEXT NOT NULL, value REAL,
        PRIMARY KEY (episode, name)
    ) WITHOUT ROWID;
    INSERT OR IGNORE INTO meta VALUES
        ('revisions', '{}'), ('requests', '{}'), ('without_measures', '{}'),
        ('environments', '[]'), ('notices', '[]'), ('measures', '[]'), ('measure_failures', '{}');
    INSERT OR IGNORE INTO meta
        SELECT 'inputs', '{"files": {}, "spec": ' || value || '}' FROM meta WHERE key = 'spec';
    """,
}
FORMAT = max(_STEPS)


def upgrade_schema(db: sqlite3.Connection, stored: int) -> None:
    """Take the steps after the format `stored`, which is 0 for a new store: all, or none."""
    steps = "".join(step for format, step in _STEPS.items() if format > stored)
    db.executescript(f"BEGIN IMMEDIATE; {steps} PRAGMA user_version = {FORMAT}; COMMIT;")
