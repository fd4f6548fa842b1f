"""Finding the user's mistakes at the command line, before there is a tab to find them."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tui_tree.engine.settings import Criterion
from tui_tree.errors import UserError
from tui_tree.model import Model
from tui_tree.reading.bundled import BUNDLED
from tui_tree.reading.databases.address import Login, NeedsPassword, NeedsTable
from tui_tree.reading.databases.fetched import Fetched
from tui_tree.reading.read import read
from tui_tree.reading.reading import Reading
from tui_tree.reading.roles import guess_target
from tui_tree.reading.sources import Piped, Source
from tui_tree.storage.saved import load_model, looks_like_tree
from tui_tree.ui.commands.opening import Start
from tui_tree.workspace.choices import settings_from
from tui_tree.workspace.reopening import reopened
from tui_tree.workspace.state import begin
from tui_tree.workspace.testing import with_choices, with_test_file

MOST_TARGETS_TRIED = 50


def checked(start: Start) -> Start:
    """A start that any number of tabs can open, or else the reason why none could."""
    if start.model and isinstance(start.source, Login) and not start.source.database.names_rows:
        return start  # The tab asks before it reads the tree's own table or query there.
    start = replace(start, source=_lasting(start.source), test_file=_lasting(start.test_file))
    if isinstance(start.source, Login) or isinstance(start.test_file, Login):
        return start
    if start.model:
        _check_tree(start.model, start.source, start)
    elif isinstance(start.source, str) and looks_like_tree(start.source):
        _check_tree(load_model(start.source), None, start)
    elif start.source is not None:
        _check_table(read(start.source, start.options), start)
    else:
        settings_from(start.choices, start.choices.get("criterion") == Criterion.VARIANCE)
    return start


def _lasting(source: Source | None) -> Source | None:
    """A pipe can be read only once, and only by this process.

    A database is read here too, unless the tab must ask for its table or its password, or the
    database is to count.
    """
    if isinstance(source, Login) and not source.database.counts:
        with suppress(NeedsPassword, NeedsTable):
            return Fetched.by(source)
    if not isinstance(source, str):
        return source
    if source in ("-", "/dev/stdin"):
        return Piped.from_input()
    if os.path.exists(source) and Path(source).is_fifo():
        return Piped(Path(source).read_bytes())
    return source


def _check_tree(model: Model, source: Source | None, start: Start) -> None:
    """One that needs a database is left to the tab, which asks first."""
    if not (model.test_database or (source is None and model.source.database)):
        with_choices(reopened(model, source), start.choices)


def _check_table(reading: Reading, start: Start) -> None:
    targets = [start.roles.target]
    if not start.roles.target and reading.location not in BUNDLED:
        # The explorer will ask for the target, so it is enough that some answer works.
        targets = [guess_target(reading, start.roles), *reversed(reading.table.by_name)]
    problems = []
    for target in list(dict.fromkeys(targets))[:MOST_TARGETS_TRIED]:
        try:
            workspace = begin(reading, replace(start.roles, target=target), start.choices)
            if start.test_file is not None:
                with_test_file(workspace, start.test_file)
            return
        except UserError as problem:
            problems.append(problem)
    raise problems[0]
