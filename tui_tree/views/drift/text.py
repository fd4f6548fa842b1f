"""How each node moved, as lines and as JSON."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from tui_tree.describing.outline import WIDEST_ALIGNED, guide, node_label
from tui_tree.drawing.lines import Line, Span, clipped, columns, fit, line_width, width_of
from tui_tree.engine.evaluate import fit as fit_on
from tui_tree.text import NONE, count, counted, percent, plain_count, short_number
from tui_tree.views.drift.arithmetic import STANDARD_ERRORS, Move, Overlay

MARK_MEANING = f"Shares change in points. ! is more than chance: {STANDARD_ERRORS} standard errors."


def drift_records(overlay: Overlay) -> list[dict[str, Any]]:
    tree, records = overlay.tree, []
    for number, node in enumerate(tree.nodes):
        size = overlay.size_move(number)
        record: dict[str, Any] = {
            "node": number,
            "parent": tree.parents[number] if number else None,
            "label": node_label(tree, number),
            "rows": _pair(plain_count(node.summary.size), plain_count(overlay.sizes.item(number))),
            "size_share": _pair(size.before, size.now),
        }
        if tree.classes:
            moves = (overlay.target_move(number, index) for index in range(len(tree.classes)))
            record["class_shares"] = {
                name: _pair(move.before, move.now)
                for name, move in zip(tree.classes, moves, strict=True)
            }
        else:
            mean = overlay.target_move(number, None)
            record["mean"] = _pair(mean.before, mean.now)
        records.append(record)
    return records


def _pair(before: float | None, now: float | None) -> dict[str, float | None]:
    return {"before": before, "now": now}


def drift_lines(
    overlay: Overlay, numbers: Sequence[int], focus: int | None, width: int | None = None
) -> list[Line]:
    """A heading, and a line for each of some nodes. With no width, no label is cut."""
    tree = overlay.tree
    is_narrow = width is not None and width < 100
    rows = [[("rows now", "dim"), *_headings("size", is_narrow)]]
    rows += [
        [(count(overlay.sizes.item(n)), ""), *_cells(overlay.size_move(n), True, is_narrow)]
        for n in numbers
    ]
    if overlay.counted:
        each_its_own = bool(tree.classes) and focus is None
        name = "mean" if not tree.classes else "share" if focus is None else tree.classes[focus]
        rows[0] += ([("class", "dim")] if each_its_own else []) + _headings(
            clipped(name, 12), is_narrow
        )
        for row, number in zip(rows[1:], numbers, strict=True):
            if each_its_own:
                index = overlay.class_at(number, None)
                row.append((clipped(tree.classes[index], 10), f"class:{index}"))
            row += _cells(overlay.target_move(number, focus), bool(tree.classes), is_narrow)
    figures = columns(rows, right=range(len(rows[0])), gap=1 if width and width < 70 else 2)
    room = WIDEST_ALIGNED if width is None else max(width - line_width(figures[0]) - 1, 8)
    guides = [
        "",
        *(guide(tree, n) if width is None else guide(tree, n, room // 7) for n in numbers),
    ]
    labels = ["", *(node_label(tree, number) for number in numbers)]
    wanted = [len(joint) + width_of(text) for joint, text in zip(guides, labels, strict=True)]
    room = min(room, max(wanted) if width is None else WIDEST_ALIGNED)
    return [
        [
            (joint, "frame"),
            (fit(text, (max(room, own) if width is None else room) - len(joint)) + " ", ""),
            *line,
        ]
        for joint, text, own, line in zip(guides, labels, wanted, figures, strict=True)
    ]


def _headings(name: str, is_narrow: bool) -> list[Span]:
    texts = [f"{name} now", "change "] if is_narrow else [f" {name} was", "   now", "change "]
    return [(text, "dim") for text in texts]


def _cells(move: Move, is_share: bool, is_narrow: bool) -> list[Span]:
    before, now = (
        NONE if value is None else percent(value, 1) if is_share else short_number(value)
        for value in (move.before, move.now)
    )
    change = ""
    if move.before is not None and move.now is not None:
        step = move.now - move.before
        change = f"{abs(step) * 100:.1f}" if is_share else short_number(abs(step))
        change = "0" if before == now or change == "0.0" else ("+" if step > 0 else "-") + change
    moved = (change + "!", "bad") if move.is_marked else (change + " ", "")
    return [(now, ""), moved] if is_narrow else [(before, "dim"), (now, ""), moved]


def drift_summary(overlay: Overlay, marked: int) -> str:
    """How many nodes moved, and how the whole tree does on the other data."""
    return f"{counted(marked, 'node') if marked else 'No node'} moved. {_score_text(overlay)}"


def _score_text(overlay: Overlay) -> str:
    tree = overlay.tree
    now = fit_on(tree, overlay.counted).figure() if overlay.counted else None
    if now is None:
        return f"With no '{tree.target}' in the file, only sizes are compared."
    before = fit_on(tree, tree).figure() or 0
    if tree.classes:
        return f"Accuracy is {percent(now, 1)} here; training accuracy was {percent(before, 1)}."
    return f"RMSE is {short_number(now)} here; training RMSE was {short_number(before)}."
