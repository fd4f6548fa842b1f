"""The quiz and building a tree, a line at a time with no cursor movement, for a screen reader."""
