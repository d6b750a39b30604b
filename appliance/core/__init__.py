"""What every part needs: errors, paths, files, clocks, sound, the rings and the events."""
