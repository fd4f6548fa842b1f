"""Boxes that take all the keys until they are answered."""
