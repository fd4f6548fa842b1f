"""ID3 (Quinlan, 1986).

Split on the attribute with the highest information gain, with a branch for each of its values.
Do the same in every branch, until it is pure or nothing gains. Never prune.
"""

from tui_tree.engine.algorithms.rules import Rules
from tui_tree.engine.settings import Algorithm, Criterion, Pruning, Settings, SplitStyle


class Id3(Rules):
    defaults = Settings(Algorithm.ID3, Criterion.ENTROPY, SplitStyle.MULTIWAY, prune=Pruning.NONE)
