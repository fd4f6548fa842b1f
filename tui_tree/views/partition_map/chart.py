"""Two attributes as a scatter plot, with the tree's regions drawn over it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from tui_tree.describing.prediction import prediction
from tui_tree.drawing import figure, svg
from tui_tree.drawing.canvas import Canvas, Plot, gutter
from tui_tree.drawing.lines import Line, clipped, width_of
from tui_tree.drawing.palette import class_colour, class_mark
from tui_tree.drawing.scales import Scale
from tui_tree.engine.cases import Cases
from tui_tree.engine.dataset import Dataset
from tui_tree.engine.routing import Step, conditions_of, follow
from tui_tree.engine.table import Column, Floats, Ints
from tui_tree.engine.tree import Tree
from tui_tree.language.labels import rule
from tui_tree.text import counted, short_number
from tui_tree.views.partition_map.arithmetic import (
    Axes,
    Box,
    Partition,
    Region,
    one_row_per_cell,
    partition,
)

BANDS = (0, 2, 1)
"""The classes whose looks stand for low, middling and high values of a numeric target."""
UP, DOWN, LEFT, RIGHT = 1, 2, 4, 8
# Indexed by the sum of the ways that a line leaves the cell.
LIGHT, HEAVY = "┼│││─┘┐┤─└┌├─┴┬┼", "╋┃┃┃━┛┓┫━┗┏┣━┻┳╋"
CROWDED = 0.3
"""With this share of the cells filled, points would hide the cuts, so the cuts go on top."""
FIGURE_GRID = (134, 58)


@dataclass(frozen=True, eq=False)
class Cloud:
    """The cases that take some steps and have a value on both axes."""

    dataset: Dataset
    steps: tuple[Step, ...]
    columns: tuple[Column, Column]
    cases: Cases
    across: Scale
    up: Scale
    missing: float
    band_edges: Floats
    """A numeric target's thirds."""

    @classmethod
    def of(cls, dataset: Dataset, steps: tuple[Step, ...], axes: Axes) -> Cloud | None:
        """None if there are no such rows."""
        x, y = (dataset.table[name] for name in axes)
        reached = follow(steps, dataset.table, dataset.cases)
        has_gap = np.isnan(x.values.take(reached.rows)) | np.isnan(y.values.take(reached.rows))
        cases = reached.where(~has_gap)
        rows = cases.rows
        if not len(rows):
            return None
        across, up = (Scale.around(column, column.values.take(rows)) for column in (x, y))
        edges = np.zeros(0)
        if dataset.is_regression:
            edges = np.quantile(dataset.target.values.take(rows), [1 / 3, 2 / 3], method="lower")
        return cls(dataset, steps, (x, y), cases, across, up, reached.where(has_gap).size, edges)

    @property
    def axes(self) -> Axes:
        return self.columns[0].name, self.columns[1].name

    def looks(self, outcomes: np.ndarray) -> Ints:
        """The class whose colour and mark each value of the target is drawn in."""
        if self.dataset.is_regression:
            return np.take(BANDS, self.band_edges.searchsorted(outcomes))
        return outcomes

    def key(self) -> list[tuple[int, str]]:
        if not self.dataset.is_regression:
            return list(enumerate(self.dataset.classes))
        low, high = map(short_number, self.band_edges.tolist())
        names = [f"{clipped(self.dataset.target.name, 16)} <= {low}", f"<= {high}", f"> {high}"]
        return list(zip(BANDS, names, strict=True))

    def points(self, wide: int, tall: int) -> list[tuple[float, float, int]]:
        """At most one for each cell of a grid: where it is, and how it looks."""
        x, y = (column.values for column in self.columns)
        cells = self.across.cell(x.take(self.cases.rows), wide) * tall
        cells += self.up.cell(y.take(self.cases.rows), tall)
        rows = one_row_per_cell(self.cases, cells, wide * tall)
        looks = self.looks(self.dataset.target.values.take(rows))
        return list(zip(x[rows].tolist(), y[rows].tolist(), looks.tolist(), strict=True))


class PartitionChart:
    """The regions for a grid of `wide` by `tall` cells."""

    def __init__(self, cloud: Cloud, tree: Tree, selected: int, wide: int, tall: int) -> None:
        def is_roomy(box: Box) -> bool:
            across, up = self._extent(box)
            return across * wide >= 6 and up * tall >= 2.5

        self.cloud, self.tree, self.selected, self.grid = cloud, tree, selected, (wide, tall)
        self.parts: Partition = partition(tree, selected, cloud.axes, is_roomy)
        self.regions = [region for region in self.parts.regions if self._shows(region.box)]
        self.elsewhere = dict.fromkeys(r for r in self.parts.elsewhere if self._shows(r.box))

    def _extent(self, box: Box) -> tuple[float, float]:
        across, up = self.cloud.across, self.cloud.up
        wide = across.share(box.right) - across.share(box.left)
        return wide, up.share(box.high) - up.share(box.low)

    def _shows(self, box: Box) -> bool:
        return min(self._extent(box)) > 0

    def _look(self, region: Region) -> int:
        return int(self.cloud.looks(np.array(self.tree.predictions[region.number])))

    def _name(self, region: Region) -> str:
        """What a region predicts or, if that is decided off the map, what decides it."""
        node = self.tree.nodes[self.tree.deciders[region.number]]
        if not node.split:
            return prediction(self.tree, self.tree.estimate(region.number))
        return f"split by {node.split.columns[0]}" if region in self.elsewhere else ""

    def notes(self) -> list[str]:
        """All that the picture leaves out."""
        cloud, parts = self.cloud, self.parts
        splits = (self.tree.nodes[region.number].split for region in self.elsewhere)
        names = list(dict.fromkeys(name for split in splits if split for name in split.columns))
        possible = {
            f"only {rule(conditions_of(cloud.steps))}": cloud.steps,
            f"splits on {', '.join(names[:2])}{'…' if len(names) > 2 else ''} not drawn": names,
            "the selected node is off the map": not (
                parts.selected and self._shows(parts.selected)
            ),
            "finer cuts not drawn": any(self._shows(region.box) for region in parts.too_fine),
            f"{counted(cloud.missing, 'row')} with gaps not drawn": cloud.missing,
            "outliers at the edge": cloud.across.is_trimmed or cloud.up.is_trimmed,
        }
        return [text for text, applies in possible.items() if applies]

    def lines(self, points: list[tuple[float, float, int]], width: int) -> list[Line]:
        cloud, (wide, tall) = self.cloud, self.grid
        canvas = Canvas(width, tall + 1)
        left = width - wide - 1
        plot = Plot(canvas, range(left, left + wide), range(tall), cloud.across, cloud.up)
        plot.left_axis(cloud.up.ticks(_tick_count(tall)))
        plot.bottom_axis(tall)
        for region in self.regions:
            if self.tree.root.split and region not in self.elsewhere:
                canvas.shade(*_cells(plot, region.box), f"tint:{self._look(region)}")
        cuts = _outlines(plot, (region.box for region in self.regions), only_cuts=True)
        strokes = {at: (LIGHT[ways], "dim") for at, ways in cuts.items()}
        box, frame = self.parts.selected, {}
        if self.selected and box and self._shows(box):
            sides = _outlines(plot, [box], only_cuts=False)
            frame = {at: (HEAVY[ways], "accent") for at, ways in sides.items()}
        marks = {
            (plot.x(x), plot.y(y)): (class_mark(look), f"class:{look}") for x, y, look in points
        }
        drawn = strokes | frame | marks
        if len(marks) > CROWDED * wide * max(tall, 8):
            # Many cuts would hide the points in turn, so they take every other cell.
            every = 1 + (len(strokes) > CROWDED / 2 * wide * tall)
            drawn |= {at: span for at, span in strokes.items() if not sum(at) % every} | frame
        for at, span in drawn.items():
            canvas.put(*at, *span)
        for region in self.regions if self.tree.root.split else ():
            self._draw_name(plot, region)
        return canvas.lines()

    def _draw_name(self, plot: Plot, region: Region) -> None:
        """In the first clear corner, or anywhere else that it hides nothing."""
        (xs, ys), name = _cells(plot, region.box), clipped(self._name(region), 18)
        length = width_of(name) + 2
        starts = range(xs.start, xs.stop - length + 1)
        corners = [(x, y) for y in ys for x in (*starts[:2], *starts[-2:])]
        for x, y in [*corners, *((x, y) for y in ys for x in starts)] if name else ():
            if plot.canvas.is_clear(x, y, length):
                style = "dim" if region in self.elsewhere else f"class:{self._look(region)} bold"
                plot.canvas.write(x + 1, y, [(name, style)])
                return

    def svg(self, caveat: str = "") -> str:
        cloud, (across, up) = self.cloud, self.cloud.axes
        panel = figure.Panel(cloud.across, cloud.up)
        parts = panel.left_axis(up, grid=False)
        for region in self.regions:
            is_plain = region in self.elsewhere or not self.tree.root.split
            fill = "none" if is_plain else class_colour(self._look(region))
            parts.append(
                _svg_box(panel, region.box, fill=fill, fill_opacity=0.11, stroke=svg.MUTED)
            )
        points = cloud.points(*FIGURE_GRID)
        places = np.array([(panel.x(x), panel.y(y)) for x, y, _ in points])
        for look in sorted({look for _, _, look in points}):
            own = places[[its == look for _, _, its in points]].tolist()
            parts.append(figure.marks(own, look, 0.6 if len(points) > 1000 else 1, opacity=0.85))
        if self.selected and self.parts.selected:
            parts.append(
                _svg_box(
                    panel, self.parts.selected, fill="none", stroke=figure.ACCENT, stroke_width=4
                )
            )
        for region in self.regions if self.tree.root.split else ():
            parts += self._svg_name(panel, region, places)
        parts += [*panel.bottom_axis(across), *figure.key(cloud.key(), as_marks=True)]
        subtitle = counted(cloud.cases.size, "row")
        if self.selected:
            subtitle += f"; outlined: {rule(self.tree.path(self.selected))}"
        notes = [*filter(None, [caveat]), *self.notes()]
        if len(points) < len(cloud.cases):
            notes.append("where points overlap, one is drawn")
        title = f"{self.tree.target} by {across} and {up}"
        return figure.document(title, [(subtitle, "")], parts, " · ".join(notes))

    def _svg_name(self, panel: figure.Panel, region: Region, places: Floats) -> list[str]:
        """In the corner with the fewest points."""
        box, name = region.box, svg.shortened(self._name(region), 200, 14)
        half = svg.text_width(name, 14) / 2 + 7
        left, right = panel.x(box.left) + half, panel.x(box.right) - half
        top, bottom = panel.y(box.high) + 14, panel.y(box.low) - 14
        if not name or left > right or top > bottom:
            return []
        corners = [(x, y) for y in (top, bottom) for x in (left, right)]
        x, y = min(corners, key=lambda at: (abs(places - at) < (half, 12)).all(axis=1).sum())
        colour = svg.MUTED if region in self.elsewhere else class_colour(self._look(region))
        return figure.callout(x, y + 5, name, colour)


def grid_for(cloud: Cloud, width: int, height: int) -> tuple[int, int]:
    """The cells that are left for points, once the axes have theirs."""
    return width - gutter(cloud.up.ticks(_tick_count(height - 1))) - 1, height - 1


def key_line(cloud: Cloud) -> Line:
    return [
        span
        for look, name in cloud.key()[:12]
        for span in ((class_mark(look), f"class:{look}"), (f" {clipped(name, 28)}  ", ""))
    ]


def _tick_count(tall: int) -> int:
    return max(tall // 2, 3)


def _cells(plot: Plot, box: Box) -> tuple[range, range]:
    xs = range(plot.x(box.left), plot.x(box.right) + 1)
    return xs, range(plot.y(box.high), plot.y(box.low) + 1)


def _outlines(plot: Plot, boxes: Iterable[Box], only_cuts: bool) -> dict[tuple[int, int], int]:
    """The cells on the boxes' sides, with the ways that lines leave each."""
    ways: dict[tuple[int, int], int] = defaultdict(int)
    for box in boxes:
        xs, ys = _cells(plot, box)
        for x, value in ((xs[0], box.left), (xs[-1], box.right)):
            if not only_cuts or plot.across.low < value < plot.across.high:
                for y in ys:
                    ways[x, y] |= UP * (y > ys[0]) + DOWN * (y < ys[-1])
        for y, value in ((ys[0], box.high), (ys[-1], box.low)):
            if not only_cuts or plot.up.low < value < plot.up.high:
                for x in xs:
                    ways[x, y] |= LEFT * (x > xs[0]) + RIGHT * (x < xs[-1])
    return ways


def _svg_box(panel: figure.Panel, box: Box, **looks: svg.Attribute) -> str:
    return panel.box(box.left, box.right, box.low, box.high, **looks)
