"""Charts, each drawn in terminal cells and as an SVG slide."""
