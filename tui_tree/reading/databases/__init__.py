"""Databases as data. Only `address` and `fetched` load before one is used."""
