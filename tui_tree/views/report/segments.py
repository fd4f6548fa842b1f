"""The segment table, in the report."""

import math

from tui_tree.describing.prediction import prediction
from tui_tree.engine.segments import Figures
from tui_tree.export.segments import SegmentTable, segments
from tui_tree.language.labels import rule
from tui_tree.model import Model
from tui_tree.text import NONE, count, percent, short_number
from tui_tree.views.report.markup import Markup, bar, section, table, tag

MOST_LISTED = 100


def segments_section(model: Model, tested: str) -> Markup:
    """`tested` is what the rows set apart are called."""
    found, tree = segments(model), model.tree
    measure = f"Mean {tree.target}"
    if tree.classes:
        measure = "Share right" if found.focus is None else f"Share {tree.classes[found.focus]}"
    headings = [
        "Who",
        "Prediction",
        *(["Probability"] if tree.classes else []),
        "Rows",
        f"{measure}, training",
    ]
    headings += [f"{measure}, {tested}"] if found.test else []
    headings += ["Lift", "Rows so far", "Lift so far"]
    rows = [_row(found, at) for at in range(min(len(found.leaves), MOST_LISTED))]
    on = tested if found.test else "training"
    notes = [
        "The range under a figure is its 95% interval. Lift is the figure over that of all rows, "
        "and “so far” takes a segment together with those above it. These last three columns are "
        f"on the {on} rows."
    ]
    if tree.policy.shrinkage or tree.policy.laplace:
        notes.append(
            "A small segment's own figure is partly luck, so the tree's estimate for it is "
            "smoothed. The order and the predictions go by that estimate."
        )
    if rest := len(found.leaves) - len(rows):
        notes.append(f"{rest:,} more segments are left out.")
    return section(
        "The segments, highest first",
        table(headings, rows, words=2),
        tag("p", " ".join(notes), kind="note"),
    )


def _row(found: SegmentTable, at: int) -> list[str]:
    tree, leaf, last = found.tree, found.leaves.item(at), found.test or found.train
    who = [rule(tree.path(leaf))]
    if found.faded is not None and found.faded[at]:
        who.append(tag("small", "It did not hold up on the held-out rows.", kind="faded"))
    so_far = last.cumulative_coverage.item(at)
    return [
        tag("div", *who),
        prediction(tree, tree.estimate(leaf)),
        *([percent(found.estimates.item(at), 1)] if tree.classes else []),
        count(found.train.rows.item(at)),
        *(_value(each, at, bool(tree.classes)) for each in (found.train, found.test) if each),
        _lift(last.lift.item(at)),
        NONE if math.isnan(so_far) else percent(so_far),
        _lift(last.cumulative_lift.item(at)),
    ]


def _value(figures: Figures, at: int, is_share: bool) -> str:
    value, low, high = (each.item(at) for each in (figures.value, figures.low, figures.high))
    if math.isnan(value):
        return NONE
    written = percent if is_share else short_number
    interval = "" if math.isnan(low) else f"{written(low)} to {written(high)}"
    return tag("div", written(value), bar(value) if is_share else "", tag("small", interval))


def _lift(lift: float) -> str:
    return NONE if math.isnan(lift) else f"{lift:.2f}"
