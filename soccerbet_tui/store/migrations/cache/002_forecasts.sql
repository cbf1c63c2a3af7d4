-- Forecasts and other results that are slow to work out. The fingerprint covers every input.
CREATE TABLE saved (
    slot TEXT PRIMARY KEY,
    fingerprint TEXT NOT NULL,
    value BLOB NOT NULL
) STRICT;
