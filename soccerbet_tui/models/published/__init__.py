"""Other people's systems, built as they were published."""
