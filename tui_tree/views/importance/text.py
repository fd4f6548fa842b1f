"""The attributes' importance, as lines."""

from collections.abc import Sequence

from tui_tree.describing.reasons import IMPURITY_NAMES
from tui_tree.drawing.bars import bar
from tui_tree.drawing.lines import Line, columns, fit, shortened, width_of, wrapped
from tui_tree.engine.importance import Importance, importances
from tui_tree.engine.settings import Criterion
from tui_tree.engine.tree import Tree
from tui_tree.text import percent

MOST_PRINTED = 10
WIDEST_BAR = 30


def importance_meaning(criterion: Criterion) -> str:
    return f"share of the training {IMPURITY_NAMES[criterion]} that the tree removes"


def importance_table(found: Sequence[Importance], sight: range, width: int) -> list[Line]:
    """A heading, and a line for each attribute in sight."""
    names = [each.name for each in found]
    room = width - 20
    name_width = min(max(9, *map(width_of, names)), max(room - 10, 6))
    bar_width = min(max(room - name_width, 1), WIDEST_BAR)
    rows = [[(text, "dim") for text in (fit("attribute", name_width), "share", "", "splits")]]
    rows += [
        [
            (shortened(each.name, name_width, names), ""),
            (percent(each.share, 1), "bold"),
            (bar(each.share / (found[0].share or 1), bar_width), "accent"),
            (f"{each.splits:,}", "dim"),
        ]
        for each in found[sight.start : sight.stop]
    ]
    return columns(rows, right=[1, 3])


def importance_lines(tree: Tree, criterion: Criterion, width: int) -> list[Line]:
    """For printing, with a blank line first. There are none if there is nothing to compare."""
    found = importances(tree, criterion)
    if len(found) < 2:
        return []
    lines = [[], *wrapped(f"Importance: the {importance_meaning(criterion)}", width)]
    lines += importance_table(found, range(MOST_PRINTED), width)
    if rest := found[MOST_PRINTED:]:
        share = percent(sum(each.share for each in rest), 1)
        lines.append([(f"and {len(rest):,} more, with {share}", "dim")])
    return lines
