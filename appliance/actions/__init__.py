"""Carries out what the dialogue decided, and keeps the records."""

from appliance.actions.clerk import Clerk

__all__ = ["Clerk"]
