"""Invented leagues, written out as football-data.co.uk would: for the demo, tests and timings."""
