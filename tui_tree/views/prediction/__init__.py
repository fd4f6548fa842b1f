"""One row's way down the tree."""
