"""The slip, which records a bet."""
