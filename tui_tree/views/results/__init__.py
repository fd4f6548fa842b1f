"""How right a tree is."""
