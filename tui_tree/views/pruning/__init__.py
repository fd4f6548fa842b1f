"""Accuracy or RMSE against size, and pruning by it."""
