"""Pruning: the fit at each size that it tries, and the working of its decision at a node."""
