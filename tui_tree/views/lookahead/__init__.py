"""The greedy split, beside the one that does best further down."""
