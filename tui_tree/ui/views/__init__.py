"""Panes that open in place of the rows, and follow the selection."""
