"""The state behind the panes: the workspace and its history, the selection, and cached results."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar, cast

from tui_tree.engine.conditions import Condition
from tui_tree.engine.dataset import Dataset
from tui_tree.engine.learn import growths
from tui_tree.engine.progress import Progress
from tui_tree.engine.ranking import Entry
from tui_tree.engine.routing import Step, conditions_of
from tui_tree.engine.splits import Split
from tui_tree.engine.tree import Address, Node, Tree
from tui_tree.errors import UserError
from tui_tree.ui.folding import Folding
from tui_tree.ui.jobs import SLOW, Jobs
from tui_tree.workspace.node import NodeView, Trial, node_view
from tui_tree.workspace.state import Workspace

T = TypeVar("T")
MOST_UNDONE = 500
MOST_RESULTS = 600
MOST_PREVIEWED_BRANCHES = 2000
COLUMN_COST = 1500
NODE_COST = 1500
STEP_COST = 300
"""What a column, a node or a step down costs to handle, however few its rows, in table cells."""


@dataclass(frozen=True)
class UndoState:
    """A workspace with a node selected. After an edit, `said` tells what happened."""

    workspace: Workspace
    address: Address = ()
    said: str = ""

    @cached_property
    def number(self) -> int:
        return self.workspace.tree.number(self.address)

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        return self.workspace.tree.steps(self.number)


class Explorer:
    def __init__(
        self,
        jobs: Jobs,
        say: Callable[[str], None],
        workspace: Workspace,
        changed: Callable[[], None],
        check: Callable[[Workspace], None] = lambda _: None,
    ) -> None:
        """`check` sees what an edit would make, on the edit's thread, and may refuse it."""
        self.jobs, self.say = jobs, say
        self.now = UndoState(workspace)
        self.chosen: str | None = None
        """The attribute that was highlighted at this node; None means the top one."""
        self.pinned: Split | None = None
        """A split kept for comparing with others."""
        self.folding = Folding()
        self.shows_counts = self.shows_empty = False
        self.undone: list[UndoState] = []
        self.past: list[UndoState] = []
        self._changed, self._check = changed, check
        self._results: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._rows_held = 0
        self._stopped: dict[str, Hashable] = {}
        self._asked: set[str] = set()
        self._latest: dict[str, tuple[Hashable, Any]] = {}

    @property
    def workspace(self) -> Workspace:
        return self.now.workspace

    @property
    def tree(self) -> Tree:
        return self.workspace.tree

    @property
    def number(self) -> int:
        return self.now.number

    @property
    def node(self) -> Node:
        return self.tree.nodes[self.number]

    @property
    def path(self) -> tuple[Condition, ...]:
        return conditions_of(self.steps)

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.now.steps

    @property
    def query_cost(self) -> int:
        """For any work that counts. A database may be slow to answer, however small the table."""
        return SLOW if self.workspace.whole.is_in_database else 0

    @property
    def table_cost(self) -> float:
        return self.routing_cost(self.workspace.table.length) + self.query_cost

    def routing_cost(self, rows: int) -> float:
        """The cost of sending this many rows down the tree."""
        nodes = len(self.tree.nodes)
        return rows * (4 + nodes.bit_length()) + NODE_COST * nodes

    @property
    def steps_cost(self) -> float:
        """The cost of finding the selected node's rows."""
        return (self.workspace.table.length + STEP_COST) * len(self.steps)

    @property
    def ranking_cost(self) -> float:
        train = self.workspace.train
        rows = train.table.length * self.node.summary.size / (train.size or 1)
        return (rows + COLUMN_COST) * len(train.attributes) + self.steps_cost + self.query_cost

    @property
    def unpruned_cost(self) -> float:
        """The cost of growing one tree, of a dozen levels."""
        train = self.workspace.train
        return 12 * (train.table.length + COLUMN_COST) * len(train.attributes)

    @property
    def growing_cost(self) -> float:
        """The same, with the trees that choose its settings and its size."""
        return self.unpruned_cost * growths(self.workspace.settings)

    @property
    def view(self) -> NodeView | None:
        """The selected node's rows and ranking; None while they are being worked out."""
        return self._ranked("ranking", self.workspace.train, self.ranking_cost, "Ranking")

    def _ranked(self, slot: str, train: Dataset, cost: float, label: str) -> NodeView | None:
        question = train, self.steps, self.workspace.settings.scoring
        return self.fetch(slot, question, lambda watch: node_view(*question, watch), cost, label)

    @property
    def sample_slot(self) -> str:
        return "sample" if self.workspace.whole.is_in_database else "ranking"

    @property
    def sample_view(self) -> NodeView | None:
        """The same, on the rows that are at hand."""
        if not self.workspace.whole.is_in_database:
            return self.view
        sample, cost = self.workspace.train.sample, self.ranking_cost - self.query_cost
        return self._ranked(self.sample_slot, sample, cost, "Ranking the sample")

    @property
    def highlighted(self) -> Entry | None:
        entries = view.ranking.entries if (view := self.view) else ()
        return next((e for e in entries if e.name == self.chosen), entries[0] if entries else None)

    @property
    def highlight(self) -> int:
        """The highlighted attribute's place in the ranking."""
        view, entry = self.view, self.highlighted
        entries = view.ranking.entries if view else ()
        return next((at for at, each in enumerate(entries) if each is entry), 0)

    @property
    def trial(self) -> Trial | None:
        """The highlighted attribute's split, if it has one that is ready and not vast."""
        entry = self.highlighted
        if not entry or entry.ways > MOST_PREVIEWED_BRANCHES or not entry.split:
            return None
        return self.tried(entry.split)

    def tried(self, split: Split, slot: str = "trial", on_sample: bool = False) -> Trial | None:
        if not (view := self.sample_view if on_sample else self.view):
            return None
        cost = 4 * len(view.cases) + NODE_COST * len(split.branches)
        cost += 0 if on_sample else self.query_cost
        return self.fetch(slot, (view, split), lambda _: view.trial(split), cost, keeps_rows=False)

    def fetch(
        self,
        slot: str,
        key: Hashable,
        work: Callable[[Progress], T],
        cost: float = SLOW,
        label: str = "Working",
        keeps_rows: bool = True,
    ) -> T | None:
        """The result of `work`, which `key` must stand for entirely, or None until it is ready.

        Call it at every update. `cost` is in table cells: cheap work is done at once, and the rest
        by a job with a progress bar. Asking a slot for another key cancels its job, so a result
        can never appear under the wrong heading.
        """
        jobs, stored = self.jobs, (slot, key)
        self._asked.add(slot)
        if slot in jobs.running and jobs.running[slot].key != key:
            jobs.cancel(slot)
        # Panes ask again and again, and a deep node's key is far quicker to compare than to hash.
        if (latest := self._latest.get(slot)) and latest[0] == key:
            self._stopped.pop(slot, None)
            return cast(T, latest[1])
        is_new = slot not in self._stopped or self._stopped[slot] != key
        if stored not in self._results and slot not in jobs.running and is_new:
            is_counted = slot == "ranking" and self.workspace.whole.is_in_database
            size = int(self.node.summary.size) if keeps_rows and not is_counted else 0
            # Work that fails or is cancelled must not start again at the next update.
            self._stopped[slot] = key
            jobs.start(
                slot, label, work, lambda result: self._keep(stored, result, size), cost, key
            )
        if stored not in self._results:
            return None
        self._stopped.pop(slot, None)
        self._results.move_to_end(stored)
        result: T = self._results[stored][0]
        self._latest[slot] = key, result
        return result

    def waiting_text(self, slot: str) -> str:
        """What to show in place of a result that `fetch` doesn't have."""
        if slot in self.jobs.running:
            return "Working…"
        return "Stopped. Esc tries again." if slot == "ranking" else "Stopped."

    def drop_unasked(self) -> None:
        """After an update, cancel the work for whatever has gone from the screen."""
        for slot in self._stopped.keys() - self._asked - {"ranking"}:
            self.jobs.cancel(slot)
            del self._stopped[slot]
        for slot in self._latest.keys() - self._asked:
            del self._latest[slot]
        self._asked.clear()

    def retry(self) -> None:
        """Let work that was stopped start again."""
        self._stopped.clear()

    def _keep(self, stored: Hashable, result: Any, rows: int) -> None:
        """The cache holds about two dozen times the table's row numbers at most."""
        length = self.workspace.table.length
        self._results[stored] = result, min(rows, length)
        room = max(24 * length, 2_000_000)
        self._rows_held += min(rows, length)
        while len(self._results) > MOST_RESULTS or self._rows_held > room:
            self._rows_held -= self._results.popitem(last=False)[1][1]

    def select(self, number: int) -> None:
        if number != self.number:
            self.now = UndoState(self.workspace, self.tree.address(number), self.now.said)
            self.chosen = None

    def move_highlight(self, step: int) -> None:
        if (view := self.view) and (entries := view.ranking.entries):
            self.chosen = entries[max(0, min(self.highlight + step, len(entries) - 1))].name

    def edit(
        self, label: str, work: Callable[[Progress], UndoState | str], cost: float | None = None
    ) -> None:
        """Make one undoable change. `work` may instead return a text that says why it made none."""
        self._require_idle()
        before = self.now

        def prepared(progress: Progress) -> UndoState | str:
            after = work(progress)
            if isinstance(after, UndoState):
                self._check(after.workspace)
                after.workspace.work_out()
                _ = after.steps
            return after

        def commit(after: UndoState | str) -> None:
            if isinstance(after, str):
                self.say(after)
                return
            self.past = [*self.past[1 - MOST_UNDONE :], before]
            self.undone.clear()
            old, new = before.workspace, after.workspace
            if old.settings.cutoff != new.settings.cutoff and old.tree.root is not new.tree.root:
                after = replace(after, said=f"The cutoff went with the old tree. {after.said}")
            self._go(after, after.said)

        self.jobs.start(
            "edit", label, prepared, commit, (cost or self.table_cost) + self.query_cost
        )

    def change(self, said: str, work: Callable[[Workspace], Workspace], cost: float = 0) -> None:
        """An edit that leaves the cursor where it is."""
        now = self.now
        self.edit("Working", lambda _: UndoState(work(now.workspace), now.address, said), cost)

    def undo(self) -> None:
        self._require_idle()
        if not self.past:
            raise UserError("There is nothing to undo.")
        self.undone.append(self.now)
        self._go(self.past.pop(), f"Undone: {self.now.said}")

    def redo(self) -> None:
        self._require_idle()
        if not self.undone:
            raise UserError("There is nothing to redo.")
        self.past.append(self.now)
        after = self.undone.pop()
        self._go(after, f"Redone: {after.said}")

    def _go(self, moment: UndoState, message: str) -> None:
        before = self.now
        self.now = replace(moment, address=moment.workspace.tree.address(moment.number))
        if self.now.address != before.address or self.workspace.train is not before.workspace.train:
            self.chosen = None
        if self.workspace.prepared is not before.workspace.prepared:
            self.pinned = None
        self.say(message)
        self._changed()

    def _require_idle(self) -> None:
        if job := self.jobs.running.get("edit"):
            raise UserError(f"{job.label} is under way. Wait for it, or press Esc to cancel it.")
