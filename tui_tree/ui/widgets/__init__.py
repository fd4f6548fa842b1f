"""The panes of the main screen, and what views are made from."""
