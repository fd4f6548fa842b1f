"""A node with its scores taken out, so that whatever draws it has none to give away."""

from __future__ import annotations

from dataclasses import dataclass, replace

from tui_tree.engine.ranking import Entry, Obstacle
from tui_tree.engine.settings import SplitStyle
from tui_tree.engine.table import Kind
from tui_tree.errors import UserError
from tui_tree.language.labels import quoted
from tui_tree.workspace.node import NodeView, Trial


@dataclass(frozen=True, eq=False)
class HiddenView(NodeView):
    """The attributes all score 0. They are in the table's order, but for those of no use."""

    def typed(self, text: str) -> Trial:
        name = self.parsed(text)
        for entry in self.ranking.entries:
            if entry.name == name and needs_typing(entry):
                raise UserError(f"Say where to split it, such as: {opening_of(entry)}…")
        return super().typed(text)


def hidden(view: NodeView, shows_cuts: bool) -> HiddenView:
    by_name = {entry.name: entry for entry in view.ranking.entries}
    in_order = (by_name[column.name] for column in view.dataset.attributes)
    blanks = (_blank(entry, view, shows_cuts) for entry in in_order)
    entries = tuple(sorted(blanks, key=lambda entry: (bool(entry.set_aside), bool(entry.obstacle))))
    return HiddenView(view.dataset, view.steps, view.cases, replace(view.ranking, entries=entries))


def _blank(entry: Entry, view: NodeView, shows_cuts: bool) -> Entry:
    """The best cut or grouping is found by its score, and so is hidden with it."""
    column = entry.column
    is_plain = column.is_categorical and not column.order
    is_multiway = view.ranking.scoring.splits is SplitStyle.MULTIWAY
    is_shown = shows_cuts or (is_plain and (is_multiway or 0 < entry.values <= 2))
    return Entry(
        column,
        score=0.0,
        ways=entry.ways if is_shown else 0,
        obstacle=entry.obstacle if entry.obstacle is Obstacle.ONE_VALUE else None,
        set_aside=entry.set_aside,
        tied=False,
        tied_cut=False,
        heuristic=False,
        make_split=entry.make_split,
    )


def needs_typing(entry: Entry) -> bool:
    return not entry.ways and not entry.obstacle


def opening_of(entry: Entry) -> str:
    """How a typed split on an attribute begins."""
    column = entry.column
    is_cut = column.kind is not Kind.CATEGORICAL or column.order
    return f"{quoted(entry.name)} {'<=' if is_cut else 'in'} "
