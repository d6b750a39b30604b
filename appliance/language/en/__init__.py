"""Reads values and intentions in English sentences, and puts values into words."""
