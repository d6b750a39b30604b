"""End-of-turn detection from prosody."""
