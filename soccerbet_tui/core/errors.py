"""Faults that the user can understand and act on."""


class UserError(Exception):
    """Its text is the whole message: the front ends show it, with no traceback."""
