"""ROC, cumulative gains and profit curves, and choosing a cutoff by them."""
