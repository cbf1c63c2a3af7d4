-- The user's word on which club a name means. A name that is its own club maps to itself.
CREATE TABLE aliases (
    country TEXT NOT NULL,
    name_key TEXT NOT NULL,
    name TEXT NOT NULL,
    club TEXT NOT NULL,
    PRIMARY KEY (country, name_key)
) STRICT;
