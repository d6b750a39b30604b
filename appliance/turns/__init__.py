"""Who may speak. Nothing here does I/O or reads a clock."""
