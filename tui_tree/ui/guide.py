"""What the explorer needs of a guided tour, and how it knows who hasn't had one."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Protocol

from tui_tree.drawing.lines import Line


class Guide(Protocol):
    def banner(self) -> Line:
        """A lasting message that follows the screen."""
        ...

    def hint(self) -> Line: ...

    def leave(self) -> None:
        """Esc, with nothing else to back out of."""


def is_new(work_folder: Path) -> bool:
    """Whether nothing has been kept for this user yet."""
    try:
        return not any(work_folder.iterdir())
    except OSError:
        return True


def note_tour_taken(work_folder: Path) -> None:
    """A tour's tree isn't kept, so it leaves this trace instead."""
    with suppress(OSError):
        work_folder.mkdir(0o700, parents=True, exist_ok=True)
        (work_folder / ".toured").touch()
