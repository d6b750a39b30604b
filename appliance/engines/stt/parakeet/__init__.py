"""Parakeet TDT 0.6B v3, the larger recogniser of the second pass."""
