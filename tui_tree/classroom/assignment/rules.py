"""What a student may do in a step. Whatever isn't listed is refused, so a new view can't leak."""

from __future__ import annotations

from tui_tree.classroom.assignment.plan import Step

EDITS = frozenset({"split", "type a split", "unsplit", "undo", "redo", "next step", "grow"})
"""Refused once the work is locked. An edit from inside a view is refused as it is made."""
_ALWAYS = frozenset(
    {
        *("back", "next pane", "last pane", "tree", "ranking", "lower pane", "attribute above"),
        *("attribute below", "branch before", "next branch", "open level", "close level"),
        *("counts", "empty branches", "zoom", "theme", "more themes", "suspend", "palette"),
        *("help", "quit", "search", "misclassified", "split", "type a split", "unsplit", "undo"),
        *("redo", "diagram", "save", "export", "export rules", "export leaves", "export sql"),
        *("export python", "export dot", "export mermaid", "export svg"),
        *("view before", "next view"),
    }
)
ABOUT_THE_NODE = frozenset(
    {"working", "entropy chart", "impurity curves", "threshold curve", "compare", "is it real"}
)
"""These show the selected node's scores and no other's, so they open once it is split."""
_WITH_SCORES = frozenset(
    {"partition map", "results", "leaves", "importance", "predict", "export report"}
)
_WITH_GROWTH = frozenset(
    {
        *("next step", "grow", "algorithm", "criterion", "split style", "pairs", "look ahead"),
        *("prune", "why pruned", "forest", "curves", "stakes"),
    }
)
CHOOSE_FIRST = "That would show the scores, which are hidden until you have split this node."


def why_not(step: Step | None, action: str) -> str | None:
    """Why a step never allows an action; None if it does."""
    if action in _ALWAYS or action in ABOUT_THE_NODE:
        return None
    if step and action in _WITH_SCORES:
        return "That is off in this step, as the scores are hidden." if step.hide_scores else None
    if step and action in _WITH_GROWTH:
        return (
            None if step.automatic_growth else "That is off in this step: build the tree by hand."
        )
    return "That is off during the assignment, which sets the table, the target and the method."
