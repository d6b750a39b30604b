"""Carries out what the dialogue decided, and keeps the records."""

from appliance.actions.runner import ActionRunner

__all__ = ["ActionRunner"]
