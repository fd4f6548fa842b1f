"""Trees, nodes and rankings in words and lines, for the screen, the commands and exports."""
