"""Count tables for the search, from rows in memory."""
