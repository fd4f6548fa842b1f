"""The arithmetic, on numpy alone: no files, no screen and no text for people."""
