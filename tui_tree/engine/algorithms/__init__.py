"""A file for each algorithm: its usual settings, and what it adds to plain greedy growth."""

from tui_tree.engine.algorithms.auto import Auto
from tui_tree.engine.algorithms.c45 import C45
from tui_tree.engine.algorithms.cart import Cart
from tui_tree.engine.algorithms.id3 import Id3
from tui_tree.engine.algorithms.lookahead import Lookahead
from tui_tree.engine.algorithms.rules import Rules
from tui_tree.engine.settings import Algorithm

ALGORITHMS: dict[Algorithm, Rules] = {
    rules.defaults.algorithm: rules for rules in (Auto(), Id3(), C45(), Cart(), Lookahead())
}
