"""The one table reader, under every importer."""
