"""The lecturer's live table: who is connected, their trees and their quiz scores."""

from __future__ import annotations

import math
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path

from rich.console import Console
from rich.live import Live
from rich.text import Text

from tui_tree.classroom.folders import WORK
from tui_tree.classroom.results import best_score
from tui_tree.classroom.server.seat import last_facts
from tui_tree.classroom.server.sessions import Room
from tui_tree.drawing.lines import clipped, columns, plain, width_of
from tui_tree.ui.terminal.ascii import knows_utf8, to_ascii

HEADINGS = ("seat", "", "data", "leaves", "accuracy", "quiz")
STATES = {"●": "connected", "!": "has work that can't be saved", "○": "left"}
REFRESH_EVERY = 0.5
GAP = 2


def show_board(room: Room, folder: Path, is_over: threading.Event) -> None:
    """For a thread of its own, so that a stalled terminal here holds up no student."""
    console = Console(markup=False, highlight=False)
    readable = str if knows_utf8() else to_ascii
    for user in room.passwords:
        if facts := last_facts(folder / WORK / user):
            room.trees.setdefault(user, facts)
    shown: dict[str, list[str]] = {}
    last = ""
    with Live(console=console, auto_refresh=False, redirect_stdout=False) as live:
        while not is_over.is_set():
            rows = _rows(room, folder)
            if not console.is_interactive:
                changed = [row for user, row in rows.items() if shown.get(user) != row]
                for row in changed:
                    print(readable(_log_line(row)), flush=True)
            elif (text := table_text(rows, len(room.passwords), console.width)) != last:
                live.update(Text(readable(last := text), no_wrap=True), refresh=True)
            shown = rows
            is_over.wait(REFRESH_EVERY)


def _rows(room: Room, folder: Path) -> dict[str, list[str]]:
    rows = {}
    for user in room.passwords:
        score, session = best_score(folder / WORK / user), room.sessions.get(user)
        if session or score or user in room.trees:
            data, leaves, fit = room.trees.get(user, ("", "", ""))
            quiz = "{}/{}".format(*score) if score else ""
            mark = ("!" if session.has_unsaved_work else "●") if session else "○"
            rows[user] = [user, mark, clipped(data, 8), leaves, fit, quiz]
    return rows


def _log_line(row: Sequence[str]) -> str:
    facts = [f"{name} {text}" for name, text in zip(HEADINGS[2:], row[2:], strict=True) if text]
    return ", ".join([f"{row[0]} {STATES[row[1]]}", *facts])


def table_text(rows: Mapping[str, Sequence[str]], seats: int, width: int) -> str:
    """As many tables side by side as fit, so that a whole class is in sight."""
    here = sum(row[1] != "○" for row in rows.values())
    title = f"{here} of {seats} seats connected (●)"
    if any(row[1] == "!" for row in rows.values()):
        title += f". A seat marked ! {STATES['!']}."
    if not rows:
        return title
    cells = [[(text, "") for text in row] for row in (HEADINGS, *rows.values())]
    heading, *lines = plain(columns(cells, right=(3, 4, 5), gap=1)).splitlines()
    each = width_of(heading) + GAP
    abreast = max(1, min((width + GAP) // each, math.ceil(len(lines) / 10)))
    height = math.ceil(len(lines) / abreast)
    across = [[heading] * len(lines[::height]), *(lines[y::height] for y in range(height))]
    joined = ("".join(part + " " * (each - width_of(part)) for part in parts) for parts in across)
    return "\n".join([title, *(line.rstrip() for line in joined)])
