"""Refreshing from the free feeds and from live prices."""
