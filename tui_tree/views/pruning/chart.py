"""Training, cross-validated and test accuracy, or RMSE, against the size of the tree."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product

import numpy as np

from tui_tree.drawing import figure, svg
from tui_tree.drawing.canvas import Canvas, Plot, gutter
from tui_tree.drawing.lines import Line
from tui_tree.drawing.scales import Scale
from tui_tree.drawing.strokes import DOUBLE, HEAVY, LIGHT, Strokes
from tui_tree.engine.sizes import SizeCurve
from tui_tree.engine.table import Floats
from tui_tree.engine.tree import Tree
from tui_tree.text import leaves_text, percent, short_number

LOG_FROM_LEAVES = 30
TURN = 4
"""Curves that run along the same row take turns, for this many cells each."""
GOOD, TESTED = "#17703c", "#b35c00"
CV = "cross-validated"
TEST_STYLE = "class:1"


@dataclass(frozen=True)
class _Curve:
    """Each is thin, thick or double, so that they differ without colour."""

    name: str
    values: Floats
    strokes: Strokes
    style: str
    layers: list[tuple[str, float]]
    """The colour and thickness of each line that draws it in SVG."""


def measure_for(tree: Tree, is_brier: bool) -> str:
    """With stakes, sizes are judged by what a case loses beside a perfect prediction."""
    if tree.policy.has_stakes:
        return "lost payoff" if tree.policy.payoff else "cost"
    if is_brier:
        return "Brier score"
    return "accuracy" if tree.classes else "RMSE"


class PruningChart:
    """Sizes are numbered as in the curve: 0 is the whole tree."""

    def __init__(self, curve: SizeCurve, test_word: str) -> None:
        self.curve, self.best, self.test_word = curve, curve.best, test_word
        self.measure = measure_for(curve.path.tree, curve.is_brier)
        self.is_share = self.measure == "accuracy"
        self.train, self.cv = self._shown(curve.train_error), self._shown(curve.validation_error)
        self.test = None if curve.test_error is None else self._shown(curve.test_error)
        self._curves = [_Curve("training", self.train, LIGHT, "dim", [(svg.MUTED, 1.5)])]
        if self.test is not None:
            hollow = [(TESTED, 6.0), (svg.PAPER, 2.0)]
            self._curves.append(_Curve(test_word, self.test, DOUBLE, TEST_STYLE, hollow))
        self._curves.append(_Curve(CV, self.cv, HEAVY, "accent", [(figure.ACCENT, 4.0)]))
        most = float(curve.leaves[0])
        self.across = Scale(1, max(most, 2), is_count=True, is_log=most >= LOG_FROM_LEAVES)
        shown = np.concatenate([each.values for each in self._curves])
        low, high = float(shown.min()), float(shown.max())
        margin = (high - low) / 20 or 0.05
        top = min(high + margin, 1.0) if self.is_share else high + margin
        self.up = Scale(max(low - margin, 0.0), top, is_share=self.is_share)

    def _shown(self, errors: Floats) -> Floats:
        """The measure that the rest of the screen gives for a tree."""
        if self.is_share:
            return np.clip(1 - errors, 0, 1)
        return errors if self.curve.path.tree.classes else np.sqrt(errors)

    def size(self, index: int) -> str:
        return leaves_text(round(self.curve.leaves[index]))

    def figure(self, value: float) -> str:
        return percent(value, 1) if self.is_share else short_number(value)

    def reading(self, index: int) -> Line:
        line = [
            (self.size(index), "bold"),
            (f"   {self.measure}: training ", "dim"),
            (self.figure(self.train[index]), "bold"),
            (f"  {CV} ", "dim"),
            (self.figure(self.cv[index]), "accent bold"),
        ]
        if self.test is not None:
            line += [(f"  {self.test_word} ", "dim"), (self.figure(self.test[index]), TEST_STYLE)]
        return line

    def key(self) -> Line:
        line = [("── ", "dim"), ("training  ", ""), ("━━ ", "accent"), (f"{CV}  ", "")]
        if self.test is not None:
            line += [("══ ", TEST_STYLE), (f"{self.test_word}  ", "")]
        best = f"best: {self.size(self.best)}, {self.figure(self.cv[self.best])}"
        return [*line, ("◆ ", "good"), (best, "")]

    def nearest(self, share: float) -> int:
        return int(np.abs(self.across.share(self.curve.leaves) - share).argmin())

    def plot(self, width: int, height: int) -> Plot:
        """The empty plot, over a line for its axis and, if there is room, one for its name."""
        ys = range(height - 1 - (height >= 7))
        xs = range(gutter(self.up.ticks(len(ys) // 2)), width - 4)
        return Plot(Canvas(width, height), xs, ys, self.across, self.up)

    def lines(self, index: int, width: int, height: int) -> list[Line]:
        plot, leaves = self.plot(width, height), self.curve.leaves
        canvas, axis = plot.canvas, plot.ys.stop
        plot.left_axis(self.up.ticks(len(plot.ys) // 2))
        plot.bottom_axis(axis)
        self._draw_curves(plot)
        x, best_x = plot.x(leaves[index]), plot.x(leaves[self.best])
        plot.upright(x, plot.ys, "│", "")
        canvas.shade(range(x, x + 1), plot.ys, "marked")
        canvas.put(x, plot.y(self.train[index]), "○", "bold")
        if self.test is not None:
            canvas.put(x, plot.y(self.test[index]), "▲", TEST_STYLE)
        canvas.put(x, plot.y(self.cv[index]), "●", "accent")
        canvas.put(best_x, plot.y(self.cv[self.best]), "◆", "good")
        canvas.write(
            1, axis + 1, [("leaves", "bold"), (", log scale" if self.across.is_log else "", "dim")]
        )
        for start, text in self._zones(best_x):
            if canvas.is_clear(start - 1, axis + 1, len(text) + 1):
                canvas.write(start, axis + 1, [(text, "dim")])
        return canvas.lines()

    def _draw_curves(self, plot: Plot) -> None:
        points = self.across.cell(self.curve.leaves[::-1], len(plot.xs))
        meeting: dict[tuple[int, int], list[tuple[str, _Curve]]] = {}
        for curve in self._curves:
            levels = np.interp(np.arange(len(plot.xs)), points, curve.values[::-1], right=np.nan)
            for cell, stroke in plot.steps(levels, curve.strokes).items():
                meeting.setdefault(cell, []).append((stroke, curve))
        for (x, y), here in meeting.items():
            is_flat = all(stroke == curve.strokes.across for stroke, curve in here)
            stroke, curve = here[x // TURN % len(here) if is_flat else -1]
            plot.canvas.put(x, y, stroke, curve.style)
        for curve in self._curves:
            _name_curve(plot, curve)

    @property
    def _overfits(self) -> bool:
        errors = self.curve.validation_error
        return bool(errors[0] > errors[self.best] * (1 + 1e-9))

    def _zones(self, best_x: int) -> list[tuple[int, str]]:
        simple = "too simple ←"
        return [
            (best_x - len(simple) - 1, simple),
            *([(best_x + 2, "→ overfitting")] if self._overfits else []),
        ]

    def svg(self, index: int) -> str:
        panel, leaves, best = figure.Panel(self.across, self.up), self.curve.leaves, self.best
        parts = []
        if self._overfits:
            parts.append(
                panel.box(leaves[best], leaves[0], self.up.low, self.up.high, fill="#fbf1ef")
            )
            parts += figure.callout(figure.RIGHT, panel.top - 8, "overfitting", "#b3261e")
        parts += [
            *panel.left_axis(self.measure),
            *panel.bottom_axis("leaves" + (" (log scale)" if self.across.is_log else "")),
        ]
        for each in self._curves:
            for colour, thickness in each.layers:
                parts.append(panel.curve(leaves, each.values, colour, stroke_width=thickness))
        x = panel.x(leaves[index])
        parts += [
            figure.rule(x, panel.top, x, panel.bottom, svg.INK, stroke_dasharray="2 4"),
            panel.spot(leaves[index], self.train[index], svg.MUTED),
            panel.spot(leaves[index], self.cv[index], figure.ACCENT),
            panel.spot(leaves[best], self.cv[best], GOOD, 7),
            *figure.callout(
                panel.x(leaves[best]),
                panel.y(self.cv[best]) + (34 if self.is_share else -24),
                f"best: {self.size(best)}, {self.figure(self.cv[best])}",
                GOOD,
            ),
        ]
        for at, each in enumerate(self._curves):
            left, y = figure.LEFT + 160 * at, figure.TOP - 18
            for colour, thickness in each.layers:
                parts.append(figure.rule(left, y, left + 28, y, colour, stroke_width=thickness))
            parts.append(figure.words(left + 36, y + 5, each.name, "start", font_size=14))
        title = f"Predicting {self.curve.path.tree.target}: {self.measure} against size"
        return figure.document(title, self.reading(index), parts)


def _name_curve(plot: Plot, curve: _Curve) -> None:
    """Set into a flat stretch of the curve, as far to the right as there is one."""
    text, flat = f" {curve.name} ", (curve.strokes.across, curve.style)
    for x, y in product(reversed(plot.xs), plot.ys):
        if all(plot.canvas.at(x + step, y) == flat for step in range(-1, len(text) + 1)):
            plot.canvas.write(x, y, [(text, curve.style)])
            return
