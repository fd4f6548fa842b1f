"""The leaves as segments of the data."""
