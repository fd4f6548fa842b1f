"""A folder for each view: its arithmetic, its text or chart, and its widget.

Only a `widget.py` knows of the screen, so the command line and Python can use the rest.
"""
