"""Getting started and staying set up: welcome, leagues, downloads, imports and settings."""
