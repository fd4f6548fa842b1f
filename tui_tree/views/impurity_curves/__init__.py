"""Entropy, Gini and error against p, with a node and its branches marked."""
