"""CART (Breiman, Friedman, Olshen and Stone, 1984).

Split in two, wherever that lowers the Gini impurity or the variance most. Grow the tree in full,
then prune its weakest links back to the size that cross-validates best.
"""

from tui_tree.engine.algorithms.rules import Rules
from tui_tree.engine.settings import Algorithm, Criterion, Pruning, Settings, SplitStyle


class Cart(Rules):
    defaults = Settings(Algorithm.CART, Criterion.GINI, SplitStyle.BINARY, prune=Pruning.CV)

    def splits_without_gain(self, settings: Settings) -> bool:
        """Unpruned, it stops only where no split is left, as scikit-learn's does."""
        return settings.prune is Pruning.NONE
