"""The ledger's tables, in the records file."""
