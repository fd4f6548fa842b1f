"""Confined explorers for a class, and the SSH server that hands them out."""
