"""The ranking's pane, and the keys that split, at a node whose scores are hidden."""

from __future__ import annotations

from tui_tree.classroom.assignment.evidence import attribute_counts, split_counts
from tui_tree.classroom.assignment.hiding import HiddenView, needs_typing, opening_of
from tui_tree.classroom.question_tables import Grid
from tui_tree.describing.reasons import cannot_split_text, why_no_split
from tui_tree.drawing.lines import (
    Line,
    clipped,
    columns,
    fit,
    indented,
    width_of,
    wrapped,
)
from tui_tree.engine.ranking import Entry
from tui_tree.errors import UserError
from tui_tree.ui.app import ExplorerApp
from tui_tree.ui.commands.splitting import MOST_BRANCHES, split_with
from tui_tree.ui.keyboard import bound
from tui_tree.ui.modals.prompt import Prompt
from tui_tree.ui.widgets.lines import Page
from tui_tree.ui.widgets.ranking import RankingPane

HOW_TO_TYPE = "Such as NAME <= 70, or NAME in A, B. Its counts show here, and its score once made."
PREVIEWED = 6
SHORTEST = 7
"""The lines that it takes to show any counts under the attributes."""


class ChoosingPane(RankingPane):
    BINDINGS = [bound("enter", "choose", "Split on the highlighted attribute")]

    def title(self) -> str:
        is_hidden = isinstance(self.explorer.view, HiddenView)
        return "Choose an attribute" if is_hidden else super().title()

    def legend(self) -> Line:
        if not isinstance(self.explorer.view, HiddenView):
            return super().legend()
        if 0 < self.size.height < SHORTEST:
            return [("2 z", "key"), (" shows the counts", "dim")]
        return [("scores show once you split", "dim")]

    def draw(self, width: int, height: int) -> Page:
        view, entry = self.explorer.view, self.explorer.highlighted
        if not (isinstance(view, HiddenView) and entry):
            return super().draw(width, height)
        entries = view.ranking.entries
        listed = min(len(entries), max(height // 2, height - 16)) if height >= SHORTEST else height
        sight = self.in_sight(listed)
        shown = entries[sight.start : sight.stop]
        room = min(max(width_of(each.name) for each in shown), width * 3 // 5)
        lines = [[(f" {fit(e.name, room)}  ", ""), (_detail(e), "dim")] for e in shown]
        page = self.listing([], sight, lines, width)
        if (spare := height - listed - 1) > 2:
            page.lines.extend(indented(self._counts(view, entry, width - 2, spare)))
        return page

    def _counts(self, view: HiddenView, entry: Entry, width: int, height: int) -> list[Line]:
        tree = self.explorer.tree
        found = self.explorer.fetch(
            "counts",
            (view, entry.name, height),
            lambda _: attribute_counts(tree, view, entry, height),
            len(view.cases) * (height + 20),
            keeps_rows=False,
        )
        if not found:
            return []
        (headings, *grid), rest = found
        more = [[(f"and {rest + 1:,} more: 2 z makes room", "dim")]] if rest else []
        shown = [[entry.name, *headings[1:]], *grid[: len(grid) - bool(rest)]]
        gap: list[Line] = [[]] if len(grid) < height else []
        return gap + _table(shown, width) + more


def _detail(entry: Entry) -> str:
    if entry.set_aside:
        return "set aside"
    if needs_typing(entry):
        return "you say where"
    return f"{entry.ways:,} branches" if entry.ways else why_no_split(entry)


def _table(grid: Grid, width: int) -> list[Line]:
    """Headings and names give way, as the figures are what a score is worked out from."""
    headings, *rows = grid
    least = [max(3, *(len(row[at]) for row in rows)) for at in range(1, len(headings))]
    longest = min(max(width_of(row[0]) for row in grid), 40)
    for most, gap in ((16, 2), (8, 2), (6, 1), (4, 1), (3, 1)):
        rooms = [
            max(need, min(width_of(h), most)) for need, h in zip(least, headings[1:], strict=True)
        ]
        if (room := width - sum(rooms) - gap * len(rooms)) >= min(longest, 14):
            break
    cells = [
        [
            (clipped(text, each), "" if at else "heading")
            for text, each in zip(row, [max(room, 6), *rooms], strict=True)
        ]
        for at, row in enumerate(grid)
    ]
    return columns(cells, right=range(1, len(headings)), gap=gap)


def choose(app: ExplorerApp, view: HiddenView) -> None:
    if not (entry := app.explorer.highlighted):
        raise UserError("There is no attribute to split on.")
    if needs_typing(entry):
        type_choice(app, view, opening_of(entry))
    elif entry.ways > MOST_BRANCHES:
        raise UserError(f"That would make {entry.ways:,} branches; the most is {MOST_BRANCHES:,}.")
    elif entry.split:
        split_with(app.explorer, entry.split, view.trial(entry.split).score)
    else:
        raise UserError(cannot_split_text(entry))


def type_choice(app: ExplorerApp, view: HiddenView, opening: str = "") -> None:
    explorer = app.explorer

    def feedback(text: str, width: int) -> list[Line]:
        if text.strip() in ("", opening.strip()):
            return wrapped(HOW_TO_TYPE, width, "dim")
        grid = split_counts(explorer.tree, view, view.typed(text).split)
        return _table(grid[: PREVIEWED + 1], width)

    def accept(text: str) -> None:
        trial = view.typed(text)
        split_with(explorer, trial.split, trial.score)

    app.show(Prompt("Type a split", accept, feedback, opening, PREVIEWED + 1, "split"))
