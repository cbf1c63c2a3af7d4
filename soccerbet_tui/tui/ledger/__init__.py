"""The Ledger screen and its dialogs."""
