"""From one tree to a forest."""
