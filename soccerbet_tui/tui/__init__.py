"""The terminal app: read keys, call a service, show its result."""
