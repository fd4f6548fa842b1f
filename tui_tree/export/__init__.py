"""A tree in the forms that other programs and readers take."""
