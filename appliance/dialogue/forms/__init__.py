"""Slot filling: a draft is filled, read back and committed."""
