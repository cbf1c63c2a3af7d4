-- Days are `date.toordinal()`. Clubs are as the files spell them, and are matched when read.

CREATE TABLE rosters (
    club TEXT NOT NULL,
    league TEXT NOT NULL,
    known_from INTEGER NOT NULL,
    has_ratings INTEGER NOT NULL,
    has_minutes INTEGER NOT NULL,
    season TEXT NOT NULL,
    file TEXT NOT NULL,
    players TEXT NOT NULL,  -- JSON.
    UNIQUE (club, league, known_from, has_ratings, has_minutes)
) STRICT;
CREATE INDEX rosters_by_file ON rosters (file, known_from);

-- Each publisher's own figures. A match's statistics hold only one source's xG.
CREATE TABLE xg_rows (
    publisher TEXT NOT NULL,
    league TEXT NOT NULL,  -- Empty until stored matches show it, if the file did not say.
    day INTEGER NOT NULL,
    home TEXT NOT NULL,
    away TEXT NOT NULL,
    home_goals INTEGER,
    away_goals INTEGER,
    home_xg REAL,
    away_xg REAL,
    p_home REAL,
    p_draw REAL,
    p_away REAL,
    PRIMARY KEY (publisher, day, home, away)
) STRICT, WITHOUT ROWID;
CREATE INDEX xg_rows_by_league ON xg_rows (league);
