import numpy as np
import pytest

from tui_tree.describing.class_counts import class_counts, counts_legend
from tui_tree.drawing.lines import plain
from tui_tree.engine.dataset import Summary
from tui_tree.engine.tree import Node, Tree


def tree_of(classes, counts):
    return Tree(Node(Summary(sum(counts), np.array(counts, dtype=float))), "y", tuple(classes))


@pytest.mark.parametrize(
    ("classes", "counts", "expected", "legend"),
    [
        (["No", "Yes"], [5, 9], "[9+, 5−]", "[Yes +, No −]"),
        (["Positive", "healthy"], [5, 9], "[5+, 9−]", "[Positive +, healthy −]"),
        (["churn", "no churn"], [5, 9], "[5+, 9−]", "[churn +, no churn −]"),
        (["edible", "poisonous"], [4208, 0.5], "[0.5+, 4208−]", "[poisonous +, edible −]"),
        (["a", "b", "c\x1b"], [50, 49, 1], "[50, 49, 1]", "[a, b, c\\x1b]"),
        ("abcdefgh", [1, 1, 30, 1, 41, 1, 1, 0], "[e 41, c 30, others 5]", ""),
        ("abcdefgh", [0, 0, 3, 0, 0, 0, 0, 0], "[c 3]", ""),
    ],
)
def test_counts_and_their_legend(classes, counts, expected, legend):
    tree = tree_of(classes, counts)
    assert plain([class_counts(tree, tree.root.summary), counts_legend(tree)]).splitlines() == [
        expected,
        legend,
    ]


def test_each_count_has_its_class_colour():
    tree = tree_of(["No", "Yes"], [5, 9])
    assert {("9+", "class:1"), ("5−", "class:0")} < set(class_counts(tree, tree.root.summary))


def test_a_numeric_target_has_none():
    tree = Tree(Node(Summary(3, mean=2.0)), "y", ())
    assert class_counts(tree, tree.root.summary) == counts_legend(tree) == []
