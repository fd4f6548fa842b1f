"""The tree of a given depth with the least training loss, or the best that can be found."""
