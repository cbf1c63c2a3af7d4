"""Feeds and files in, plain records out."""
