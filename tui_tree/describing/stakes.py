"""How a tree turns probabilities into predictions, in words."""

from tui_tree.engine.tree import Tree
from tui_tree.text import percent, visible


def rule_text(tree: Tree) -> str:
    policy, focus = tree.policy, tree.focus
    if focus is None or not policy.has_stakes:
        return f"It predicts {'what pays best' if policy.payoff else 'the likeliest class'}."
    name = visible(tree.classes[focus])
    if policy.cutoff is not None:
        return f"It predicts {name} from a probability of {percent(policy.cutoff, 1)} up."
    if (even := policy.break_even(tree.classes, focus)) is None:
        return "It predicts what pays best."
    return f"It predicts {name} where that pays: above a probability of {percent(even, 1)}."
