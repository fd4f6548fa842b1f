"""Keeping what is written apart from what it was made from."""

import os
from collections.abc import Iterable
from pathlib import Path

from tui_tree.errors import UserError
from tui_tree.model import Model
from tui_tree.reading.bundled import bundled_set
from tui_tree.reading.databases.address import format_of


def files_of(model: Model) -> list[str]:
    """The data that a tree was learned from and tested on."""
    return [name for name in (model.source.location, model.test_file) if name]


def refuse_to_replace(output: str | Path, inputs: Iterable[str]) -> None:
    """Links and other spellings of a path are seen through."""
    target = os.path.expanduser(output)
    if format_of(target):
        raise UserError(f"{output} is a database, and those are only read. Choose another name.")
    for name in inputs:
        path = bundled.path if (bundled := bundled_set(name)) else os.path.expanduser(name)
        path = "/dev/stdin" if name == "-" else path
        try:
            is_same = os.path.isfile(target) and os.path.samefile(target, path)
        except (OSError, ValueError):
            continue
        if is_same:
            raise UserError(
                f"{output} is one of the files in use, and writing to it would destroy it. "
                "Choose another name."
            )
