"""How each column was read, and the part that it plays."""
