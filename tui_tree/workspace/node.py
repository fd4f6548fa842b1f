"""One node, as the panes and the commands see it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from tui_tree.describing.reasons import why_no_split
from tui_tree.engine.cases import Cases
from tui_tree.engine.conditions import AllOf, Condition
from tui_tree.engine.dataset import Dataset, Summary
from tui_tree.engine.impurity import gain, score
from tui_tree.engine.progress import Progress, unwatched
from tui_tree.engine.ranking import Ranking, branch_summaries, rank
from tui_tree.engine.routing import Step, conditions_of, known_in, matched, shares_of
from tui_tree.engine.settings import Criterion, Scoring
from tui_tree.engine.splits import Split, with_gaps_spread
from tui_tree.errors import UserError
from tui_tree.language.labels import label, rule
from tui_tree.language.parse import parse_condition, parse_split
from tui_tree.text import counted


@dataclass(frozen=True, eq=False)
class Trial:
    """A split tried at a node, and the count table that it is scored on."""

    split: Split
    parent: Summary
    branches: list[Summary]
    criterion: Criterion
    children: list[Summary]
    """The branches as the tree would have them, with their part of the gaps."""
    gaps: float = 0.0
    """The cases that go down every branch. `parent` and `branches` leave them out."""

    @classmethod
    def of(cls, dataset: Dataset, cases: Cases, split: Split, criterion: Criterion) -> Trial:
        parent = dataset.summarize(cases)
        dataset, cases = dataset.for_split(cases, split)
        children = branch_summaries(dataset, cases, split)
        known, gaps = known_in(split, dataset.table, cases)
        if not len(gaps):
            return cls(split, parent, children, criterion, children)
        branches = branch_summaries(dataset, known, split)
        return cls(split, dataset.summarize(known), branches, criterion, children, gaps.size)

    @property
    def gain(self) -> float:
        return gain(self.parent, self.branches, self.criterion, self.gaps)

    @cached_property
    def score(self) -> float:
        return score(self.parent, self.branches, self.criterion, self.gaps)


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
        return Trial.of(self.dataset, self.cases, split, self.ranking.scoring.criterion)

    def parsed(self, text: str) -> Split | str:
        """A split in the user's words, or the name of an attribute whose best split is wanted."""
        return parse_split(text, self.dataset.table, partial(self.dataset.has_gaps, self.cases))

    def typed(self, text: str) -> Trial:
        """A split in the user's words, which must divide this node's rows."""
        split = self.parsed(text)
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
        elif self.ranking.scoring.spreads_gaps:
            split = with_gaps_spread(split)
        trial = self.trial(split)
        for condition, branch in zip(split.branches, trial.branches, strict=True):
            if not branch.size:
                raise UserError(f"No row here has {label(condition)}, so that branch is empty.")
        return trial


def node_view(
    dataset: Dataset, steps: tuple[Step, ...], scoring: Scoring, progress: Progress = unwatched
) -> NodeView:
    cases = dataset.follow(steps)
    return NodeView(dataset, steps, cases, rank(dataset, cases, scoring, progress))


def view_where(
    dataset: Dataset, where: Iterable[str], scoring: Scoring, progress: Progress = unwatched
) -> NodeView:
    """The node that some typed conditions lead to."""
    conditions = [parse_condition(text, dataset.table) for text in where]
    steps = tuple(map(Step.where, conditions))
    if scoring.spreads_gaps:
        steps = _spreading_steps(dataset, conditions)
    view = node_view(dataset, steps, scoring, progress)
    if not len(view.cases):
        raise UserError(f"No row has {' and '.join(map(label, view.path))}.")
    return view


def view_in_sample(
    dataset: Dataset, where: Sequence[str], scoring: Scoring, progress: Progress = unwatched
) -> NodeView:
    """The same, on the rows that are at hand."""
    try:
        return view_where(dataset.sample, where, scoring, progress)
    except UserError:
        if not dataset.is_in_database:
            raise
    # This fails too, unless the node is empty only in the sample.
    whole = view_where(dataset, where, scoring, progress)
    raise UserError(
        f"The table has {counted(len(whole.cases), 'row')} where {rule(whole.path)}, but the "
        "sample has none to rank pairs on. Open the explorer with that --where, and press P."
    )


def _spreading_steps(dataset: Dataset, conditions: Iterable[Condition]) -> tuple[Step, ...]:
    """Each takes its share of the gaps, as the branch of a tree would."""
    steps: list[Step] = []
    for condition in conditions:
        for part in condition.parts if isinstance(condition, AllOf) else [condition]:
            split = with_gaps_spread(Step.where(part).split)
            rows, cases = dataset.for_split(dataset.follow(steps), split)
            sizes = [each.size for each in matched(split, rows.table, cases)]
            steps.append(Step(split, 0, shares_of(sizes)[0]))
    return tuple(steps)
