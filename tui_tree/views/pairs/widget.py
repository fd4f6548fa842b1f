"""Pairs of attributes by their joint gain, which finds what one split at a time misses."""

from __future__ import annotations

from tui_tree.describing.reasons import SCORE_NAMES
from tui_tree.drawing.lines import Line, indented, wrapped
from tui_tree.engine.progress import Progress
from tui_tree.errors import UserError
from tui_tree.language.labels import split_summary
from tui_tree.text import short_number
from tui_tree.ui.commands.splitting import MOST_BRANCHES
from tui_tree.ui.explorer import NODE_COST, UndoState
from tui_tree.ui.keyboard import bound
from tui_tree.ui.widgets.lines import Page
from tui_tree.ui.widgets.pane import ListPane, View, notice, with_remarks
from tui_tree.views.pairs.arithmetic import Pair, Pairs, pair_node, rank_pairs
from tui_tree.views.pairs.text import NO_PAIRS, extra_text, method_text, pair_lines, pair_notes
from tui_tree.workspace.edits import with_sampled_node

PAIR_COST = 8000


class PairsView(View, ListPane):
    BINDINGS = [
        bound("enter", "choose", "Split on one of the pair, then on the other", "split on both"),
        bound(
            "space", "change", "Sort the pairs by their joint gain, or by their extra gain", "sort"
        ),
    ]
    needs_rows = True
    by_extra = False
    _sorted: tuple[Pairs, bool, list[Pair]] | None = None

    def _pairs(self) -> Pairs | None:
        explorer = self.explorer
        if not (view := explorer.sample_view):
            return None
        criterion, attributes = view.ranking.scoring.criterion, len(view.ranking.entries)
        return explorer.fetch(
            "pairs",
            view,
            lambda progress: rank_pairs(view.dataset, view.cases, criterion, progress),
            (len(view.cases) + PAIR_COST) * attributes * (attributes + 4) / 2,
            "Ranking pairs",
        )

    def follow(self) -> None:
        if not (pairs := self._pairs()):
            self._sorted = None
        elif not self._sorted or self._sorted[0] is not pairs or self._sorted[1] != self.by_extra:
            listed = list(pairs.ranked)
            if self.by_extra:
                listed.sort(key=lambda pair: -pair.extra)
            self._sorted, self.cursor = (pairs, self.by_extra, listed), 0
        super().follow()

    def _listed(self) -> list[Pair]:
        return self._sorted[2] if self._sorted else []

    def length(self) -> int:
        return len(self._listed())

    def title(self) -> str:
        pairs = self._pairs()
        return f"{SCORE_NAMES[pairs.criterion]} of pairs" if pairs else "Pairs"

    def legend(self) -> Line:
        place, length = self.cursor + 1, self.length()
        order = "extra gain" if self.by_extra else "gain together"
        return [(f"{place:,} of {length:,}, by {order}", "dim")] if length else []

    def action_change(self) -> None:
        self.by_extra = not self.by_extra

    def action_choose(self) -> None:
        explorer, listed = self.explorer, self._listed()
        now, view = explorer.now, explorer.sample_view
        if not listed or not view:
            return
        pair = listed[self.cursor].stronger_first
        said = "Split on {}, then on {}: together they gain {}.".format(
            *pair.names, short_number(pair.joint)
        )
        said = f"{said[:-1]} in the sample." if self.caveat() else said
        said += " It replaces the old split." if explorer.node.split else ""

        def work(progress: Progress) -> UndoState:
            node = pair_node(view.dataset, view.cases, pair, progress)
            return UndoState(with_sampled_node(now.workspace, now.number, node), now.address, said)

        leaves = len(pair.splits[0].branches) * len(pair.splits[1].branches)
        if min(leaves, len(view.cases)) > MOST_BRANCHES:
            raise UserError(f"That could make {leaves:,} branches; the most is {MOST_BRANCHES:,}.")
        explorer.edit("Splitting", work, explorer.table_cost + NODE_COST * leaves)

    def draw(self, width: int, height: int) -> Page:
        pairs, listed = self._pairs(), self._listed()
        if not pairs:
            slot = "pairs" if self.explorer.sample_view else self.explorer.sample_slot
            return notice(self.explorer.waiting_text(slot), width)
        if not listed:
            return notice(" ".join([NO_PAIRS, *pair_notes(pairs)]), width)
        method = wrapped(" ".join([method_text(pairs), *pair_notes(pairs)]), width - 2, "dim")[:4]
        # The cursor's pair is described in two lines, under a blank one if there is room.
        room = height - 1 - len(method) - 2
        sight = self.in_sight(room - (room > 5) if room >= 3 else height - 1)
        heading, *rows = pair_lines(pairs, listed[sight.start : sight.stop], width - 2)
        page = self.listing(indented([heading]), sight, rows, width)
        below = _described(listed[self.cursor].stronger_first, width - 2) + method
        return with_remarks(page, below, height)


def _described(pair: Pair, width: int) -> list[Line]:
    first, second = (
        f"{name} {split_summary(split)}"
        if split.threshold is not None
        else f"{name} ({len(split.branches):,} branches)"
        for name, split in zip(pair.names, pair.splits, strict=True)
    )
    return wrapped([(f"{first}, then {second}. ", "bold"), (extra_text(pair), "")], width)[:2]
