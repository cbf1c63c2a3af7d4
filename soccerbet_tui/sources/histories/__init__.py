"""Bet histories: spreadsheets, Betfair's export and our own."""
