"""Importing files, and joining what they say."""
