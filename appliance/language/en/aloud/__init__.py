"""Turns written English into the words that a person would say."""
