"""Wake phrase spotting."""
