"""Backtests, comparisons and track records."""
