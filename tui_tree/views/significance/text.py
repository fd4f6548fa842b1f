"""How each gain stands up to shuffling, resampling and rows held out."""

from __future__ import annotations

from collections.abc import Sequence

from tui_tree.drawing.bars import bar
from tui_tree.drawing.lines import Line, columns, line_width, shortened
from tui_tree.text import NONE, counted, percent, short_number
from tui_tree.views.significance.arithmetic import Check, Significance, Verdict

VERDICTS = {
    Verdict.REAL: ("✓ real", "good"),
    Verdict.MAYBE: ("? perhaps", ""),
    Verdict.CHANCE: ("× may be chance", "dim"),
    Verdict.NO_GAIN: ("– no gain", "dim"),
}


def check_lines(significance: Significance, shown: Sequence[Check], width: int) -> list[Line]:
    """A heading, and a line for each attribute shown. A gain and its shuffle share one scale."""
    names = [check.entry.name for check in shown]
    full = max(max(check.entry.score, check.shuffled) for check in significance.checks) or 1.0

    def table(name_width: int, bar_width: int) -> list[Line]:
        headings = ("", "gain", "", "shuffled", "", "wins", "held out", "")
        rows = [[(text, "dim") for text in headings]]
        for check in shown:
            entry = check.entry
            rows.append(
                [
                    (shortened(entry.name, name_width, names), "dim" if entry.obstacle else ""),
                    (short_number(entry.score) if entry.ways else NONE, "bold"),
                    (bar(entry.score / full, bar_width), "accent"),
                    (short_number(check.shuffled) if entry.ways else NONE, ""),
                    (bar(check.shuffled / full, bar_width), "dim"),
                    (NONE if entry.set_aside else percent(check.wins), "" if check.wins else "dim"),
                    (NONE if check.held_out is None else short_number(check.held_out), ""),
                    (" " + VERDICTS[check.verdict][0], VERDICTS[check.verdict][1]),
                ]
            )
        if significance.held_out_size is None:
            rows = [row[:6] + row[7:] for row in rows]
        return columns(rows, right=range(1, len(rows[0]) - 1), gap=1 + (width >= 100))

    spare = width - line_width(table(0, 0)[0])
    name_width = max(spare - 10, min(spare, 12))
    spare = width - line_width(table(name_width, 0)[0])
    return table(name_width, min(spare // 2, 24) if spare >= 6 else 0)


def check_text(significance: Significance, check: Check) -> str:
    """One attribute's verdict, with its reason."""
    if check.verdict is Verdict.NO_GAIN:
        return "It gains nothing here, so there is nothing to test."
    reason = f"{check.matched or 'None'} of {significance.rounds} shuffles gained as much"
    if check.verdict is Verdict.REAL:
        return f"{reason}, so it is very unlikely to be chance."
    if check.verdict is Verdict.MAYBE:
        return f"{reason}, but one attribute in {len(significance.checks):,} is often that lucky."
    return f"{reason}, so these rows don't show that it matters."


def method_text(significance: Significance) -> str:
    held_out = "H holds out rows to test on."
    if significance.held_out_size is not None:
        held_out = (
            f"Held out: the same split on {counted(significance.held_out_size, 'unseen row')}."
        )
    bundled = (
        " So many rows are moved in bundles, which overstates chance."
        if significance.bundled
        else ""
    )
    return (
        "Shuffled: the mean gain with the target dealt at random. Wins: how often it tops the "
        f"ranking in {significance.rounds} resamples. {held_out}{bundled}"
    )
