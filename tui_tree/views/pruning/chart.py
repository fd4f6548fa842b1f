"""Training, cross-validated and test error against the size of the tree."""

from __future__ import annotations

import numpy as np

from tui_tree.drawing import figure, svg
from tui_tree.drawing.canvas import Canvas, Plot, gutter
from tui_tree.drawing.lines import Line
from tui_tree.drawing.scales import Scale
from tui_tree.engine.learn import SizeCurve
from tui_tree.engine.table import Floats
from tui_tree.text import leaves_text, percent, short_number

LOG_FROM_LEAVES = 30
GOOD, TESTED = "#17703c", "#b35c00"
CV = "cross-validated"
TEST_STYLE = "class:1"


class PruningChart:
    """Sizes are numbered as in the curve: 0 is the whole tree."""

    def __init__(self, curve: SizeCurve, test_word: str) -> None:
        self.curve, self.best, self.test_word = curve, curve.best, test_word
        self.is_share = bool(curve.path.tree.classes)
        self.measure = "error" if self.is_share else "RMSE"
        self.train, self.cv = self._shown(curve.train_error), self._shown(curve.cv_error)
        self.test = None if curve.test_error is None else self._shown(curve.test_error)
        most = float(curve.leaves[0])
        self.across = Scale(1, max(most, 2), is_count=True, is_log=most >= LOG_FROM_LEAVES)
        highest = max(float(e.max()) for e in (self.train, self.cv, self.test) if e is not None)
        self.up = Scale(0, highest * 1.15 or 1.0, is_share=self.is_share)

    def _shown(self, errors: Floats) -> Floats:
        return errors if self.is_share else np.sqrt(errors)

    def size(self, index: int) -> str:
        return leaves_text(round(self.curve.leaves[index]))

    def figure(self, error: float) -> str:
        return percent(error, 1) if self.is_share else short_number(error)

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
        line = [("·· ", "dim"), ("training  ", ""), ("━━ ", "accent"), (f"{CV}  ", "")]
        if self.test is not None:
            line += [("·· ", TEST_STYLE), (f"{self.test_word}  ", "")]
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
        plot.curve(leaves[::-1], self.train[::-1], "dim", dotted=True)
        if self.test is not None:
            plot.curve(leaves[::-1], self.test[::-1], TEST_STYLE, dotted=True)
        plot.curve(leaves[::-1], self.cv[::-1], "accent bold")
        x, best_x = plot.x(leaves[index]), plot.x(leaves[self.best])
        self._name_curve(plot, CV, self.cv, -1, "accent")
        self._name_curve(plot, "training", self.train, 1, "dim")
        if self.test is not None:
            self._name_curve(plot, self.test_word, self.test, 1, TEST_STYLE)
        plot.upright(x, plot.ys, "│", "")
        canvas.shade(range(x, x + 1), plot.ys, "marked")
        canvas.put(x, plot.y(self.train[index]), "○", "bold")
        if self.test is not None:
            canvas.put(x, plot.y(self.test[index]), "□", TEST_STYLE)
        canvas.put(x, plot.y(self.cv[index]), "●", "accent")
        canvas.put(best_x, plot.y(self.cv[self.best]), "◆", "good")
        canvas.write(
            1, axis + 1, [("leaves", "bold"), (", log scale" if self.across.is_log else "", "dim")]
        )
        for start, text in self._zones(best_x):
            if canvas.is_clear(start - 1, axis + 1, len(text) + 1):
                canvas.write(start, axis + 1, [(text, "dim")])
        return canvas.lines()

    def _name_curve(self, plot: Plot, name: str, errors: Floats, side: int, style: str) -> None:
        """Just above or below the curve, as far to the right as there is room."""
        shares = self.across.share(self.curve.leaves[::-1])
        for end in reversed(range(len(name) + 1, len(plot.xs) - 1)):
            x = plot.xs[end] - len(name)
            y = plot.y(np.interp(end / len(plot.xs), shares, errors[::-1])) + side
            if y in plot.ys and plot.canvas.is_clear(x - 1, y, len(name) + 2):
                plot.canvas.write(x, y, [(name, style)])
                return

    @property
    def _overfits(self) -> bool:
        return bool(self.cv[0] > self.cv[self.best] * (1 + 1e-9))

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
            parts.append(panel.box(leaves[best], leaves[0], 0, self.up.high, fill="#fbf1ef"))
            parts += figure.callout(figure.RIGHT, panel.top - 8, "overfitting", "#b3261e")
        parts += [
            *panel.left_axis(self.measure),
            *panel.bottom_axis("leaves" + (" (log scale)" if self.across.is_log else "")),
        ]
        looks = [("training", svg.MUTED, "6 5"), (CV, figure.ACCENT, None)]
        curves = [self.train, self.cv]
        if self.test is not None:
            looks.append((self.test_word, TESTED, "2 4"))
            curves.append(self.test)
        for errors, (_, colour, dashes) in zip(curves, looks, strict=True):
            parts.append(panel.curve(leaves, errors, colour, stroke_dasharray=dashes))
        x = panel.x(leaves[index])
        parts += [
            figure.rule(x, panel.top, x, panel.bottom, svg.INK, stroke_dasharray="2 4"),
            panel.spot(leaves[index], self.train[index], svg.MUTED),
            panel.spot(leaves[index], self.cv[index], figure.ACCENT),
            panel.spot(leaves[best], self.cv[best], GOOD, 7),
            *figure.callout(
                panel.x(leaves[best]),
                panel.y(self.cv[best]) - 34,
                f"best: {self.size(best)}, {self.figure(self.cv[best])}",
                GOOD,
            ),
        ]
        for at, (name, colour, dashes) in enumerate(looks):
            left, y = figure.LEFT + 160 * at, figure.TOP - 18
            parts.append(
                figure.rule(
                    left, y, left + 28, y, colour, stroke_width=2.5, stroke_dasharray=dashes
                )
            )
            parts.append(figure.words(left + 36, y + 5, name, "start", font_size=14))
        title = f"Predicting {self.curve.path.tree.target}: {self.measure} against size"
        return figure.document(title, self.reading(index), parts)
