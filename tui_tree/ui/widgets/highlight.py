"""What views of the highlighted attribute share."""

from tui_tree.describing.reasons import cannot_split_text, stop_text
from tui_tree.engine.grow import Stop
from tui_tree.ui.explorer import MOST_PREVIEWED_BRANCHES, Explorer


def why_no_trial(explorer: Explorer) -> str:
    """What stands in the place of the highlighted attribute's split."""
    view, entry = explorer.view, explorer.highlighted
    if not view:
        return explorer.waiting_text("ranking")
    if not len(view.cases):
        return stop_text(Stop.EMPTY, explorer.workspace.settings)
    if not entry:
        return "There is no attribute to split on."
    if not entry.ways:
        return cannot_split_text(entry)
    if entry.ways > MOST_PREVIEWED_BRANCHES:
        return f"{entry.name} would make {entry.ways:,} branches, which is too many to show."
    return explorer.waiting_text("trial")
