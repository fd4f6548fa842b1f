"""Edits that move the cutoff along the curves."""

from dataclasses import replace

import numpy as np

from tui_tree.engine.decisions import Policy
from tui_tree.engine.evaluate import outcomes_of
from tui_tree.engine.table import Floats
from tui_tree.workspace.state import Workspace
from tui_tree.workspace.testing import seen_with_test, with_choices


def with_cutoff(workspace: Workspace, focus: str, cutoff: float) -> Workspace:
    """A cutoff that was picked with the test curve in sight, and gains by it, has seen the test."""
    after = with_choices(workspace, {"focus": focus, "cutoff": cutoff})
    is_helped = _is_helped_by_test(workspace, after.tree.policy)
    seen = seen_with_test(workspace) if is_helped else workspace.seen
    return replace(after, seen=replace(seen, chose_cutoff=True))


def without_cutoff(workspace: Workspace) -> Workspace:
    """Back to the payoffs' break-even, or the likeliest class."""
    return replace(workspace, settings=replace(workspace.settings, cutoff=None))


def _is_helped_by_test(workspace: Workspace, chosen: Policy) -> bool:
    """Whether it earns more there than break-even, or is right more often than the likeliest."""
    if not workspace.test_fit:
        return False
    tree, tested = workspace.tree, workspace.test_fit.counted
    found = outcomes_of(tree, tested)

    def beats(usual: Policy, worth: Floats) -> bool:
        new, old = (worth.T[each.decide(found.estimates, tree.classes)] for each in (chosen, usual))
        gains = found.counts * (new - old)
        return bool(gains.sum() > 1e-9 * np.abs(gains).sum())

    return beats(replace(chosen, cutoff=None), chosen.payoffs(tested.classes)) or beats(
        Policy(), np.eye(len(tested.classes))
    )
