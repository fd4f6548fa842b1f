"""Counting in the database: the rows stay there, and counts and a sample come back."""
