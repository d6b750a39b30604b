"""Finds the answer or the form that a sentence asks for."""
