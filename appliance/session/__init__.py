"""What joins audio, floor, dialogue and engines."""
