"""Tables of results, fixtures and odds."""
