-- The ledger is `actions`, `entries` and `bet_versions`, which are only ever appended to.
-- The other tables are derived from them for speed, and `check` verifies that they agree.
-- Times are seconds since 1970; days are ordinals; money is in minor units.

CREATE TABLE actions (
    action_id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    kind TEXT NOT NULL,
    summary TEXT NOT NULL,
    automatic INTEGER NOT NULL,
    undoes INTEGER UNIQUE REFERENCES actions,
    -- Tells two ledgers of the same length apart, as after a restore.
    token INTEGER NOT NULL DEFAULT (random())
) STRICT;

-- Undoing an undo is a 'redo', which stands in the place of the first action.
CREATE VIEW standing_actions AS
SELECT * FROM actions AS a
WHERE kind != 'undo' AND NOT EXISTS (SELECT 1 FROM actions WHERE undoes = a.action_id);

CREATE TABLE accounts (
    account TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    balance INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE entries (
    entry_id INTEGER PRIMARY KEY,
    action_id INTEGER NOT NULL REFERENCES actions,
    at INTEGER NOT NULL,
    account TEXT NOT NULL REFERENCES accounts,
    kind TEXT NOT NULL,
    amount INTEGER NOT NULL,
    bet_id INTEGER,
    note TEXT NOT NULL DEFAULT '',
    key TEXT
) STRICT;
CREATE INDEX entries_by_time ON entries (at);
CREATE INDEX movements_by_account ON entries (account) WHERE bet_id IS NULL;
CREATE INDEX movements_by_action ON entries (action_id) WHERE bet_id IS NULL;

CREATE TRIGGER entries_are_summed AFTER INSERT ON entries BEGIN
    UPDATE accounts SET balance = balance + NEW.amount WHERE account = NEW.account;
END;

CREATE TABLE bet_versions (
    version_id INTEGER PRIMARY KEY,
    action_id INTEGER NOT NULL REFERENCES actions,
    bet_id INTEGER NOT NULL,
    document TEXT NOT NULL
) STRICT;
CREATE INDEX versions_by_bet ON bet_versions (bet_id);
CREATE INDEX versions_by_action ON bet_versions (action_id);

CREATE TRIGGER actions_never_change BEFORE UPDATE ON actions
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER actions_never_go BEFORE DELETE ON actions
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER entries_never_change BEFORE UPDATE ON entries
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER entries_never_go BEFORE DELETE ON entries
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER versions_never_change BEFORE UPDATE ON bet_versions
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER versions_never_go BEFORE DELETE ON bet_versions
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;

-- The newest version of each bet that has not been removed, flattened for filters and sums.
CREATE TABLE bets (
    bet_id INTEGER PRIMARY KEY,
    version_id INTEGER NOT NULL UNIQUE,
    paper INTEGER NOT NULL,
    counted INTEGER NOT NULL, -- Settled, and not simply void.
    risk INTEGER NOT NULL,
    profit INTEGER,
    charged INTEGER NOT NULL,
    expected INTEGER NOT NULL,
    clv REAL,
    edge REAL,
    odds REAL NOT NULL,
    stake INTEGER NOT NULL,
    exposure INTEGER NOT NULL,
    day INTEGER NOT NULL,
    placed_at INTEGER NOT NULL,
    settled_at INTEGER, -- Null while the money is unsettled.
    status TEXT NOT NULL,
    account TEXT NOT NULL,
    league TEXT NOT NULL,
    market TEXT NOT NULL,
    model TEXT NOT NULL,
    kind TEXT NOT NULL,
    tags TEXT NOT NULL, -- ",one,two,"
    search TEXT NOT NULL,
    home TEXT NOT NULL,
    away TEXT NOT NULL,
    selection TEXT NOT NULL,
    note TEXT NOT NULL,
    commission_market TEXT NOT NULL,
    key TEXT NOT NULL UNIQUE
) STRICT;
CREATE INDEX bets_by_placing ON bets (placed_at);
CREATE INDEX bets_by_settling ON bets (settled_at);
CREATE INDEX bets_by_account ON bets (account, paper);
CREATE INDEX bets_by_commission_market ON bets (commission_market);
CREATE INDEX bets_in_review ON bets (status) WHERE status = 'review';

-- Those bets' legs on stored matches, with what a source's news is compared against.
CREATE TABLE legs (
    bet_id INTEGER NOT NULL,
    place INTEGER NOT NULL,
    match_id TEXT NOT NULL,
    league TEXT NOT NULL,
    season TEXT NOT NULL,
    day INTEGER NOT NULL,
    home_goals INTEGER,
    away_goals INTEGER,
    confirmed INTEGER NOT NULL, -- The score is a source's, and nothing is in doubt.
    closed INTEGER NOT NULL, -- It has its closing probability, or can have none.
    PRIMARY KEY (bet_id, place)
) STRICT, WITHOUT ROWID;
CREATE INDEX legs_by_match ON legs (match_id);

-- A tally of the real bets settled on each day, counted in UTC from 1970.
CREATE TABLE days (
    day INTEGER PRIMARY KEY,
    bets INTEGER NOT NULL,
    won INTEGER NOT NULL,
    staked INTEGER NOT NULL,
    profit INTEGER NOT NULL,
    commission INTEGER NOT NULL,
    expected INTEGER NOT NULL,
    clv_bets INTEGER NOT NULL,
    clv_sum REAL NOT NULL,
    clv_squares REAL NOT NULL,
    stake_squares REAL NOT NULL,
    products REAL NOT NULL,
    profit_squares REAL NOT NULL
) STRICT;

-- The state of the cache and of the ledger when settled bets were last compared with results.
CREATE TABLE last_audit (
    digest TEXT NOT NULL,
    old_digest TEXT NOT NULL,
    version_id INTEGER NOT NULL
) STRICT;
INSERT INTO last_audit VALUES ('', '', 0);
