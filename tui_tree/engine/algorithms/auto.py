"""The default: a small tree with good probabilities, and nothing to tune.

Rank as ID3 does, and grow best first. Pull each node's estimate towards its parent's (Agarwal and
others, 2022). Cross-validation chooses the split style, the size, that shrinkage, and whether to
skip gains by chance: see tuning.py.
"""

from dataclasses import replace

from tui_tree.engine.algorithms.rules import Rules
from tui_tree.engine.settings import Algorithm, Settings

TUNED = ("splits", "chance", "min_leaf", "max_leaves", "shrinkage", "prune")
"""The settings that are auto's to decide, unless they are given."""


class Auto(Rules):
    defaults = Settings(Algorithm.AUTO)


def left_to_auto(settings: Settings) -> set[str]:
    return set(TUNED) - set(settings.given) if settings.algorithm is Algorithm.AUTO else set()


def unchosen(settings: Settings) -> Settings:
    """The settings as they were before auto chose any."""
    usual = {name: getattr(Auto.defaults, name) for name in settings.chosen}
    return replace(settings, **usual, chosen=())


def as_textbook(settings: Settings) -> Settings:
    """ID3 in place of auto, with whatever was given."""
    if settings.algorithm is not Algorithm.AUTO:
        return settings
    return replace(unchosen(settings), algorithm=Algorithm.ID3, given=())
