"""The gain at every cut of a number, or of any grouping of categories."""
