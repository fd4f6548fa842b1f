"""A class's seats in a browser: the same processes as over SSH, behind a login page."""
