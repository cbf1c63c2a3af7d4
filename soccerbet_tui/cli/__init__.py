"""The command line: read options, call a service, print its result."""
