"""How well the tree does: on its training rows, on its test rows, and cross-validated."""

from __future__ import annotations

from collections.abc import Hashable

from tui_tree.describing.stops import stopped_text
from tui_tree.drawing.lines import Line, wrapped
from tui_tree.engine.evaluate import Evaluation, pooled
from tui_tree.engine.learn import FOLDS, cross_validate
from tui_tree.engine.settings import Pruning
from tui_tree.ui.explorer import Explorer
from tui_tree.ui.view import View
from tui_tree.ui.widgets.pane import PaneKey, TextPane
from tui_tree.views.results.arithmetic import own_results
from tui_tree.views.results.text import (
    CROSS_VALIDATION,
    SEEN_TEXT,
    TRAINING,
    folds_text,
    results_lines,
    tree_size,
)

MOST_CELLS_UNASKED = 1_000_000
"""Cross-validation of more than this waits for a key, as it would keep the machine busy."""
ROW_COST = 10
"""In cells: a tree can have a node for every few rows, however few the attributes."""


class ResultsView(View, TextPane):
    KEYS = (
        PaneKey(("left", "right"), "other rows", "Show the classes on another set of rows"),
        PaneKey(("enter",), "", "Start the cross-validation, if it is waiting"),
    )

    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        self.detailed: str | None = None
        self._names = [TRAINING]
        self._shown = TRAINING
        self._method: Hashable = None
        self._asked_for: Hashable = None
        self._made: tuple[Hashable, list[Line]] = (None, [])

    def title(self) -> str:
        return f"Results · {tree_size(self.explorer.tree)}"

    def legend(self) -> Line:
        if self.explorer.workspace.is_test_seen:
            return [("Seen rows flatter: ", "bad"), ("H", "key"), (" starts again", "dim")]
        if self.explorer.workspace.test:
            return []
        return [("Training figures flatter: ", "dim"), ("H", "key"), (" holds out rows", "dim")]

    def sideways(self, step: int) -> None:
        self.detailed = self._names[(self._names.index(self._shown) + step) % len(self._names)]

    def choose(self) -> None:
        self._asked_for = self._method
        self.explorer.retry()

    def lines(self, width: int) -> list[Line]:
        explorer, workspace = self.explorer, self.explorer.workspace
        own = explorer.fetch(
            "results",
            workspace,
            lambda _: own_results(workspace),
            2 * explorer.table_cost,
            "Testing",
            keeps_rows=False,
        )
        if not own:
            return [[(explorer.waiting_text("results"), "dim")]]
        self._method = workspace.train, workspace.settings
        folds = self._folds()
        self._names = [*own, CROSS_VALIDATION] if folds else list(own)
        self._shown = self.detailed if self.detailed in self._names else list(own)[-1]
        key = (workspace, folds is None, self._shown, width)
        if key != self._made[0]:
            self._made = key, self._lines(own, folds, width)
        if folds is not None:
            return self._made[1]
        waiting = [("Enter", "key"), (" cross-validates, which may take a while.", "dim")]
        is_running = "folds" in self.host.jobs.running
        return [*self._made[1], [], [("Cross-validating…", "dim")] if is_running else waiting]

    def _folds(self) -> list[Evaluation] | None:
        workspace = self.explorer.workspace
        train, settings = workspace.train, workspace.settings
        growths = FOLDS if settings.prune is Pruning.CV else 1
        cells = len(train.rows) * (len(train.attributes) + ROW_COST) * growths
        if cells > MOST_CELLS_UNASKED and self._asked_for != self._method:
            self.host.jobs.cancel("folds")
            return None
        return self.explorer.fetch(
            "folds",
            self._method,
            lambda progress: cross_validate(train, settings, progress),
            label="Cross-validating",
            keeps_rows=False,
        )

    def _lines(
        self, own: dict[str, Evaluation], folds: list[Evaluation] | None, width: int
    ) -> list[Line]:
        workspace, shown = self.explorer.workspace, self._shown
        tree, results = workspace.tree, own | {CROSS_VALIDATION: pooled(folds)} if folds else own
        is_on_test = shown not in (TRAINING, CROSS_VALIDATION)
        classes = workspace.test.classes if workspace.test and is_on_test else tree.classes
        lines = results_lines(tree, results, shown, classes, width)
        if folds and tree.classes:  # Their matrix pushes the full account out of sight.
            regrown = f"  {workspace.settings.algorithm} regrown {len(folds)} times"
            lines[len(results)].append((regrown, "dim"))
        if workspace.is_test_seen:
            lines += [[], *wrapped(SEEN_TEXT, width, "dim")]
        if folds is not None:
            lines += [[], *wrapped(folds_text(tree, workspace.settings, folds), width, "dim")]
        if stopped := results[shown].stopped_early:
            lines += [[], *wrapped(f"On {shown}, {stopped_text(stopped)}", width, "dim")]
        return lines
