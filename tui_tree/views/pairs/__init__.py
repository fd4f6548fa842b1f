"""Pairs of attributes, by their joint gain."""
