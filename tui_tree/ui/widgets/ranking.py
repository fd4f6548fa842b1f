"""Every attribute's score at the selected node, and what the highlighted one would do."""

from __future__ import annotations

from tui_tree.describing.branches import branch_lines
from tui_tree.describing.ranking import CHANCE_MARK, entry_notes, score_bar
from tui_tree.describing.reasons import (
    IMPURITY_NAMES,
    SCORE_NAMES,
    best_split_text,
    stop_text,
    why_no_split,
)
from tui_tree.drawing.lines import (
    Line,
    clipped,
    fit,
    indented,
    ruled,
    shortened,
    width_of,
    wrapped,
)
from tui_tree.engine.grow import Stop, why_stop
from tui_tree.engine.ranking import Entry, Obstacle, Ranking
from tui_tree.text import NONE, short_number
from tui_tree.ui.explorer import MOST_PREVIEWED_BRANCHES
from tui_tree.ui.keyboard import bound
from tui_tree.ui.widgets.lines import Page
from tui_tree.ui.widgets.pane import ListPane, View, notice


class RankingPane(View, ListPane):
    BINDINGS = [bound("enter", "choose", "Split on the highlighted attribute")]

    def title(self) -> str:
        return SCORE_NAMES[self.explorer.workspace.settings.criterion]

    def legend(self) -> Line:
        if not (view := self.explorer.view):
            return []
        if (entry := self.explorer.highlighted) and entry.by_chance:
            return [(CHANCE_MARK, "bad"), (" largely chance", "dim")]
        name = IMPURITY_NAMES[view.ranking.scoring.criterion]
        return [(f"{name} here ", "dim"), (short_number(view.ranking.impurity), "bold")]

    def _entries(self) -> tuple[Entry, ...]:
        view = self.explorer.view
        return view.ranking.entries if view else ()

    def follow(self) -> None:
        self.cursor = self.explorer.highlight
        super().follow()

    def length(self) -> int:
        return len(self._entries())

    def place(self, index: int) -> None:
        self.explorer.chosen = self._entries()[index].name

    def action_choose(self) -> None:
        self.app.action_perform("split")

    def draw(self, width: int, height: int) -> Page:
        if not (view := self.explorer.view):
            return notice(self.explorer.waiting_text("ranking"), width)
        entries, ranking = self._entries(), view.ranking
        above = indented(self._notice(ranking, width - 2))[: max(height - 3, 0)]
        room = height - len(above)
        has_preview = room >= 8 and not ranking.summary.is_pure
        listed = min(len(entries), max(room // 2, room - 14)) if has_preview else room
        sight = self.in_sight(listed)
        page = self.listing(above, sight, self._list(ranking, sight, width), width)
        if has_preview:
            spare = room - listed
            gap: list[Line] = [[]] if spare >= 8 else []
            page.lines.extend(gap + self._preview(width, spare - len(gap)))
        return page

    def _notice(self, ranking: Ranking, width: int) -> list[Line]:
        """Why the node is a leaf, or how the split in use stands against the best."""
        explorer, node = self.explorer, self.explorer.node
        settings = explorer.workspace.settings
        if not node.split:
            tree = explorer.tree
            stop = why_stop(ranking, tree.depths[explorer.number], settings, len(tree.leaves))
            stop = stop or (Stop.PRUNED if node.pruned else None)
            return wrapped(stop_text(stop, settings), width, "good") if stop else []
        if not (trial := explorer.tried(node.split, "in use")):
            return [[("✓ in use", "good")]]
        best = ranking.best.score if ranking.best else 0.0
        # C4.5 charges a ranked cut for the cuts tried, so the ranking's own score comes first.
        own, ways = node.split.columns[0], len(node.split.branches)
        ranked = (e for e in ranking.entries if (e.name, e.ways) == (own, ways))
        score = next((entry.score for entry in ranked if entry.split == node.split), trial.score)
        if score >= best * (1 - 1e-9):
            verdict = "the best" if score <= best * (1 + 1e-9) else "above the best"
        else:
            verdict = f"{short_number(best - score)} below best"
        return wrapped([("✓ in use: ", "good"), (f"{short_number(score)}, {verdict}", "")], width)

    def _list(self, ranking: Ranking, sight: range, width: int) -> list[Line]:
        shown = ranking.entries[sight.start : sight.stop]
        if not shown:
            return []
        split = self.explorer.node.split
        in_use = split.columns[0] if split else None
        scores = [short_number(entry.score) if entry.ways else NONE for entry in shown]
        score_width = max(map(len, scores))
        mark_width = int(any(entry.by_chance for entry in shown))
        room = width - score_width - 5
        longest = max(width_of(entry.name) for entry in shown)
        details = [
            self._detail(entry, max((room - longest) * 3 // 5, room - longest - 6))
            for entry in shown
        ]
        detail_width = min(max(map(width_of, details)), max(room // 2, room - longest - 8))
        if min(longest, 28) + 3 + detail_width > room:  # Names come first.
            details, detail_width, room = [""] * len(shown), 0, room + 1
        name_width = min(longest, max(room - detail_width - 3, 6))
        bar_width = min(max(room - name_width - detail_width, 3), 30) - mark_width
        lines, names = [], self.explorer.workspace.table.by_name
        for entry, score, detail in zip(shown, scores, details, strict=True):
            faint = "dim" if entry.obstacle or not entry.score else ""
            line = [
                ("✓", "good")
                if entry.name == in_use and entry.split == split
                else ("=" if entry.tied else " ", "dim"),
                (fit(shortened(entry.name, name_width, names), name_width) + " ", faint),
                (score_bar(entry, ranking, bar_width), faint or "accent"),
                (f" {score:>{score_width}}", faint or "bold"),
                (CHANCE_MARK, "bad") if entry.by_chance else (" " * mark_width, ""),
                (f" {detail}".rstrip(), "dim"),
            ]
            lines.append(line)
        return lines

    @staticmethod
    def _detail(entry: Entry, room: int) -> str:
        """The best split, more tersely where there is little room. The preview has it in full."""
        text = "set aside" if entry.set_aside else best_split_text(entry)
        if width_of(text) <= room or entry.set_aside:
            return text
        if not entry.ways:
            return "too small" if entry.obstacle is Obstacle.TOO_SMALL else "one value"
        if not entry.column.is_categorical:
            return text.removesuffix(" or missing")
        return f"{entry.ways:,} branches" if room >= 10 else f"{entry.ways:,}-way"

    def _preview(self, width: int, height: int) -> list[Line]:
        explorer, entry = self.explorer, self.explorer.highlighted
        if not entry:
            return []
        heading = [(clipped(entry.name, width - 18), "bold"), (" would give ", "dim")]
        lines = [[(" ", "frame"), *ruled(heading, width - 2)]]
        notes = "; ".join(entry_notes(entry))
        if not entry.ways:
            notes = f"no split: {why_no_split(entry)}"
        elif entry.ways > MOST_PREVIEWED_BRANCHES and not entry.by_chance:
            notes = f"{entry.ways:,} branches; {notes}"
        below = wrapped(notes, width - 2, "dim")[:2] if notes else []
        if trial := explorer.trial:
            criterion = explorer.workspace.settings.criterion
            room = height - 1 - len(below)
            below = (
                branch_lines(
                    explorer.tree,
                    explorer.number,
                    trial.split,
                    trial.children,
                    criterion,
                    width - 2,
                    room,
                )
                + below
            )
        return lines + indented(below)
