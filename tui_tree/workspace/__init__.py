"""Data, its tree and its settings, with edits as pure functions."""
