"""The fit against size, to see overfitting and to prune."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from weakref import WeakSet

from tui_tree.drawing.lines import Line
from tui_tree.engine.algorithms.auto import as_textbook
from tui_tree.engine.learn import FOLDS, growths
from tui_tree.engine.progress import Progress
from tui_tree.engine.retrace import is_judged_by_brier, size_curve
from tui_tree.engine.sizes import SizeCurve
from tui_tree.engine.tree import Tree
from tui_tree.errors import UserError
from tui_tree.text import counted
from tui_tree.ui.explorer import COLUMN_COST, Explorer
from tui_tree.ui.keyboard import bound, bound_pair
from tui_tree.ui.widgets.chart import SAVE, ChartView, NoChart
from tui_tree.ui.widgets.lines import Page
from tui_tree.views.pruning.chart import PruningChart, measure_for
from tui_tree.workspace.testing import pruned_to


class PruningView(ChartView):
    BINDINGS = [
        *bound_pair("left", "right", "sideways", "Choose a smaller or larger tree", "size"),
        *bound_pair("up", "down", "move", "Go to the very next size"),
        bound("enter", "choose", "Prune the tree to this size", "prune"),
        bound("B", "reset", "Go back to the best size", "best"),
        SAVE,
    ]

    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        self._whole = explorer.tree
        self._cut_back: WeakSet[Tree] = WeakSet()
        """Trees pruned from the whole one here. Its curve stays, so that they can go back up it."""
        self._shown: PruningChart | None = None
        self._index = 0

    def title(self) -> str:
        workspace, settings = self.explorer.workspace, self.explorer.workspace.settings
        measure = measure_for(workspace.tree, is_judged_by_brier(workspace.tree, settings))
        method = f"{FOLDS}-fold cross-validation"
        if self._whole.has_splits_by_hand or settings.chosen:
            algorithm = (settings if settings.chosen else as_textbook(settings)).algorithm
            method += f" of {algorithm} at each size"
        return f"{measure[0].upper()}{measure[1:]} against size · {method}"

    def chart_legend(self) -> Line:
        return self._chart().key()

    def follow(self) -> None:
        workspace = self.explorer.workspace
        if workspace.tree not in self._cut_back and workspace.tree is not self._whole:
            self._whole, self._cut_back = workspace.tree, WeakSet()
        with suppress(NoChart):
            curve, word = self._curve(), workspace.test_word
            if not self._shown or self._shown.curve is not curve:
                self._index = curve.best
            if not self._shown or (self._shown.curve, self._shown.test_word) != (curve, word):
                self._shown = PruningChart(curve, word)

    def _chart(self) -> PruningChart:
        self._curve()  # It says why, if there is none.
        assert self._shown
        return self._shown

    @property
    def _cells(self) -> range:
        return self._chart().plot(self.size.width, max(self.size.height, 3) - 1).xs

    def _curve(self) -> SizeCurve:
        explorer, workspace = self.explorer, self.explorer.workspace
        if not self._whole.root.split:
            raise NoChart("There is nothing to prune yet. Press a to grow the tree first.")
        train = workspace.train
        question = self._whole, train, workspace.test, workspace.settings
        growing = 12 * FOLDS * (train.table.length + COLUMN_COST) * len(train.attributes)
        growing *= growths(workspace.settings) if workspace.settings.chosen else 1
        curve = explorer.fetch(
            "sizes",
            question,
            lambda progress: size_curve(*question, progress, workspace.validation),
            explorer.table_cost + growing,
            "Cross-validating",
            keeps_rows=False,
        )
        if not curve:
            raise self.waiting("sizes")
        return curve

    def action_reset(self) -> None:
        self._index = self._chart().best

    def action_move(self, step: int) -> None:
        smallest = len(self._chart().curve.leaves) - 1
        self._index = max(0, min(self._index - step, smallest))

    def action_sideways(self, step: int) -> None:
        chart = self._chart()
        share = chart.across.share(chart.curve.leaves[self._index]) + step / len(self._cells)
        self.action_move(step * max(step * (self._index - chart.nearest(share)), 1))

    def clicked(self, x: int, y: int) -> None:
        self._index = self._chart().nearest((x - self._cells.start + 0.5) / len(self._cells))

    def action_choose(self) -> None:
        chart, before = self._chart(), self.explorer.tree
        workspace = self.explorer.workspace
        after = pruned_to(workspace, chart.curve, self._index)
        tree = after.tree
        if len(tree.leaves) == len(before.leaves):
            raise UserError(
                f"The tree already has {chart.size(self._index)}. ← goes to a smaller one."
            )
        verb = "Pruned" if len(tree.leaves) < len(before.leaves) else "Grew back"
        said = f"{verb} from {len(before.leaves):,} to {chart.size(self._index)}"
        if (lost := _by_hand(before) - _by_hand(tree)) > 0:
            said += f", removing {counted(lost, 'split')} made by hand"
        if after.is_test_seen and not workspace.is_test_seen:
            said += (
                ". The test rows favour this size over cross-validation's, so they now count as "
                "seen; u undoes that"
            )
        self._cut_back.add(tree)
        self.explorer.change(said + ".", lambda _: after)

    def chart_page(self, width: int, height: int) -> Page:
        chart = self._chart()
        heading = [(" ", ""), *chart.reading(self._index)]
        if chart.curve.leaves[self._index] == len(self.explorer.tree.leaves):
            heading.append(("  ✓ in use", "good"))
        return Page([heading, *chart.lines(self._index, width, height - 1)])

    def picture(self) -> tuple[str, Callable[[Progress], str]]:
        chart, index = self._chart(), self._index
        return "fit-against-size", lambda _: chart.svg(index)


def _by_hand(tree: Tree) -> int:
    return sum(node.by_hand for node in tree.nodes if node.split)
