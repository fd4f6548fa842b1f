"""The best split of each attribute, found from count tables. Nothing here sees a row."""
