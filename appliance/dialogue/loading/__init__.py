"""Reads the operator's files. It is the only part of the dialogue that does I/O."""
