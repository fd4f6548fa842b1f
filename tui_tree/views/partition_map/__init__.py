"""The partition map: splits cutting the plane."""
