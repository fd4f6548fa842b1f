"""A ranking as records and as a printed table."""

from typing import Any

from tui_tree.describing.reasons import (
    IMPURITY_NAMES,
    SCORE_NAMES,
    best_split_text,
    remarks,
    stop_text,
)
from tui_tree.drawing.bars import bar
from tui_tree.drawing.lines import Line, columns
from tui_tree.engine.conditions import Between
from tui_tree.engine.grow import why_stop
from tui_tree.engine.ranking import Entry, Ranking
from tui_tree.engine.settings import Criterion, Settings
from tui_tree.engine.splits import Split
from tui_tree.text import NONE, counted, exact_date, percent, short_number

CHANCE_MARK = "?"


def threshold_of(split: Split | None) -> float | str | None:
    """A date's threshold is written as a date."""
    if not split or split.threshold is None:
        return None
    is_date = isinstance(first := split.branches[0], Between) and first.is_date
    return exact_date(split.threshold) if is_date else split.threshold


def entry_record(entry: Entry) -> dict[str, Any]:
    column = entry.column
    return {
        "name": entry.name,
        "kind": str(column.kind),
        "score": entry.score,
        "threshold": None if column.is_categorical else threshold_of(entry.split),
        "split": best_split_text(entry),
        "set_aside": entry.set_aside,
        "tied": entry.tied,
        "heuristic": entry.heuristic,
        "chance": entry.chance,
        "by_chance": entry.by_chance,
    }


def entry_notes(entry: Entry) -> list[str]:
    """The remarks on an attribute, after the meaning of its mark if it has one."""
    if not entry.by_chance:
        return remarks(entry)
    share = (entry.chance or 0) / entry.score
    much = "as much" if share > 0.95 else f"{percent(share)} of this"
    return [f"{CHANCE_MARK} {entry.values:,} values get {much} by chance", *remarks(entry)]


def score_bar(entry: Entry, ranking: Ranking, width: int) -> str:
    """The top score fills the bar, unless it is so low that a full bar would flatter it."""
    most = 1.0 if ranking.scoring.criterion is Criterion.GAIN_RATIO else ranking.impurity
    return bar(entry.score / (max(ranking.entries[0].score, most / 8) or 1), width)


def ranking_lines(ranking: Ranking, about: str, settings: Settings) -> list[Line]:
    criterion = ranking.scoring.criterion
    impurity = f"{IMPURITY_NAMES[criterion]} {_digits(ranking.impurity)}"
    rows = [("Attribute", SCORE_NAMES[criterion], "", "Best split", "")]
    rows += [
        (
            entry.name,
            _digits(entry.score) if entry.ways else NONE,
            score_bar(entry, ranking, 16),
            best_split_text(entry),
            "; ".join(entry_notes(entry)),
        )
        for entry in ranking.entries
    ]
    stop = why_stop(ranking, 0, settings)
    return [
        [(f"{about} · {counted(ranking.summary.size, 'row')} · {impurity}", "")],
        [],
        *columns([[(cell, "") for cell in row] for row in rows], right=[1]),
        *([[], [(stop_text(stop, settings), "")]] if stop else []),
    ]


def _digits(value: float) -> str:
    return f"{value:.6f}" if 1e-6 <= value < 1e7 or not value else short_number(value, 6)
