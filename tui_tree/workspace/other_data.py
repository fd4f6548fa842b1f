"""Reading other data as a tree's own was read."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from tui_tree.engine.progress import Progress
from tui_tree.errors import UserError
from tui_tree.model import Model
from tui_tree.reading.options import ReadOptions
from tui_tree.reading.read import Piped, Reading, Source, read_like

_LAYOUT = ("sheet", "separator", "encoding", "header", "skip")


def read_for(
    model: Model, source: Source, needed: Iterable[str], options: ReadOptions, progress: Progress
) -> Reading:
    """What was said about the training file's layout holds too, if the new file fits it."""
    if isinstance(source, str) and source == "-":
        source = Piped(sys.stdin.buffer.read())
    unsaid = {
        name: getattr(model.options, name) for name in _LAYOUT if getattr(options, name) is None
    }
    if (as_before := replace(options, **unsaid)) != options:
        with suppress(UserError):
            return read_like(source, model.formats, needed, as_before, progress)
    return read_like(source, model.formats, needed, options, progress)
