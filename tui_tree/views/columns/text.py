"""What a column holds, in a few cells."""

import math

from tui_tree.drawing.lines import clipped
from tui_tree.engine.table import Kind
from tui_tree.text import and_more, exact_date, exact_number, percent, short_number
from tui_tree.views.columns.arithmetic import Profile

HEIGHTS = " ▁▂▃▄▅▆▇"
KIND_NAMES = {Kind.CATEGORICAL: "categories", Kind.NUMERIC: "numbers", Kind.DATE: "dates"}


def histogram(profile: Profile) -> str:
    """Any bin that holds a case shows. The tallest stops short of the line above."""
    tallest = profile.bins.max(initial=0)
    return "".join(HEIGHTS[math.ceil(size / tallest * 7)] for size in profile.bins.tolist())


def contents_text(profile: Profile, kind: Kind) -> str:
    if not profile.distinct:
        return "no values"
    if kind is Kind.CATEGORICAL:
        shares = [
            f"{clipped(name, 24)} {_share(size / profile.size)}"
            for name, size in zip(profile.commonest, profile.bins.tolist(), strict=True)
        ]
        return ", ".join(shares) + and_more(profile.distinct - len(shares))
    low, middle, high = map(exact_date if kind is Kind.DATE else _number, profile.landmarks)
    return f"always {low}" if profile.distinct == 1 else f"{low} to {high}, median {middle}"


def _share(share: float) -> str:
    return percent(share) if share >= 0.01 else "<1%"


def _number(value: float) -> str:
    return exact if len(exact := exact_number(value)) <= 10 else short_number(value)
