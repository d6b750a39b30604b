"""Trains the models that tell what a sound was. `__main__` says how to run it."""
