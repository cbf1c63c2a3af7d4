-- Typed and paid-for prices, which cannot be fetched again.
CREATE TABLE quotes (
    id INTEGER PRIMARY KEY,
    match_id TEXT NOT NULL,
    book TEXT NOT NULL,
    selection TEXT NOT NULL,
    odds TEXT NOT NULL, -- An exact fraction.
    seen_at REAL NOT NULL, -- Seconds since 1970.
    source TEXT NOT NULL CHECK (source IN ('live', 'typed')),
    lay INTEGER NOT NULL,
    UNIQUE (match_id, source, book, selection, lay, seen_at)
) STRICT;
CREATE INDEX typed_quotes ON quotes (match_id, seen_at) WHERE source = 'typed';

-- The match that each set of live prices is for, as the service spells its clubs.
CREATE TABLE live_events (
    league TEXT NOT NULL,
    home TEXT NOT NULL,
    away TEXT NOT NULL,
    kickoff REAL NOT NULL,
    match_id TEXT NOT NULL, -- What its quotes are filed under: a stand-in while a club is unsure.
    PRIMARY KEY (league, home, away)
) STRICT, WITHOUT ROWID;
