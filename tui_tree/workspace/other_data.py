"""Reading other data as a tree's own was read."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from tui_tree.engine.progress import Progress
from tui_tree.errors import UserError
from tui_tree.model import Model
from tui_tree.reading.options import ReadOptions
from tui_tree.reading.read import read_like
from tui_tree.reading.reading import Reading
from tui_tree.reading.sources import Source, taken_in

_LAYOUT = ("sheet", "separator", "encoding", "header", "skip")


def read_for(
    model: Model, source: Source, needed: Iterable[str], options: ReadOptions, progress: Progress
) -> Reading:
    """With the derived columns and the filter, as far as the data has their columns."""
    return _read(model, source, model.shape.sources(needed), options, progress).shaped(model.shape)


def _read(
    model: Model, source: Source, needed: list[str], options: ReadOptions, progress: Progress
) -> Reading:
    """What was said about the training file's layout holds too, if the new file fits it."""
    source = taken_in(source, progress)
    classes = {model.tree.target: model.tree.classes}
    read = partial(read_like, source, model.own_formats, needed, progress=progress, classes=classes)
    unsaid = {
        name: getattr(model.options, name) for name in _LAYOUT if getattr(options, name) is None
    }
    as_before = replace(options, **unsaid)
    ways = list(dict.fromkeys([as_before, options]))
    as_then = replace(as_before, old_rules=model.options.old_rules)
    # The rules of format 1 serve for the tree's own data, and where today's don't find its columns.
    for way in ways if as_then.old_rules else ways[:-1]:
        with suppress(UserError):
            reading = read(way)
            is_own = as_then.old_rules and model.is_from(reading.fingerprint)
            return read(replace(way, old_rules=True)) if is_own else reading
    return read(as_then if as_then.old_rules else options)
