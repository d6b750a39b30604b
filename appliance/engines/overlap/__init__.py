"""Scores that tell what a sound was."""
