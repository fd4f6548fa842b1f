"""The tree's splits, cutting the plane of two attributes."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial

from tui_tree.drawing.lines import Line, clipped, fit_line, line_width, width_of
from tui_tree.engine.progress import Progress
from tui_tree.ui.explorer import Explorer
from tui_tree.ui.keyboard import bound, bound_pair
from tui_tree.ui.modals.picker import Option, Picker
from tui_tree.ui.widgets.chart import SAVE, ChartView, NoChart
from tui_tree.ui.widgets.lines import Page
from tui_tree.views.partition_map.arithmetic import Axes, columns_by_use, off_plane
from tui_tree.views.partition_map.chart import (
    FIGURE_GRID,
    Cloud,
    PartitionChart,
    grid_for,
    key_line,
)

ACROSS, UP = 0, 1


class PartitionView(ChartView):
    BINDINGS = [
        *bound_pair("left", "right", "sideways", "Change the attribute that runs across", "x axis"),
        *bound_pair("up", "down", "move", "Change the attribute that runs up", "y axis"),
        bound("enter", "choose", "Pick both attributes from a list"),
        bound("space", "change", "Show only the selected node's rows, or all again", "close up"),
        SAVE,
    ]
    needs_rows = True

    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        self._picked: Axes | None = None
        self._ranked: list[str] = []
        """The last ranking that had something to say, so that pure leaves don't shift the axes."""
        self._highlighted: str | None = None
        self._is_close = False
        self._used = lru_cache(maxsize=1)(columns_by_use)

    def title(self) -> str:
        return f"Partition map{', close up' if self._is_close else ''} · {self.where}"

    def chart_legend(self) -> Line:
        return key_line(self._cloud())

    def _numbers(self) -> list[str]:
        train = self.explorer.workspace.train
        names = [column.name for column in train.attributes if not column.is_categorical]
        if len(names) < 2:
            has = f"only one, {names[0]}. v shows its cuts" if names else "none"
            raise NoChart(
                f"The map needs two attributes that are numbers or dates, and this data has {has}."
            )
        return sorted(names, key=lambda name: name in train.set_aside)

    def _axes(self) -> Axes:
        """Those picked here or highlighted in the ranking; else the tree's and ranking's best."""
        explorer, numbers = self.explorer, self._numbers()
        wanted = [*(self._picked or ()), *self._used(explorer.tree), *self._ranked, *numbers]
        across, up = [name for name in dict.fromkeys(wanted) if name in numbers][:2]
        return across, up

    def follow(self) -> None:
        explorer, chosen = self.explorer, self.explorer.chosen
        if (view := explorer.view) and view.ranking.best:
            self._ranked = [entry.name for entry in view.ranking.entries]
        is_new, self._highlighted = chosen != self._highlighted, chosen
        with suppress(NoChart):
            if chosen and is_new and chosen in self._numbers() and chosen not in self._axes():
                self._picked = self._axes()[ACROSS], chosen

    def _turn(self, axis: int, step: int) -> None:
        axes = list(self._axes())
        others = [name for name in self._numbers() if name != axes[1 - axis]]
        axes[axis] = others[(others.index(axes[axis]) + (1 if step > 0 else -1)) % len(others)]
        self._picked = (axes[0], axes[1]) if len(others) > 1 else (axes[1], axes[0])

    def action_sideways(self, step: int) -> None:
        self._turn(ACROSS, step)

    def action_move(self, step: int) -> None:
        self._turn(UP, step)

    def action_change(self) -> None:
        self._is_close = not self._is_close

    def action_choose(self) -> None:
        numbers = self._numbers()

        def ask(heading: str, names: list[str], then: Callable[[str], None]) -> None:
            options = [Option(name, "", partial(then, name)) for name in names]
            self.app.show(Picker(heading, options))

        def take(across: str, up: str) -> None:
            self._picked = across, up

        def ask_up(across: str) -> None:
            ask(
                "Which runs up?",
                [name for name in numbers if name != across],
                partial(take, across),
            )

        ask("Which attribute runs across?", numbers, ask_up)

    def _cloud(self) -> Cloud:
        explorer, axes = self.explorer, self._axes()
        train = explorer.workspace.train.sample
        only = explorer.steps if self._is_close else off_plane(explorer.tree, explorer.number, axes)
        cloud = explorer.fetch(
            "cloud",
            (train, only, axes),
            lambda _: Cloud.of(train, only, axes) or f"No row here has both {' and '.join(axes)}.",
            (8 + len(only)) * train.table.length,
            "Plotting",
        )
        if cloud is None:
            raise self.waiting("cloud")
        if isinstance(cloud, str):
            raise NoChart(cloud)
        return cloud

    def chart_page(self, width: int, height: int) -> Page:
        explorer, cloud = self.explorer, self._cloud()
        tree, number = explorer.tree, explorer.number
        has_notes = height >= 8
        grid = grid_for(cloud, width, height - 1 - has_notes)
        points = explorer.fetch(
            "points",
            (cloud, grid),
            lambda _: cloud.points(*grid),
            6 * len(cloud.cases),
            keeps_rows=False,
        )
        if points is None:
            raise self.waiting("points")
        chart = PartitionChart(cloud, tree, number, *grid)
        across, up = (clipped(name, width // 3) for name in cloud.axes)
        notes = [(" · ".join(chart.notes()), "dim")]
        heading = [(" ↑ ", "dim"), (up, "bold")]
        footing = [(" " + across, "bold"), (" → ", "dim")]
        if not has_notes:
            return Page([[*heading, ("  ", ""), *footing, *notes], *chart.lines(points, width)])
        # A note that doesn't fit beside one axis's name goes beside the other's.
        texts, room = chart.notes(), width - line_width(heading) - 3
        fitting = max(
            n for n in range(len(texts) + 1) if width_of(" · ".join(texts[:n])) <= max(room, 0)
        )
        first = [(" · ".join(texts[:fitting]), "dim")]
        more = [(" " + " · ".join(texts[fitting:]), "dim")]
        last = [*fit_line(more, width - line_width(footing)), *footing]
        return Page([[*heading, ("   ", ""), *first], *chart.lines(points, width), last])

    def picture(self) -> tuple[str, Callable[[Progress], str]]:
        cloud, tree, number = self._cloud(), self.explorer.tree, self.explorer.number
        name, caveat = "map-" + "-".join(cloud.axes), self.caveat()
        return name, lambda _: PartitionChart(cloud, tree, number, *FIGURE_GRID).svg(caveat)
