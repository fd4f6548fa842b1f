"""Forests: trees grown on bootstrap samples, and tested on the cases that each left out."""
