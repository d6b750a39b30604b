"""The real-time path between the sound card and the rest."""
