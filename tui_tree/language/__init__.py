"""The small language of conditions: labels are written in it, and typed text is read."""
