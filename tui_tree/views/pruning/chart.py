"""Training, cross-validated and test accuracy, or RMSE, against the size of the tree.

The rest of the screen gives a test's accuracy, so this does too, where the table has its error.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tui_tree.drawing import figure, svg
from tui_tree.drawing.canvas import Canvas, Plot, gutter
from tui_tree.drawing.figure import Panel
from tui_tree.drawing.lines import Line, line_width
from tui_tree.drawing.palette import TEST_STYLE
from tui_tree.drawing.scales import Scale
from tui_tree.drawing.strokes import DOUBLE, HEAVY, LIGHT, Strokes
from tui_tree.engine.sizes import SizeCurve
from tui_tree.engine.table import Floats
from tui_tree.engine.tree import Tree
from tui_tree.text import leaves_text, percent, short_number
from tui_tree.views.pruning.table import (
    CV,
    alpha_text,
    cut_nodes,
    end_of_rule,
    in_measure,
    margins,
    measure_for,
)

LOG_FROM_LEAVES = 30
TURN = 4
"""Curves that run along the same row take turns, for this many cells each."""
GOOD = "#17703c"
BAR_GAP = 3
"""The fewest cells from one error bar to the next."""


@dataclass(frozen=True)
class _Curve:
    """Each is thin, thick or double, so that they differ without colour."""

    name: str
    values: Floats
    strokes: Strokes
    style: str
    layers: list[tuple[str, float]]
    """The colour and thickness of each line that draws it in SVG."""


def plotted_measure(tree: Tree, is_brier: bool) -> str:
    return measure_for(tree, is_brier).replace("error", "accuracy")


class PruningChart:
    """Sizes are numbered as in the curve: 0 is the whole tree."""

    def __init__(self, curve: SizeCurve, test_word: str) -> None:
        self.curve, self.best, self.test_word = curve, curve.best, test_word
        self.measure = plotted_measure(curve.path.tree, curve.is_brier)
        self.is_share = self.measure == "accuracy"
        self.judge = CV if curve.is_cross_validated else "validation"
        self.train, self.cv = self._shown(curve.train_error), self._shown(curve.validation_error)
        self.margins = margins(curve)
        self._alphas = curve.path.alphas
        self._cuts = [] if curve.is_cross_validated else cut_nodes(curve)
        self.test = None if curve.test_error is None else self._shown(curve.test_error)
        self._curves = [_Curve("training", self.train, LIGHT, "dim", [(svg.MUTED, 1.5)])]
        if self.test is not None:
            hollow = [(figure.TESTED, 6.0), (svg.PAPER, 2.0)]
            self._curves.append(_Curve(test_word, self.test, DOUBLE, TEST_STYLE, hollow))
        self._curves.append(_Curve(self.judge, self.cv, HEAVY, "accent", [(figure.ACCENT, 4.0)]))
        most, fewest = float(curve.leaves[0]), float(curve.leaves[-1])
        is_log = fewest == 1 and most >= LOG_FROM_LEAVES
        self.across = Scale(fewest, max(most, fewest + 1), is_count=True, is_log=is_log)
        shown = np.concatenate([*(each.values for each in self._curves), *self._bars])
        low, high = float(shown.min()), float(shown.max())
        margin = (high - low) / 20 or 0.05
        top = min(high + margin, 1.0) if self.is_share else high + margin
        self.up = Scale(max(low - margin, 0.0), top, is_share=self.is_share)

    def _shown(self, errors: Floats) -> Floats:
        """The measure that the rest of the screen gives for a tree."""
        if self.is_share:
            return np.clip(1 - errors, 0, 1)
        return in_measure(self.curve, errors)

    @property
    def _bars(self) -> tuple[Floats, ...]:
        """The two ends of each size's error bar, if there are any."""
        return () if self.margins is None else (self.cv - self.margins, self.cv + self.margins)

    @property
    def _limit(self) -> float:
        return float(self._shown(np.array([self.curve.one_se_limit])).item())

    def size(self, index: int) -> str:
        return leaves_text(round(self.curve.leaves[index]))

    def figure(self, value: float) -> str:
        return percent(value, 1) if self.is_share else short_number(value)

    def reading(self, index: int, width: int = 200, is_in_use: bool = False) -> Line:
        """Where room is short, the title has to name the measure."""
        figures = [
            ("training ", "dim"),
            (self.figure(self.train[index]), "bold"),
            (f"  {self.judge} ", "dim"),
            (self.figure(self.cv[index]), "accent bold"),
        ]
        if self.margins is not None:
            figures.append((f" ± {self.figure(self.margins[index]).removesuffix('%')}", "accent"))
        if self.test is not None:
            figures.append((f"  {self.test_word} ", "dim"))
            figures.append((self.figure(self.test[index]), TEST_STYLE))
        for measure, mark in [(f" {self.measure}: ", "  ✓ in use"), ("", "  ✓ in use"), ("", " ✓")]:
            line = [(self.size(index), "bold"), (f"  {measure}", "dim"), *figures]
            line += [(mark, "good")] if is_in_use else []
            if line_width(line) + (0 if is_in_use else len(mark)) <= width:
                break
        return line

    def key(self, stand_in: str = "") -> Line:
        judge = f"{self.judge} {stand_in}".strip()
        line = [("── ", "dim"), ("training ", ""), ("━━ ", "accent"), (f"{judge} ", "")]
        if self.test is not None:
            line += [("══ ", TEST_STYLE), (f"{self.test_word} ", "")]
        line += [(" ◆ ", "good"), (f"best: {self.size(self.best)}", "")]
        if self.margins is not None:
            line += [("  ◇ ", "good"), (f"1 SE: {self.curve.leaves[self.curve.one_se]:,.0f}", "")]
        return line

    def step_text(self, index: int) -> str:
        if self.curve.is_cross_validated:
            return f"α {alpha_text(self._alphas[index])}"
        if not index:
            return "as grown, before any cut"
        where = end_of_rule(self.curve.path.tree, self._cuts[index])
        return f"cut {index:,} of {len(self._cuts) - 1:,}, at {where}"

    def nearest(self, share: float) -> int:
        return int(np.abs(self.across.share(self.curve.leaves) - share).argmin())

    def plot(self, width: int, height: int) -> Plot:
        """The empty plot, over a line for its axis and, if there is room, one for alpha."""
        ys = range(height - 1 - (height >= 5))
        xs = range(max(gutter(self.up.ticks(len(ys) // 2)), len(" leaves └")), width - 4)
        return Plot(Canvas(width, height), xs, ys, self.across, self.up)

    def lines(self, index: int, width: int, height: int) -> list[Line]:
        plot, leaves, one_se = self.plot(width, height), self.curve.leaves, self.curve.one_se
        canvas, axis = plot.canvas, plot.ys.stop
        plot.left_axis(self.up.ticks(len(plot.ys) // 2))
        plot.bottom_axis(axis)
        canvas.write(1, axis, [("leaves", "bold")])
        self._draw_curves(plot)
        x, best_x = plot.x(leaves[index]), plot.x(leaves[self.best])
        for curve in self._curves:
            # Set into the curve, its name would hide the error bars.
            if curve.values is not self.cv or self.margins is None:
                plot.name_line(curve.name, (curve.strokes.across, curve.style), {x, best_x})
        if self.margins is not None:
            self._draw_bars(plot)
            self._write_alphas(plot, index)
        else:
            canvas.write(1, axis + 1, [(self.step_text(index), "bold")])
        # Only the smallest trees come near the bad end of the scale.
        y = plot.ys[-1 if self.is_share else 0]
        for start, text in self._zones(best_x):
            if start > plot.xs.start and canvas.is_clear(start - 1, y, len(text) + 1):
                canvas.write(start, y, [(text, "dim")])
        plot.upright(x, plot.ys, "│", "")
        canvas.shade(range(x, x + 1), plot.ys, "marked")
        canvas.put(x, plot.y(self.train[index]), "○", "bold")
        if self.test is not None:
            canvas.put(x, plot.y(self.test[index]), "▲", TEST_STYLE)
        canvas.put(x, plot.y(self.cv[index]), "●", "accent")
        if self.margins is not None:
            canvas.put(plot.x(leaves[one_se]), plot.y(self.cv[one_se]), "◇", "good bold")
        canvas.put(best_x, plot.y(self.cv[self.best]), "◆", "good")
        return canvas.lines()

    def _spaced(self, cells: int, first: list[int]) -> list[int]:
        """As many sizes as can have an error bar without crowding, starting with these."""
        xs, taken, spaced = self.across.cell(self.curve.leaves, cells), np.zeros(cells, bool), []
        for index in [*first, *np.unique(xs, return_index=True)[1].tolist()]:
            if not taken[xs[index]] or index in first:
                taken[max(xs[index] - BAR_GAP + 1, 0) : xs[index] + BAR_GAP] = True
                spaced.append(index)
        return spaced

    def _draw_bars(self, plot: Plot) -> None:
        """They and the line of the one-standard-error limit pass behind the curves."""
        canvas, (lows, highs) = plot.canvas, self._bars
        for each in self._spaced(len(plot.xs), [self.best]):
            x = plot.x(self.curve.leaves[each])
            top, bottom = plot.y(highs[each]), plot.y(lows[each])
            for y in range(top, bottom + 1):
                if canvas.at(x, y) == (HEAVY.across, "accent"):
                    canvas.put(x, y, "┿", "accent")
                elif canvas.is_clear(x, y):
                    canvas.put(x, y, {top: "┬", bottom: "┴"}.get(y, "│"), "accent")
        for x in plot.xs:
            if canvas.is_clear(x, y := plot.y(self._limit)):
                canvas.put(x, y, "╌", "good")

    def _write_alphas(self, plot: Plot, index: int) -> None:
        canvas, y = plot.canvas, plot.ys.stop + 1
        canvas.write(plot.xs.start - 3, y, [("α", "bold")])
        for each in [index, *sorted(self._spaced(len(plot.xs), []), reverse=True)]:
            text = alpha_text(self._alphas[each])
            x = min(plot.x(self.curve.leaves[each]), canvas.width - len(text) - 2)
            if canvas.is_clear(x - 2, y, len(text) + 4):
                canvas.write(x, y, [(text, "accent bold" if each == index else "dim")])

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

    def _svg_bars(self, panel: Panel) -> list[str]:
        """With the limit that they set, and alpha along the top."""
        leaves, y = self.curve.leaves, panel.y(self._limit)
        parts = [figure.rule(figure.LEFT, y, figure.RIGHT, y, GOOD, stroke_dasharray="7 5")]
        for each in self._spaced(150, [self.best]):
            x, low, high = panel.x(leaves[each]), *(panel.y(ends[each]) for ends in self._bars)
            path = f"M{x:.1f} {low:.1f}V{high:.1f}m-4 0h8M{x - 4:.1f} {low:.1f}h8"
            parts.append(svg.element("path", "", d=path, stroke=figure.ACCENT, stroke_width=1.4))
        parts.append(figure.words(figure.LEFT - 44, panel.top - 8, "α", font_size=15))
        for each in self._spaced(36, []):
            text = alpha_text(self._alphas[each])
            parts.append(figure.words(panel.x(leaves[each]), panel.top - 8, text, fill=svg.MUTED))
        return parts

    def _svg_choices(self, panel: Panel) -> list[str]:
        leaves, parts, side = self.curve.leaves, [], 1 if self.is_share else -1
        choices = [("best", self.best, 40)]
        choices += [("1 SE", self.curve.one_se, 60)] if self.margins is not None else []
        for name, index, offset in reversed(choices):
            x, y = panel.x(leaves[index]), panel.y(self.cv[index])
            parts.append(panel.spot(leaves[index], self.cv[index], GOOD, 7))
            if name != "best":
                parts.append(panel.spot(leaves[index], self.cv[index], svg.PAPER, 4))
            text = f"{name}: {self.size(index)}, {self.figure(self.cv[index])}"
            parts += figure.callout(x, y + side * offset, text, GOOD)
        return parts

    def svg(self, index: int, note: str = "") -> str:
        panel = Panel(self.across, self.up, figure.TOP + 20)
        leaves, best = self.curve.leaves, self.best
        parts = []
        if self._overfits:
            parts.append(
                panel.box(leaves[best], leaves[0], self.up.low, self.up.high, fill="#fbf1ef")
            )
            parts += figure.callout(figure.RIGHT, figure.TOP - 13, "overfitting", "#b3261e")
        parts += [
            *panel.left_axis(self.measure),
            *panel.bottom_axis("leaves" + (" (log scale)" if self.across.is_log else "")),
            *(self._svg_bars(panel) if self.margins is not None else []),
        ]
        for each in self._curves:
            for colour, thickness in each.layers:
                parts.append(panel.curve(leaves, each.values, colour, stroke_width=thickness))
        x = panel.x(leaves[index])
        parts += [
            figure.rule(x, panel.top, x, panel.bottom, svg.INK, stroke_dasharray="2 4"),
            panel.spot(leaves[index], self.train[index], svg.MUTED),
            panel.spot(leaves[index], self.cv[index], figure.ACCENT),
            *self._svg_choices(panel),
        ]
        for at, each in enumerate(self._curves):
            left, y = figure.LEFT + 160 * at, figure.TOP - 18
            for colour, thickness in each.layers:
                parts.append(figure.rule(left, y, left + 28, y, colour, stroke_width=thickness))
            parts.append(figure.words(left + 36, y + 5, each.name, "start", font_size=14))
        title = f"Predicting {self.curve.path.tree.target}: {self.measure} against size"
        reading = [*self.reading(index), (f"   {self.step_text(index)}", "")]
        return figure.document(title, reading, parts, note)
