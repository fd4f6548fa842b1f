"""Error against size, and pruning by it."""
