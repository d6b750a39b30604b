"""Finds values of each type in English words, whatever form is open."""
