"""A tree laid over other data, to see what moved."""
