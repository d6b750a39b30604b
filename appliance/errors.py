"""Faults that the operator can cure."""


class ApplianceError(Exception):
    """Shown as one line with no traceback, so the message names the cause and the cure."""
