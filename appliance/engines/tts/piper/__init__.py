"""Piper, run in stages so that sound starts early."""
