-- How each download last went. Moments are seconds since 1970.
CREATE TABLE downloads (
    league TEXT NOT NULL,
    path TEXT NOT NULL,
    tried_at REAL NOT NULL,
    loaded_at REAL,
    trouble TEXT NOT NULL,  -- Empty unless the week's results or prices are missing because of it.
    PRIMARY KEY (league, path)
) STRICT, WITHOUT ROWID;
