"""What the lecturer sees of a served class: an app on a terminal, or else a log."""
