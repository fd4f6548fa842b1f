"""Keeping trees: the saved format, safe writes and work that survives a crash."""
