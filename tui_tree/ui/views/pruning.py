"""Error against size, to see overfitting and to prune."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from weakref import WeakSet

from tui_tree.charts.pruning import PruningChart
from tui_tree.engine.learn import FOLDS, size_curve
from tui_tree.engine.progress import Progress
from tui_tree.engine.tree import Tree
from tui_tree.errors import UserError
from tui_tree.render.lines import Line
from tui_tree.text import counted
from tui_tree.ui.explorer import COLUMN_COST, Explorer
from tui_tree.ui.pane import PaneKey
from tui_tree.ui.views.chart import SAVE, ChartView, NoChart


class PruningView(ChartView):
    KEYS = (
        PaneKey(("left", "right"), "size", "Choose a smaller or larger tree"),
        PaneKey(("up", "down"), "", "Go to the very next size"),
        PaneKey(("enter",), "prune", "Prune the tree to this size"),
        PaneKey(("B",), "best", "Go back to the best size", "reset"),
        SAVE,
    )

    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        self._whole = explorer.tree
        self._pruned: WeakSet[Tree] = WeakSet()
        """Trees pruned from the whole one here. Its curve stays, so that they can go back up it."""
        self._shown: PruningChart | None = None
        self._index = 0
        self._cells = range(1)

    def title(self) -> str:
        workspace = self.explorer.workspace
        source = "test rows" if workspace.test else f"{FOLDS}-fold cross-validation"
        return f"{'Error' if workspace.tree.classes else 'RMSE'} against size · {source}"

    def legend(self) -> Line:
        try:
            return self._chart().key()
        except NoChart:
            return []

    def _chart(self) -> PruningChart:
        explorer, workspace = self.explorer, self.explorer.workspace
        if workspace.tree not in self._pruned and workspace.tree is not self._whole:
            self._whole, self._pruned = workspace.tree, WeakSet()
        if not self._whole.root.split:
            raise NoChart("There is nothing to prune yet. Press a to grow the tree first.")
        train, test = workspace.train, workspace.test
        question = self._whole, train, test, workspace.settings
        growing = 12 * FOLDS * (train.table.length + COLUMN_COST) * len(train.attributes)
        chart = explorer.fetch(
            "sizes",
            question,
            lambda progress: PruningChart(size_curve(*question, progress), test is None),
            explorer.table_cost + (0 if test else growing),
            "Testing each size" if test else "Cross-validating",
            keeps_rows=False,
        )
        if not chart:
            raise self.waiting("sizes")
        if chart is not self._shown:
            self._shown, self._index = chart, chart.best
        return chart

    def reset(self) -> None:
        self._index = self._chart().best

    def move(self, step: int) -> None:
        smallest = len(self._chart().curve.leaves) - 1
        self._index = max(0, min(self._index - step, smallest))

    def sideways(self, step: int) -> None:
        chart = self._chart()
        share = chart.across.share(chart.curve.leaves[self._index]) + step / len(self._cells)
        self.move(step * max(step * (self._index - chart.nearest(share)), 1))

    def click(self, x: int, y: int) -> None:
        self._index = self._chart().nearest((x - self._cells.start + 0.5) / len(self._cells))

    def choose(self) -> None:
        chart, before = self._chart(), self.explorer.tree
        tree = chart.curve.tree(self._index)
        if len(tree.leaves) == len(before.leaves):
            raise UserError(
                f"The tree already has {chart.size(self._index)}. ← goes to a smaller one."
            )
        verb = "Pruned" if len(tree.leaves) < len(before.leaves) else "Grew back"
        said = f"{verb} from {len(before.leaves):,} to {chart.size(self._index)}"
        if (lost := _by_hand(before) - _by_hand(tree)) > 0:
            said += f", removing {counted(lost, 'split')} made by hand"
        if self.explorer.workspace.test:
            said += ". As the test rows chose this size, their figure is now a little flattering"
        self._pruned.add(tree)
        self.explorer.change(said + ".", lambda workspace: replace(workspace, tree=tree))

    def chart_lines(self, width: int, height: int) -> list[Line]:
        chart = self._chart()
        self._cells = chart.plot(width, height - 1).xs
        heading = [(" ", ""), *chart.reading(self._index)]
        if chart.curve.leaves[self._index] == len(self.explorer.tree.leaves):
            heading.append(("  ✓ in use", "good"))
        return [heading, *chart.lines(self._index, width, height - 1)]

    def picture(self) -> tuple[str, Callable[[Progress], str]]:
        chart, index = self._chart(), self._index
        return "error-against-size", lambda _: chart.svg(index)


def _by_hand(tree: Tree) -> int:
    return sum(node.by_hand for node in tree.nodes if node.split)
