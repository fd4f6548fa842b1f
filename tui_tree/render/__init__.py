"""Text and pictures for people, shared by the screen and the command line."""
