"""Each attribute's importance in the whole tree."""
