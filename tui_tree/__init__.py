"""See how a decision tree thinks."""
