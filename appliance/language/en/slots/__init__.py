"""Reads a sentence against a form: which values it gives, and which of them are allowed."""
