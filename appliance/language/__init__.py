"""Reads what visitors say, and words what is said to them. No I/O and no clock."""
