"""How well the tree does: on its training rows, on its test rows, and cross-validated."""

from __future__ import annotations

from collections.abc import Hashable

from tui_tree.describing.chosen import algorithm_name
from tui_tree.describing.stops import stopped_text
from tui_tree.drawing.lines import Line, wrapped
from tui_tree.engine.evaluate import Evaluation, pooled
from tui_tree.engine.learn import cross_validate, growths
from tui_tree.ui.explorer import Explorer
from tui_tree.ui.keyboard import bound, bound_pair
from tui_tree.ui.widgets.pane import TextPane, View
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
    BINDINGS = [
        *bound_pair(
            "left", "right", "sideways", "Show the classes on another set of rows", "other rows"
        ),
        bound("enter", "choose", "Start the cross-validation, if it is waiting"),
    ]

    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        self.detailed: str | None = None
        self._own: dict[str, Evaluation] | None = None
        self._folds: list[Evaluation] | None = None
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

    def follow(self) -> None:
        explorer, workspace = self.explorer, self.explorer.workspace
        self._own = explorer.fetch(
            "results",
            workspace,
            lambda _: own_results(workspace),
            2 * explorer.table_cost,
            "Testing",
            keeps_rows=False,
        )
        self._folds = self._cross_validated()

    @property
    def _method(self) -> Hashable:
        return self.explorer.workspace.train, self.explorer.workspace.settings

    @property
    def _names(self) -> list[str]:
        return [*(self._own or [TRAINING]), *([CROSS_VALIDATION] if self._folds else [])]

    @property
    def _shown(self) -> str:
        return self.detailed if self.detailed in self._names else [*(self._own or [TRAINING])][-1]

    def action_sideways(self, step: int) -> None:
        self.detailed = self._names[(self._names.index(self._shown) + step) % len(self._names)]

    def action_choose(self) -> None:
        self._asked_for = self._method
        self.explorer.retry()

    def lines(self, width: int) -> list[Line]:
        if not self._own:
            return [[(self.explorer.waiting_text("results"), "dim")]]
        key = (self.explorer.workspace, self._folds is None, self._shown, width)
        if key != self._made[0]:  # A matrix of many classes is slow to write out.
            self._made = key, self._lines(self._own, self._folds, width)
        if self._folds is not None:
            return self._made[1]
        waiting = [("Enter", "key"), (" cross-validates, which may take a while.", "dim")]
        is_running = "folds" in self.app.jobs.running
        return [*self._made[1], [], [("Cross-validating…", "dim")] if is_running else waiting]

    def _cross_validated(self) -> list[Evaluation] | None:
        train, settings = self.explorer.workspace.parts.learning, self.explorer.workspace.settings
        cells = len(train.sample.rows) * (len(train.attributes) + ROW_COST) * growths(settings)
        if cells > MOST_CELLS_UNASKED and self._asked_for != self._method:
            self.app.jobs.cancel("folds")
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
            on = workspace.sample_text and f", on {workspace.sample_text}"
            regrown = f"  ({algorithm_name(workspace.settings)} regrown {len(folds)} times{on})"
            lines.insert(lines.index([]), [(regrown, "dim")])
        if workspace.is_test_seen:
            lines += [[], *wrapped(SEEN_TEXT, width, "dim")]
        if folds is not None:
            lines += [
                [],
                *wrapped(
                    folds_text(tree, workspace.settings, folds, workspace.sample_text), width, "dim"
                ),
            ]
        if stopped := results[shown].stopped_early:
            lines += [[], *wrapped(f"On {shown}, {stopped_text(stopped)}", width, "dim")]
        return lines
