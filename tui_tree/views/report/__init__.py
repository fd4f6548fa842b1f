"""One HTML page about a tree, for someone who will never open a terminal."""
