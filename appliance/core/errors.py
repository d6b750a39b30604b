"""Faults that the operator can cure."""


class ApplianceError(Exception):
    """Shown as one line with no traceback, so the message names the cause and the cure."""


class DeviceAbsentError(ApplianceError):
    """A sound device is missing or busy. The settings may be right, so the service waits for it."""
