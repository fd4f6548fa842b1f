"""The working behind the highlighted attribute's score, or that of the split in use."""

from __future__ import annotations

import math
from collections.abc import Hashable

from tui_tree.describing.reasons import SCORE_NAMES
from tui_tree.drawing.lines import Line, wrapped
from tui_tree.engine.algorithms import ALGORITHMS
from tui_tree.engine.splits import Split
from tui_tree.text import short_number
from tui_tree.ui.keyboard import bound
from tui_tree.ui.widgets.highlight import why_no_trial
from tui_tree.ui.widgets.pane import TextPane, View
from tui_tree.views.working.text import working_lines
from tui_tree.workspace.node import Trial


class WorkingView(View, TextPane):
    BINDINGS = [bound("space", "change", "Switch between the highlighted split and the one in use")]
    _in_use_at: Hashable = None
    """The selection at which the split in use was asked for. Moving on forgets it."""

    def _selection(self) -> Hashable:
        return self.explorer.path, self.explorer.chosen

    def _other_split(self) -> Split | None:
        """The node's own split, if it isn't the highlighted one."""
        split, trial = self.explorer.node.split, self.explorer.trial
        return None if trial and trial.split == split else split

    def follow(self) -> None:
        if self._in_use_at != self._selection() or not self._other_split():
            self._in_use_at = None

    def _shows_in_use(self) -> bool:
        return self._in_use_at is not None

    def _trial(self) -> Trial | None:
        split = self._other_split()
        if split and self._shows_in_use():
            return self.explorer.tried(split, "in use")
        return self.explorer.trial

    def action_change(self) -> None:
        self._in_use_at = None if self._shows_in_use() else self._selection()

    def title(self) -> str:
        entry = self.explorer.highlighted
        name = "the split in use" if self._shows_in_use() else entry.name if entry else ""
        return f"The working · {name}" if name else "The working"

    def legend(self) -> Line:
        line: Line = []
        if trial := self._trial():
            name = SCORE_NAMES[self.explorer.workspace.settings.criterion]
            line += [(f"{name} ", "dim"), (short_number(trial.score), "accent bold")]
        if self._other_split():
            other = "highlighted split" if self._shows_in_use() else "split in use"
            keys = f"{self.way_in}Space"
            line += [(" · " if line else "", "dim"), (keys, "key"), (f" shows the {other}", "dim")]
        return line

    def lines(self, width: int) -> list[Line]:
        explorer, trial = self.explorer, self._trial()
        if not trial:
            return wrapped(why_no_trial(explorer), width, "dim")
        tree, criterion = explorer.tree, explorer.workspace.settings.criterion
        lines = explorer.fetch(
            "working",
            (trial, width),
            lambda _: working_lines(tree, trial, criterion, width),
            len(trial.branches) * (100 + len(tree.classes)),
            keeps_rows=False,
        )
        if not lines:
            return [[(explorer.waiting_text("working"), "dim")]]
        return self._charge(trial, width) + lines

    def _charge(self, trial: Trial, width: int) -> list[Line]:
        """The one case in which the ranking's score isn't the split's own."""
        entry = self.explorer.highlighted
        guarded = ALGORITHMS[self.explorer.workspace.settings.algorithm].charges_for_cuts
        if not (guarded and entry and entry.split == trial.split):
            return []
        text = (
            f"The ranking has {short_number(entry.score)}, because c45 first takes "
            "log₂(cuts tried) / rows off a number's gain."
        )
        return [] if math.isclose(entry.score, trial.score) else wrapped(text, width, "good")
