"""The segment table as lines: the columns that fit, and one leaf in full."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

import numpy as np

from tui_tree.describing.prediction import prediction
from tui_tree.drawing.bars import bar
from tui_tree.drawing.lines import Line, Span, clipped, fit, fit_line, ruled, width_of, wrapped
from tui_tree.engine.conditions import AllOf, merged
from tui_tree.engine.segments import Figures
from tui_tree.engine.table import Ints
from tui_tree.export.segments import FADED_MEANING, SegmentTable
from tui_tree.language.labels import label, rule
from tui_tree.text import NONE, count, counted, percent, short_number

BEST = "best"
FADED_MARK = "!"
BAR_WIDTH = 8


@dataclass(frozen=True, eq=False)
class Field:
    """A column on the screen."""

    name: str
    group: str
    heading: str
    need: int
    """Where there isn't room for all, those with the highest number go first."""
    cell: Callable[[int], Span]
    width: int
    keys: np.ndarray | None = None
    """What it sorts by."""


def fields_of(table: SegmentTable) -> list[Field]:
    tree, test, word = table.tree, table.test, table.test_word
    # A column is as wide as its extremes and a spread of the rest, so it holds still on scrolling.
    spread = np.linspace(0, len(table.leaves) - 1, min(len(table.leaves), 100)).astype(int).tolist()
    fields = []

    def add(
        group: str,
        heading: str,
        need: int,
        cell: Callable[[int], Span],
        keys: np.ndarray | None = None,
        least: int = 0,
    ) -> None:
        known = np.zeros(1) if keys is None else np.nan_to_num(keys * 1.0)
        places = {*spread, int(known.argmin()), int(known.argmax())}
        width = max(least, width_of(heading), *(width_of(cell(at)[0]) for at in places))
        fields.append(Field(f"{group} {heading}".strip(), group, heading, need, cell, width, keys))

    def add_figures(group: str, of: Figures, needs: Sequence[int]) -> None:
        add(group, "rows", needs[0], lambda at: (count(of.rows.item(at)), ""), of.rows)
        add(group, value, 0, lambda at: _value(table, of, at), of.value)
        add(group, "95%", needs[1], lambda at: (_interval(table, of, at), "dim"))
        add(group, "lift", needs[2], lambda at: _lift(of.lift.item(at)), of.lift)

    def add_cumulative(group: str, of: Figures, need: int) -> None:
        coverage, least = of.cumulative_coverage, len(group) - len(" lift")
        add(group, "rows", need, lambda at: (percent(coverage.item(at)), ""), least=least)
        add(group, "lift", need, lambda at: _lift(of.cumulative_lift.item(at)))

    def named(index: int) -> Span:
        return clipped(tree.classes[index], 10), f"class:{index}"

    value = "share" if tree.classes else "mean"
    if table.focus is not None:
        value = "% " + clipped(tree.classes[table.focus], 6)
    add("", "leaf", 6, lambda at: (str(table.leaves.item(at)), "dim"), table.leaves)
    if tree.classes:
        says = tree.predictions[table.leaves]
        add("", "says", 0 if table.focus is None else 5, lambda at: named(says.item(at)), says)
    if tree.policy.shrinkage or (tree.policy.laplace and tree.classes):
        add("", "model", 7, lambda at: (_amount(table, table.estimates.item(at)), ""))
    add_figures("training", table.train, (0, 3 if tree.classes else 5, 4))
    if tree.classes:
        shares = np.nan_to_num(table.train.value)
        add("training", "", 11, lambda at: (bar(shares.item(at), BAR_WIDTH), _colour(table, at)))
    if test:
        add_figures(word, test, (6, 2 if tree.classes else 5, 9))
    if (faded := table.faded) is not None and faded.any():
        add(word, FADED_MARK, 0, lambda at: (FADED_MARK * faded.item(at), "bad bold"), faded * 1)
    add_cumulative("train so far" if test else "so far", table.train, 10 if test else 1)
    if test:
        add_cumulative(f"{word} so far", test, 1)
    return fields


def fitting(fields: Sequence[Field], width: int, sort_by: str) -> list[Field]:
    """Those that leave the conditions a fair share of the width."""
    for most in sorted({field.need for field in fields}, reverse=True):
        shown = [field for field in fields if field.need <= most or field.name == sort_by]
        groups = len({field.group for field in shown})
        if sum(field.width + 1 for field in shown) + groups <= width - max(width // 3, 20):
            break
    return shown


def in_order(table: SegmentTable, field: Field | None, descending: bool, least: float) -> Ints:
    """Places in the table. Equals stay best first, and gaps come last either way."""
    keys = -np.arange(len(table.leaves)) if field is None or field.keys is None else field.keys
    order: Ints = (-keys if descending else keys).argsort(kind="stable")
    return order[table.train.rows[order] >= least]


def heading_lines(fields: Sequence[Field], sort_by: str, descending: bool) -> list[Line]:
    above: Line = []
    below: Line = []
    for group, members in groupby(fields, lambda field: field.group):
        width = -1
        for field in members:
            is_key = field.name == sort_by
            text = "↑↓"[descending] * is_key + field.heading
            below.append((fit(text, field.width + 1, "right"), "accent bold" if is_key else "dim"))
            width += field.width + 1
        title = fit_line([(group, "dim"), (" ", "")], width, ("─" if group else " ", "frame"))
        above += [(" ", ""), *title, (" ", "")]
        below.append((" ", ""))
    return [above, [*below, (" condition", "dim")]]


@lru_cache(maxsize=256)
def segment_line(table: SegmentTable, fields: tuple[Field, ...], at: int) -> Line:
    """The figures, what tells the leaf apart and, more faintly, the rest of its rule."""
    line: Line = []
    for _, members in groupby(fields, lambda field: field.group):
        for field in members:
            text, style = field.cell(at)
            line.append((fit(text, field.width + 1, "right"), style))
        line.append((" ", ""))
    leaf = table.leaves.item(at)
    own = table.condition(leaf)
    rest = [each for each in merged(table.tree.path(leaf)[::-1]) if each not in own]
    line.append((" " + label(AllOf(own)), ""))
    return [*line, (" · " + label(AllOf(tuple(rest))), "dim")] if rest else line


@lru_cache(maxsize=16)
def in_full(table: SegmentTable, at: int, width: int, height: int) -> list[Line]:
    """One leaf's number, prediction and test rows, over its whole rule."""
    tree, leaf = table.tree, table.leaves.item(at)
    about = f"leaf {leaf} predicts {clipped(prediction(tree, tree.estimate(leaf)), 16)}"
    if table.test:
        about += " · " + counted(table.test.rows.item(at), f"{table.test_word} row")
    heading: Line = [(about + " ", "dim")]
    lines = wrapped(rule(tree.path(leaf))[: width * height], width - 2)
    if table.faded is not None and table.faded[at]:
        heading += [("· ", "dim"), (f"{FADED_MARK} didn't hold up ", "bad")]
        why = wrapped(f"{FADED_MARK} {FADED_MEANING}", width - 2, "dim")
        lines += why if len(lines + why) < height else []
    if len(lines) >= height:
        heading += [("· ", "dim"), ("Space", "key"), (" has the rest ", "dim")]
    return [ruled(heading, width), *([(" ", ""), *line] for line in lines)][:height]


def all_figures(fields: Sequence[Field], at: int) -> list[str]:
    """A text for each group of columns, whether or not the screen has room for it."""
    texts = []
    for group, members in groupby(fields, lambda field: field.group):
        cells = [(field.heading, field.cell(at)[0]) for field in members if field.heading]
        said = ", ".join(f"{name} {text}" for name, text in cells if text and name != FADED_MARK)
        texts.append(f"{group}: {said}" if group else said)
    return texts


def lift_meaning(table: SegmentTable) -> Line:
    overall = table.train.overall.item(0)
    if not table.tree.classes:
        return [(f"lift: the mean over that of all rows, {short_number(overall)}", "dim")]
    if table.focus is None:
        return [("share: of the leaf's own class; lift: over that of all rows", "dim")]
    return [
        ("lift: the share of ", "dim"),
        (clipped(table.tree.classes[table.focus], 16), f"class:{table.focus}"),
        (f" over that of all rows, {percent(overall, 1)}", "dim"),
    ]


def _colour(table: SegmentTable, at: int) -> str:
    return f"class:{table.classes.item(at)}" if table.tree.classes else "accent"


def _amount(table: SegmentTable, value: float) -> str:
    return percent(value) if table.tree.classes else short_number(value)


def _value(table: SegmentTable, of: Figures, at: int) -> Span:
    value = of.value.item(at)
    return (NONE, "dim") if math.isnan(value) else (_amount(table, value), _colour(table, at))


def _interval(table: SegmentTable, of: Figures, at: int) -> str:
    low, high = of.low.item(at), of.high.item(at)
    if math.isnan(low):
        return ""
    if not table.tree.classes:
        return f"±{short_number((high - low) / 2, 1) if high > low else 0}"
    return f"{percent(low)[:-1]}–{percent(high)[:-1]}"


def _lift(lift: float) -> Span:
    if math.isnan(lift):
        return NONE, "dim"
    return f"{lift:.2f}" if abs(lift) < 10 else short_number(lift, 2), ""
