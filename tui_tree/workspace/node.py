"""One node, as the panes and the commands see it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from tui_tree.describing.reasons import why_no_split
from tui_tree.engine.cases import Cases
from tui_tree.engine.conditions import Condition
from tui_tree.engine.dataset import Dataset, Summary
from tui_tree.engine.impurity import score
from tui_tree.engine.progress import Progress, unwatched
from tui_tree.engine.ranking import Ranking, branch_summaries, rank
from tui_tree.engine.routing import Step, conditions_of, follow
from tui_tree.engine.settings import Scoring
from tui_tree.engine.splits import Split
from tui_tree.errors import UserError
from tui_tree.language.labels import label
from tui_tree.language.parse import parse_condition, parse_split


@dataclass(frozen=True, eq=False)
class Trial:
    """A split tried at a node."""

    split: Split
    parent: Summary
    branches: list[Summary]
    score: float


@dataclass(frozen=True, eq=False)
class NodeView:
    """It depends on the steps to the node and not on the tree, so it outlives edits and undo."""

    dataset: Dataset
    steps: tuple[Step, ...]
    cases: Cases
    ranking: Ranking

    @property
    def path(self) -> tuple[Condition, ...]:
        return conditions_of(self.steps)

    def trial(self, split: Split) -> Trial:
        parent, branches = self.ranking.summary, branch_summaries(self.dataset, self.cases, split)
        return Trial(
            split, parent, branches, score(parent, branches, self.ranking.scoring.criterion)
        )

    def typed(self, text: str) -> Trial:
        """A split in the user's words, which must divide this node's rows."""
        split = parse_split(text, self.dataset.table, self.cases.rows)
        attributes = {column.name for column in self.dataset.attributes}
        for name in [split] if isinstance(split, str) else split.columns:
            if name not in attributes:
                role = (
                    "the target"
                    if name == self.dataset.target.name
                    else "ignored, the weight or the count"
                )
                raise UserError(f"'{name}' is {role}, so it can't be split on.")
        if not len(self.cases):
            raise UserError("No training row reaches this node.")
        if isinstance(split, str):
            entry = self.ranking[split]
            if not entry.split:
                raise UserError(f"'{split}' can't split this node: {why_no_split(entry)}.")
            split = entry.split
        trial = self.trial(split)
        for condition, branch in zip(split.branches, trial.branches, strict=True):
            if not branch.size:
                raise UserError(f"No row here has {label(condition)}, so that branch is empty.")
        return trial


def node_view(
    dataset: Dataset, steps: tuple[Step, ...], scoring: Scoring, progress: Progress = unwatched
) -> NodeView:
    cases = follow(steps, dataset.table, dataset.cases)
    return NodeView(dataset, steps, cases, rank(dataset, cases, scoring, progress))


def view_where(
    dataset: Dataset, where: Iterable[str], scoring: Scoring, progress: Progress = unwatched
) -> NodeView:
    """The node that some typed conditions lead to."""
    steps = tuple(Step.where(parse_condition(text, dataset.table)) for text in where)
    view = node_view(dataset, steps, scoring, progress)
    if not len(view.cases):
        raise UserError(f"No row has {' and '.join(map(label, view.path))}.")
    return view
