"""Exercises, marking, and the SSH server."""
