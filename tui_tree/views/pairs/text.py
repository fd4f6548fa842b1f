"""Pairs of attributes, as a table and as records."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from tui_tree.describing.ranking import threshold_of
from tui_tree.drawing.bars import bar
from tui_tree.drawing.lines import Line, Span, columns, line_width, shortened
from tui_tree.engine.splits import Split
from tui_tree.language.labels import split_summary
from tui_tree.text import counted, short_number
from tui_tree.views.pairs.arithmetic import CUTS, MOST_VALUES, Pair, Pairs

NO_PAIRS = "There are no pairs here: it takes a mixed node, and two attributes that vary in it."


def pair_records(pairs: Pairs) -> list[dict[str, Any]]:
    """Best first. A threshold is null for a category."""
    return [
        {
            "first": pair.names[0],
            "second": pair.names[1],
            "score": pair.joint,
            "first_score": pair.alone[0],
            "second_score": pair.alone[1],
            "extra": pair.extra,
            "first_threshold": threshold_of(pair.splits[0]),
            "second_threshold": threshold_of(pair.splits[1]),
        }
        for pair in pairs.ranked
    ]


def method_text(pairs: Pairs) -> str:
    if not pairs.has_numbers:
        return "Each value of one attribute is crossed with each value of the other."
    return (
        f"Each number is cut once. Both cuts are chosen together, from {CUTS} spread over its "
        "values and its best alone. The top pairs' cuts are then fine-tuned."
    )


def pair_notes(pairs: Pairs) -> list[str]:
    """What the table leaves out."""
    notes = []
    if names := pairs.too_many_values:
        notes.append(f"Left out, with over {MOST_VALUES:,} values: {', '.join(names)}.")
    if len(pairs.ranked) < pairs.tried:
        notes.append(
            f"These are the leading {len(pairs.ranked):,} of {counted(pairs.tried, 'pair')}."
        )
    return notes


def extra_text(pair: Pair) -> str:
    """What a pair's extra gain means."""
    size = short_number(abs(pair.extra))
    if pair.extra > sum(pair.alone):
        return f"Together they gain {size} more than apart, which one split at a time can't see."
    if pair.extra > 0:
        return f"Together they gain {size} more than their two gains added up."
    if pair.extra < 0:
        return f"They overlap: together they gain {size} less than their two gains added up."
    return "Together they gain just their two gains added up."


def pair_lines(pairs: Pairs, shown: Sequence[Pair], width: int, decimals: int = 3) -> list[Line]:
    """A heading, and a line for each pair shown."""
    names = {name for pair in shown for name in pair.names}

    def table(name_width: int, bar_width: int, with_cuts: bool) -> list[Line]:
        rows = [[(text, "dim") for text in ("pair", "", "", "together", "each alone", "extra")]]
        for pair in shown:
            first, second = (
                _named(name, split, name_width, with_cuts, names)
                for name, split in zip(pair.names, pair.splits, strict=True)
            )
            rows.append(
                [
                    (first, ""),
                    (f"with {second}", ""),
                    (bar(pair.joint / (pairs.impurity or 1), bar_width), "accent"),
                    (short_number(pair.joint, decimals), "bold"),
                    (" + ".join(short_number(each, decimals) for each in pair.alone), "dim"),
                    _extra(pair, pairs.impurity, decimals),
                ]
            )
        return columns(rows, right=[3, 4, 5], gap=1 + (width >= 70))

    for name_width, with_cuts in ((40, True), (40, False), (17, False), (13, False), (7, False)):
        spare = width - line_width(table(name_width, 0, with_cuts)[0])
        if spare >= 3:
            break
    return table(name_width, min(max(spare, 0), 30), with_cuts)


def _named(name: str, split: Split, width: int, with_cut: bool, others: set[str]) -> str:
    cut = f" {split_summary(split)}" if with_cut and split.threshold is not None else ""
    return shortened(name, width, others) + cut


def _extra(pair: Pair, impurity: float, decimals: int) -> Span:
    sign = "+" if pair.extra > 0 else "−" if pair.extra < 0 else ""
    style = "good bold" if pair.extra > impurity / 100 else "dim"
    return sign + short_number(abs(pair.extra), decimals), style
