"""The demo's leagues and ledger."""
