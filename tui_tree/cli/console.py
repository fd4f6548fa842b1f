"""What commands share: results to standard output; notes and progress to standard error."""

from __future__ import annotations

import json
import shutil
import sys
import time
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from tui_tree.cli.databases import data_from
from tui_tree.cli.learning_options import choices_from, roles_from
from tui_tree.cli.reading_options import reading_options
from tui_tree.engine.progress import Progress, unwatched
from tui_tree.reading.options import Note
from tui_tree.reading.read import read
from tui_tree.text import visible
from tui_tree.workspace.state import Workspace, begin


def write(text: str) -> None:
    """Results are UTF-8 in any locale. A terminal is never sent the data's control characters."""
    if sys.stdout.isatty():
        text = "\n".join(map(visible, text.split("\n")))
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode(errors="backslashreplace"))


def text_width() -> int:
    """The room for tables. A pipe or a file gets the same text in any terminal."""
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else 200


def write_json(value: Any) -> None:
    write(json.dumps(value, indent=2, allow_nan=False) + "\n")


def tell(notes: Iterable[Note | str]) -> None:
    for note in notes:
        with suppress(OSError):  # The results are still wanted if no one reads the notes.
            print("note:", visible(note if isinstance(note, str) else note.text), file=sys.stderr)


@contextmanager
def watching(label: str) -> Iterator[Progress]:
    """Progress on a terminal, once the work has taken long enough to notice."""
    due = first_due = time.monotonic() + 0.2

    def report(done: float) -> None:
        nonlocal due
        if time.monotonic() > due:
            due = time.monotonic() + 0.1
            print(f"\r{label} {done:4.0%}", end="", file=sys.stderr, flush=True)

    try:
        yield report if sys.stderr.isatty() else unwatched
    finally:
        if due != first_due:
            print("\r" + " " * (len(label) + 5), end="\r", file=sys.stderr)


def workspace_from(options: Namespace) -> Workspace:
    with watching("Reading") as progress:
        reading = read(data_from(options, progress), reading_options(options), progress)
    workspace = begin(reading, roles_from(options), choices_from(options))
    tell(workspace.notes)
    return workspace
