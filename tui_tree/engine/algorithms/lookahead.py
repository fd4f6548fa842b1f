"""Looking ahead: search for the tree of a given depth that loses least on the training rows.

The greedy tree is the one to beat. A split may gain nothing by itself, as under XOR, and still be
the best. The search is in engine/lookahead/.
"""

from tui_tree.engine.algorithms.rules import Rules
from tui_tree.engine.settings import Algorithm, Settings, SplitStyle


class Lookahead(Rules):
    defaults = Settings(Algorithm.LOOKAHEAD, splits=SplitStyle.BINARY, max_depth=3)
