"""A split's score in other units. A tool is named only beside a figure that it would give."""

from typing import NamedTuple

from tui_tree.engine.conditions import OneOf, Test
from tui_tree.text import short_number
from tui_tree.views.working.arithmetic import Working


class Measure(NamedTuple):
    name: str
    meaning: str
    tools: dict[str, bool]
    """Those that report it, and whether they would for this split."""


def equivalents(working: Working) -> list[tuple[str, str, str]]:
    """Each measure's name, its value, and what it is."""
    measures, lines = _measures(working), []
    for key, value in working.equivalents.items():
        name, meaning, tools = measures[key]
        named = ", ".join(tool for tool, gives_it in tools.items() if gives_it)
        lines.append((name, short_number(value, 6), "; ".join(filter(None, [meaning, named]))))
    return lines


def _measures(working: Working) -> dict[str, Measure]:
    """Each tool has its own way with gaps. Weka's ranker also cuts a number in its own way."""
    split, is_whole = working.trial.split, not working.has_gaps
    is_plain = len(split.columns) == 1 and all(isinstance(each, Test) for each in split.branches)
    in_two = is_whole and is_plain and len(split.branches) == 2
    is_cut = in_two and not isinstance(split.branches[0], OneOf)
    by_value = is_plain and all(
        isinstance(each, OneOf)
        and not each.negated
        and len(each.values) == 1
        and isinstance(each.values[0], str)
        and not each.or_missing
        for each in split.branches
    )
    weka = by_value and is_whole
    if working.trial.parent.counts is None:
        return {
            "variance": Measure("variance", "", {"scikit-learn's fall in squared_error": is_cut}),
            "sum_of_squares": Measure("sum of squares", "rows × gain; the fall in deviance", {}),
            "rpart_improve": Measure("R²", "gain / variance before", {"rpart's improve": in_two}),
            "standard_deviation": Measure("standard deviation", "its fall", {"M5": in_two}),
        }
    return {
        "bits": Measure("bits", "information gain", {"Weka": weka, "scikit-learn": is_cut}),
        "nats": Measure("nats", "bits × ln 2", {"mutual_info_score": is_whole}),
        "gain_ratio": Measure(
            "gain ratio", "bits / split information", {"C4.5": by_value, "Weka": weka}
        ),
        "gini": Measure("Gini gain", "", {"CART": in_two, "scikit-learn's default": is_cut}),
        "rpart_improve": Measure(
            "rows × nats", "", {"rpart's improve, with split = 'information'": in_two}
        ),
        "rpart_improve_gini": Measure("rows × Gini", "", {"rpart's improve, by default": in_two}),
    }
