"""The entropy chart: a gain as an area."""
