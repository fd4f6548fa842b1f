"""Where scores are hidden, the split that a student made before they saw them.

A node is known by its rows, so reaching it by another way gives no second go.
"""

from __future__ import annotations

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np

from tui_tree.classroom.assignment.work import keep, kept_json
from tui_tree.engine.cases import Cases
from tui_tree.engine.splits import Split
from tui_tree.errors import UserError
from tui_tree.storage.branches import condition_record, read_condition
from tui_tree.storage.records import Damaged, checked, require, with_keys
from tui_tree.workspace.state import Workspace


def node_key(cases: Cases) -> str:
    return hashlib.sha256(np.sort(cases.rows).astype("<i8").tobytes()).hexdigest()[:24]


class FirstChoices:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._made: dict[str, Any] = kept_json(path) or {}
        if not isinstance(self._made, dict):
            raise UserError(f"{path.name} is damaged: it should be an object.")

    def __contains__(self, key: str) -> bool:
        return key in self._made

    def note(self, workspace: Workspace) -> None:
        """Each new choice is on the disk before its scores can be shown."""
        tree, train, made = workspace.tree, workspace.train, dict(self._made)
        for number, cases in tree.flow(train.table, train.cases):
            if (split := tree.nodes[number].split) and (key := node_key(cases)) not in made:
                branches = list(map(condition_record, split.branches))
                made[key] = {"if": branches, "spreads": split.spreads_gaps}
        if len(made) > len(self._made):
            keep(self.path, json.dumps(made) + "\n")
            self._made = made

    def at(self, cases: Cases, workspace: Workspace) -> Split | None:
        if (record := self._made.get(node_key(cases))) is None:
            return None
        formats, where = {each.name: each for each in workspace.reading.formats}, "a choice"
        try:
            with_keys(record, ["if", "spreads"], [], where)
            require(isinstance(record["if"], list) and record["if"], f"{where} has no branches")
            branches = tuple(read_condition(each, formats, where) for each in record["if"])
            return Split(branches, checked(bool, record["spreads"], where))
        except Damaged as error:
            raise UserError(f"{self.path.name} is damaged: {error}.") from None
