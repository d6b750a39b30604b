"""Turn taking: who has the floor, what a sound was, and when a turn is over.

Nothing here does I/O or reads a clock.
"""
