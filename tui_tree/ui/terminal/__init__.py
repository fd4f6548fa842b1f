"""A real terminal, perhaps at the end of a slow link: its keys, its bytes and its endings."""
