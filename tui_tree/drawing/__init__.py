"""Lines, bars, plots and SVG, knowing no feature."""
