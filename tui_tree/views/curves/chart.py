"""ROC, cumulative gains and profit curves, in cells and as SVG."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from tui_tree.drawing import figure, svg
from tui_tree.drawing.canvas import Canvas, Plot, gutter
from tui_tree.drawing.lines import Line, Span, clipped, columns, line_width
from tui_tree.drawing.palette import TEST_STYLE
from tui_tree.drawing.scales import Scale
from tui_tree.drawing.strokes import HEAVY, LIGHT, Strokes
from tui_tree.engine.table import Floats
from tui_tree.errors import UserError
from tui_tree.text import NONE, percent
from tui_tree.views.curves.arithmetic import Curve, Curves
from tui_tree.views.results.text import NAME_WIDTH, amount, auc_text

SHARES = Scale(0, 1, is_share=True)
AT_RANDOM, CHANCE = "at random", "#a3adba"


class Kind(StrEnum):
    ROC = "ROC"
    GAINS = "Cumulative gains"
    PROFIT = "Profit"


@dataclass(frozen=True)
class _Look:
    """Thin or thick, so that the curves differ without colour."""

    strokes: Strokes
    mark: str
    style: str
    colour: str
    thickness: float


_ALONE = [_Look(HEAVY, "●", "accent", figure.ACCENT, 4.5)]
_TOGETHER = [_Look(LIGHT, "○", "", svg.INK, 2), _Look(HEAVY, "●", TEST_STYLE, figure.TESTED, 5)]


@dataclass(frozen=True)
class _Trace:
    name: str
    across: Floats
    up: Floats
    look: _Look


def kinds_for(curves: Curves) -> list[Kind]:
    return [kind for kind in Kind if kind is not Kind.PROFIT or curves.tree.policy.payoff]


class CurveChart:
    """Points are numbered as in `Curves`."""

    def __init__(self, curves: Curves, kind: Kind) -> None:
        if kind not in kinds_for(curves):
            raise UserError("A profit curve needs payoffs.")
        self.curves, self.kind = curves, kind
        self._looks = _TOGETHER if len(curves.curves) > 1 else _ALONE
        traces = map(self._trace, curves.curves, self._looks)
        self.traces = [each for each in traces if not math.isnan(each.across[0] + each.up[0])]
        if not self.traces:
            raise UserError(f"This curve needs rows of '{curves.class_name}' beside other rows.")
        name = clipped(curves.class_name, NAME_WIDTH)
        self.across_name = "false positive rate" if kind is Kind.ROC else "share of rows picked"
        self.up_name = "payoff per row" if kind is Kind.PROFIT else f"recall of {name}"
        self.up = SHARES
        if kind is Kind.PROFIT:
            shown = np.concatenate([each.up for each in self.traces])
            low, high = float(shown.min()), float(shown.max())
            self.up = Scale(low, high + ((high - low) / 20 or 1.0))

    def _trace(self, curve: Curve, look: _Look) -> _Trace:
        if self.kind is Kind.ROC:
            name = f"{curve.name}, AUC {auc_text(curve.auc)}"
            return _Trace(name, curve.false_positive_rate, curve.recall, look)
        if self.kind is Kind.GAINS:
            return _Trace(curve.name, curve.share, curve.recall, look)
        assert curve.payoff is not None
        # By the row, since there are more of one set of rows than of the other.
        return _Trace(curve.name, curve.share, curve.payoff / curve.picked[-1], look)

    @property
    def _chance(self) -> Floats:
        """Picking at random goes straight from picking no row to picking all."""
        return self.traces[-1].up[[0, -1]]

    def key(self) -> Line:
        line: Line = []
        for each in self.traces:
            line += [(each.look.strokes.across * 2, each.look.style), (f" {each.name}  ", "")]
        return [*line, ("·· ", "dim"), (AT_RANDOM, "")]

    def _cutoff(self, point: int) -> str:
        own = self.curves.own_cutoff if point == self.curves.in_use else None
        return f"cutoff {self.curves.cutoff(point) if own is None else own:g}"

    def reading(self, point: int, width: int) -> list[Line]:
        """What a cutoff gives, in a line for each set of rows."""
        status = ("✓ in use", "good") if point == self.curves.in_use else ("", "")
        for decimals, gap in ((1, 2), (0, 2), (0, 1)):
            rows: list[list[Span]] = []
            sides = [(self._cutoff(point), "bold"), status]
            for side, curve, look in zip(sides, self.curves.curves, self._looks, strict=False):
                figures = [(text, look.style) for text in _figures(curve, point, decimals)]
                rows.append([side, (curve.name, f"{look.style} bold"), *figures])
            lines = columns(rows, gap=gap) + ([[status]] if len(rows) == 1 else [])
            if line_width(lines[0]) <= width:
                break
        return lines

    def nearest(self, share: float) -> int:
        """The point nearest to a place along the axis."""
        first = self.curves.points[0]
        return first + int(np.abs(self.traces[-1].across[first:] - share).argmin())

    def plot(self, width: int, height: int) -> Plot:
        """The empty plot, over a line for its axis and, if there is room, one for the names."""
        ys = range(height - 1 - (height >= 7))
        xs = range(gutter(self.up.ticks(len(ys) // 2)), width - 5)
        return Plot(Canvas(width, height), xs, ys, SHARES, self.up)

    def lines(self, point: int, width: int, height: int) -> list[Line]:
        plot = self.plot(width, max(height, 2))
        if not plot.xs:
            return []
        canvas, axis = plot.canvas, plot.ys.stop
        plot.left_axis(self.up.ticks(len(plot.ys) // 2))
        plot.bottom_axis(axis)
        self._draw_curves(plot)
        x = plot.x(self.traces[-1].across[point])
        plot.upright(x, plot.ys, "│", "")
        canvas.shade(range(x, x + 1), plot.ys, "marked")
        for each in self.traces:
            x, y = plot.x(each.across[point]), plot.y(each.up[point])
            canvas.put(x, y, each.look.mark, f"{each.look.style} bold")
        canvas.write(1, axis + 1, [(f"↑ {self.up_name}   → {self.across_name}", "dim")])
        return canvas.lines()

    def _draw_curves(self, plot: Plot) -> None:
        # Each column shows the level at its right edge, but the first is where the curve starts.
        edges = np.arange(1, len(plot.xs) + 1) / len(plot.xs)
        for x, level in zip(plot.xs[::2], np.interp(edges, [0, 1], self._chance)[::2], strict=True):
            plot.canvas.put(x, plot.y(level), "·", "dim")
        covered: set[tuple[int, int]] = set()
        for each in reversed(self.traces):
            levels = np.append(each.up[0], np.interp(edges[1:], each.across, each.up))
            strokes = plot.steps(levels, each.look.strokes)
            shown = strokes.keys() - covered
            for x, y in shown:
                # A lone corner that peeps out from behind the other curve would only be litter.
                if shown & {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)}:
                    plot.canvas.put(x, y, strokes[x, y], each.look.style)
            covered |= shown

    def svg(self, point: int | None = None) -> str:
        """With a point marked: by default the tree's own, if it is on the curve."""
        point = self.curves.in_use if point is None else point
        panel = figure.Panel(SHARES, self.up)
        parts = [
            *panel.left_axis(self.up_name),
            *panel.bottom_axis(self.across_name),
            panel.curve(np.array([0.0, 1.0]), self._chance, CHANCE, stroke_width=2),
        ]
        for each in reversed(self.traces):  # The thick line would hide the thin one.
            colour, thickness = each.look.colour, each.look.thickness
            parts.append(panel.curve(*self._thinned(each), colour, stroke_width=thickness))
        left, y = float(figure.LEFT), figure.TOP - 22
        keyed = [(each.name, each.look.colour, each.look.thickness) for each in self.traces]
        for name, colour, thickness in [*keyed, (AT_RANDOM, CHANCE, 2)]:
            parts.append(figure.rule(left, y, left + 28, y, colour, stroke_width=thickness))
            parts.append(figure.words(left + 36, y + 5, name, "start", font_size=14))
            left += 64 + svg.text_width(name, 14)
        reading = ""
        if point is not None:
            for each in self.traces:
                place = each.across[point], each.up[point]
                parts += [
                    panel.spot(*place, svg.PAPER, 10),
                    panel.spot(*place, each.look.colour, 8),
                ]
            curve = self.curves.curves[-1]
            reading = f"● {self._cutoff(point)} · {curve.name}: " + ", ".join(
                _figures(curve, point)
            )
        title = f"{self.kind} curve: {self.curves.tree.target} = {self.curves.class_name}"
        return figure.document(title, [(reading, "")], parts)

    def _thinned(self, trace: _Trace) -> tuple[Floats, Floats]:
        """Less the points that fall on the same pixel as the one before."""
        xs, ys = SHARES.cell(trace.across, figure.WIDTH), self.up.cell(trace.up, figure.HEIGHT)
        kept = np.append(True, (np.diff(xs) != 0) | (np.diff(ys) != 0))
        return trace.across[kept], trace.up[kept]


def _figures(curve: Curve, point: int, decimals: int = 1) -> list[str]:
    shares = {"picks": curve.share, "recall": curve.recall, "precision": curve.precision}
    texts = [
        f"{name} {NONE if math.isnan(values[point]) else percent(values[point], decimals)}"
        for name, values in shares.items()
    ]
    return texts if curve.payoff is None else [*texts, f"payoff {amount(curve.payoff[point])}"]
