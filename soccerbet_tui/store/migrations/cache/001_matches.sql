-- Days are `date.toordinal()`, and moments are seconds since 1970.

-- What each source says, with clubs as it spells them. The tables below are derived from this one.
CREATE TABLE reports (
    report_id INTEGER PRIMARY KEY,
    league TEXT NOT NULL,
    season TEXT NOT NULL,
    season_stated INTEGER NOT NULL,  -- Otherwise it is worked out, and may change.
    source INTEGER NOT NULL,
    edition INTEGER NOT NULL,  -- Greater for a source's later word.
    day INTEGER NOT NULL,
    home TEXT NOT NULL,
    away TEXT NOT NULL,
    kickoff INTEGER,
    home_goals INTEGER,
    away_goals INTEGER,
    postponed INTEGER NOT NULL,
    looks_awarded INTEGER NOT NULL,
    statistics BLOB,
    early_checksum INTEGER,
    closing_checksum INTEGER
) STRICT;
CREATE INDEX reports_by_season ON reports (league, season);
CREATE INDEX reports_by_day ON reports (league, day);
CREATE INDEX reports_without_season ON reports (league) WHERE NOT season_stated;

-- One row: a count of the listings whose editions go by the order of import.
CREATE TABLE editions (latest INTEGER NOT NULL) STRICT;
INSERT INTO editions VALUES (0);

-- A report's early or closing prices, packed.
CREATE TABLE prices (
    prices_id INTEGER PRIMARY KEY,  -- Twice the report's id, plus one for closing prices.
    lines BLOB NOT NULL
) STRICT;

-- The consensus of those prices, as a packed forecast.
CREATE TABLE readings (prices_id INTEGER PRIMARY KEY, reading BLOB NOT NULL) STRICT;

CREATE TABLE books (code INTEGER PRIMARY KEY, book TEXT NOT NULL UNIQUE) STRICT;

-- One row: which version of the consensus made the readings.
CREATE TABLE readings_version (version INTEGER NOT NULL) STRICT;
INSERT INTO readings_version VALUES (0);

CREATE TABLE matches (
    match_id TEXT NOT NULL UNIQUE,
    league TEXT NOT NULL,
    season TEXT NOT NULL,
    day INTEGER NOT NULL,
    kickoff INTEGER,
    home TEXT NOT NULL,
    away TEXT NOT NULL,
    meeting INTEGER NOT NULL,
    home_goals INTEGER,
    away_goals INTEGER,
    looks_awarded INTEGER NOT NULL,
    postponed_from INTEGER,  -- When it became known that it was called off.
    priced_from INTEGER NOT NULL,  -- Its cut-off day.
    finishes INTEGER NOT NULL,
    statistics BLOB,
    early_id INTEGER,
    closing_id INTEGER,
    fingerprint INTEGER NOT NULL
) STRICT;
CREATE INDEX matches_by_day ON matches (league, day);

CREATE TABLE seasons (
    league TEXT NOT NULL,
    season TEXT NOT NULL,
    first_day INTEGER NOT NULL,
    last_day INTEGER NOT NULL,
    matches INTEGER NOT NULL,
    fingerprint INTEGER NOT NULL,  -- The sum of its matches'.
    PRIMARY KEY (league, season)
) STRICT, WITHOUT ROWID;

-- Which club each name meant in each season. One with no club waits for the user's answer.
CREATE TABLE spellings (
    league TEXT NOT NULL,
    season TEXT NOT NULL,
    source INTEGER NOT NULL,
    name TEXT NOT NULL,
    club TEXT,
    reports INTEGER NOT NULL,
    candidates TEXT NOT NULL,  -- One a line, the likeliest first.
    PRIMARY KEY (league, season, source, name)
) STRICT, WITHOUT ROWID;
CREATE INDEX spellings_waiting ON spellings (league) WHERE club IS NULL;

-- Files that need not be read again, unless another has since overwritten what they said.
CREATE TABLE imported_files (
    digest TEXT NOT NULL,
    league TEXT NOT NULL,
    source INTEGER NOT NULL,
    first_day INTEGER NOT NULL,
    last_day INTEGER NOT NULL,
    PRIMARY KEY (digest, league, source)
) STRICT, WITHOUT ROWID;
