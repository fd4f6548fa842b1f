"""Two splits side by side."""
