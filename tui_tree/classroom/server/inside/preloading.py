"""Doing once, before the fork, what every seat would otherwise do and keep for itself."""

from __future__ import annotations

import asyncio
import pkgutil
from importlib import import_module
from pathlib import Path

from textual import events

from tui_tree.classroom.server.confinement import SeatAccess
from tui_tree.ui.app import ExplorerApp
from tui_tree.ui.commands.opening import Start

PRELOADED = ("ui", "views", "export", "reading", "classroom")
NOT_FOR_SEATS = ("classroom.server.", "classroom.console.", "reading.databases.")
"""The databases' drivers are an extra, which the server may not have."""
REHEARSED = ("s", "down", "down", "up", "up")


def preload(empty: Path) -> None:
    for name in PRELOADED:
        package = import_module(f"tui_tree.{name}")
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if not module.name.removeprefix("tui_tree.").startswith(NOT_FOR_SEATS):
                import_module(module.name)
    asyncio.run(_rehearse(empty))


async def _rehearse(empty: Path) -> None:
    """Libraries load and cache more on first use, so one explorer is used here, unseen."""
    app = ExplorerApp(Start("penguins"), SeatAccess(empty, empty), work_folder=empty)
    async with app.run_test(size=(80, 24)):
        for key in REHEARSED:
            app.post_message(events.Key(key, None))
            await asyncio.sleep(0.02)  # Long enough for a frame.
            await app.keyboard.answered()
    app.autosaver.autosave.close()
