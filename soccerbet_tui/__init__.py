"""Fixtures, fair prices, value bets and a bankroll ledger for soccer, in the terminal."""
