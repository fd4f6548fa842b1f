"""Seeded questions on any data, each with the counts that it takes to work the answer out."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from random import Random
from typing import TypeVar

import numpy as np

from tui_tree.describing.reasons import IMPURITY_NAMES, score_name
from tui_tree.engine.algorithms.auto import as_textbook
from tui_tree.engine.dataset import Dataset, Summary
from tui_tree.engine.decisions import best_classes
from tui_tree.engine.grow import grow_below
from tui_tree.engine.impurity import ROUNDING, TIE, gain, score
from tui_tree.engine.progress import Progress, unwatched
from tui_tree.engine.ranking import Entry
from tui_tree.engine.routing import Step
from tui_tree.engine.settings import Chance, Criterion, Gaps, Settings, SplitStyle
from tui_tree.engine.splits import Split, by_cuts, by_presence, threshold_between
from tui_tree.engine.table import Column, Floats
from tui_tree.engine.tree import Tree, split_node, stump
from tui_tree.language.labels import quoted, rule
from tui_tree.text import cell_text
from tui_tree.workspace.node import NodeView, Trial, node_view

T = TypeVar("T")
USUAL_QUESTIONS = 8
MOST_QUESTIONS = 50
MOST_CHOICES = 4
MOST_BRANCHES = 5
"""In a split whose gain is worked out by hand."""
MOST_LINES = 12
"""Of counts in one question, so that it fits on a small screen."""
NODES = 6
TELLING_GAIN = 0.03
"""As a share of the node's impurity. A smaller gain is lost in rounding."""


class Topic(Enum):
    """In the order that they are asked, so that no working gives a later answer away."""

    IMPURITY = auto()
    GAIN = auto()
    CUT = auto()
    WINNER = auto()
    PREDICTION = auto()


@dataclass(frozen=True, eq=False)
class Question:
    topic: Topic
    text: str
    view: NodeView
    tree: Tree
    """The tree to follow, for a prediction; else it has no splits."""
    trials: tuple[Trial, ...] = ()
    """The split to score, or those to choose among."""
    row: int = 0

    @property
    def criterion(self) -> Criterion:
        """Gain ratio ranks splits; impurity and cuts still go by entropy."""
        criterion = self.view.ranking.scoring.criterion
        is_by_entropy = criterion is Criterion.GAIN_RATIO and self.topic in (
            Topic.IMPURITY,
            Topic.CUT,
        )
        return Criterion.ENTROPY if is_by_entropy else criterion

    def score_of(self, trial: Trial) -> float:
        return score(trial.parent, trial.branches, self.criterion)

    def is_best(self, trial: Trial) -> bool:
        best = max(map(self.score_of, self.trials))
        return are_tied(self.score_of(trial), best, self.view)

    @property
    def best(self) -> Trial:
        return next(filter(self.is_best, self.trials))

    @property
    def statistic(self) -> str:
        """What a leaf predicts from its rows."""
        return "commonest class" if self.tree.classes else "mean"

    @property
    def leaf(self) -> int:
        """Where the row ends."""
        return int(self.tree.stops(self.view.dataset.table, np.array([self.row]))[self.row])


def are_tied(first: float, second: float, view: NodeView) -> bool:
    return math.isclose(first, second, rel_tol=TIE, abs_tol=ROUNDING * view.ranking.impurity)


def commonest(node: Summary) -> list[int]:
    """The classes that tie for a node's prediction; none for a numeric target."""
    if node.counts is None:
        return []
    return list(np.flatnonzero(best_classes(node.counts)).tolist())


def shuffled(items: Sequence[T], random: Random) -> list[T]:
    # Of Random's methods, only `random` is promised to be the same in every Python.
    return sorted(items, key=lambda _: random.random())


def for_questions(settings: Settings) -> Settings:
    """A question's table has a line for the gaps, so they go down a branch of their own."""
    return replace(as_textbook(settings), gaps=Gaps.BRANCH, chance=Chance.ALLOW)


def make_questions(
    dataset: Dataset,
    settings: Settings,
    wanted: int,
    progress: Progress = unwatched,
    on_paper: bool = False,
) -> list[Question]:
    """At least one question, and at most `wanted`. Topics that don't apply are left out.

    On paper every question is in sight at once, so none may show a best cut or the best tree.
    """
    maker = _Maker(dataset, settings, progress, on_paper)
    makers: dict[Topic, Callable[[NodeView], Question | None]] = {
        Topic.IMPURITY: maker.impurity,
        Topic.GAIN: maker.gain,
        Topic.CUT: maker.cut,
        Topic.WINNER: maker.winner,
        Topic.PREDICTION: maker.prediction,
    }
    found: dict[str, Question] = {}
    for _ in range(wanted):
        for make in makers.values():
            if len(found) < wanted:
                made = map(make, shuffled(maker.nodes, maker.random))
                if question := next((q for q in made if q and q.text not in found), None):
                    found[question.text] = question
    return sorted(found.values(), key=lambda question: question.topic.value)


class _Maker:
    def __init__(
        self, dataset: Dataset, settings: Settings, progress: Progress, on_paper: bool
    ) -> None:
        self.dataset, self.settings, self.progress = dataset, settings, progress
        self.random = Random(settings.seed)
        self.stump = stump(dataset)
        self.nodes = self._some_nodes()
        self.on_paper = on_paper
        self.tree = self._some_tree() if on_paper else self._best_tree()
        self.leaves_asked: set[int] = set()

    def _view(self, steps: tuple[Step, ...]) -> NodeView:
        return node_view(self.dataset, steps, self.settings.scoring, lambda _: self.progress(0.5))

    def _some_nodes(self) -> list[NodeView]:
        """The root and a few mixed branches, on random attributes so as not to hint at the best."""
        root = self._view(())
        trials = [root.trial(split) for split in self._some_splits(root, MOST_LINES)[:NODES]]
        branches = [
            Step(trial.split, index)
            for trial in trials
            for index, branch in enumerate(trial.branches)
            if not branch.is_pure and branch.size >= min(4, root.ranking.summary.size / 3)
        ]
        return [
            root,
            *(self._view((each,)) for each in shuffled(branches, self.random)[: NODES - 1]),
        ]

    def _some_splits(self, view: NodeView, most_ways: int) -> list[Split]:
        entries = shuffled(_usable(view, most_ways), self.random)[: 2 * NODES]
        return [self._some_split(view, entry) for entry in entries]

    def _some_split(self, view: NodeView, entry: Entry) -> Split:
        """A number is cut near its middle, since its best cut may be asked for later."""
        if entry.column.is_categorical or len(values := _distinct(view, entry.column)) < 2:
            return _split_of(entry)
        place = int((len(values) - 1) * (0.3 + 0.4 * self.random.random()))
        return _cut_after(view, entry.column, values, place)

    def _some_tree(self) -> Tree:
        tree = self.stump
        for _ in range(3):
            mixed = [leaf for leaf in tree.leaves if not tree.nodes[leaf].summary.is_pure]
            for leaf in shuffled(mixed, self.random)[:1]:
                view = self._view(tree.steps(leaf))
                for split in self._some_splits(view, MOST_LINES - len(tree.nodes))[:1]:
                    tree = tree.with_nodes({leaf: split_node(self.dataset, view.cases, split)})
        return tree

    def _best_tree(self) -> Tree:
        # Any gain will do, but not none: a quiz must keep its questions.
        settings = replace(self.settings, min_gain=math.ulp(0))
        for style, depth in ((settings.splits, 2), (settings.splits, 1), (SplitStyle.BINARY, 2)):
            limited = replace(settings, splits=style, max_depth=depth)
            tree = grow_below(self.dataset, self.stump, 0, limited, lambda _: self.progress(0.9))
            if len(tree.nodes) <= MOST_LINES:
                break
        return tree

    def impurity(self, view: NodeView) -> Question:
        name = IMPURITY_NAMES[self.settings.criterion].replace("Gini", "Gini impurity")
        text = f"What is the {name} of {self.dataset.target.name}, {_among(view)}?"
        return Question(Topic.IMPURITY, text, view, self.stump)

    def gain(self, view: NodeView) -> Question | None:
        criterion = self.settings.criterion
        trials = [view.trial(split) for split in self._some_splits(view, MOST_BRANCHES)]
        if not trials or view.ranking.summary.is_pure:
            return None
        enough = TELLING_GAIN * view.ranking.impurity
        trial = max(trials, key=lambda t: min(gain(t.parent, t.branches, criterion), enough))
        name = trial.split.columns[0]
        text = f"What is the {score_name(criterion)} of this split on {name}, {_among(view)}?"
        return Question(Topic.GAIN, text, view, self.stump, (trial,))

    def cut(self, view: NodeView) -> Question | None:
        numbers = [e.column for e in _usable(view, 2) if not e.column.is_categorical and e.score]
        if not numbers:
            return None
        column = shuffled(numbers, self.random)[0]
        fewest = 4 if view.path else 3
        if _has_missing(view, column):
            view = self._view((*view.steps, Step(by_presence(column), 0)))
        entry, values = view.ranking[column.name], _distinct(view, column)
        if len(values) < fewest or not entry.score or not entry.split:
            return None
        best = view.trial(entry.split)
        text = f"Where is the best cut on {column.name}, {_among(view)}?"
        question = Question(Topic.CUT, text, view, self.stump, (best,))
        # Other cuts come from anywhere in the range, so the best has no telltale place among them.
        places = [int(self.random.random() * (len(values) - 1)) for _ in range(4 * MOST_CHOICES)]
        trials = {best.split.threshold: best}
        for place in places:
            trial = view.trial(_cut_after(view, column, values, place))
            is_allowed = min(branch.size for branch in trial.branches) >= self.settings.min_leaf
            is_rival = question.is_best(trial) or question.score_of(trial) < question.score_of(best)
            if len(trials) < MOST_CHOICES and is_allowed and is_rival:
                trials.setdefault(trial.split.threshold, trial)
        in_order = sorted(trials.values(), key=lambda trial: trial.split.threshold or 0.0)
        return _if_contested(replace(question, trials=tuple(in_order)))

    def winner(self, view: NodeView) -> Question | None:
        usable = _usable(view, MOST_LINES - 2)
        if len(usable) < 2 or not (top := max(usable, key=lambda entry: entry.score)).score:
            return None
        chosen = [top]
        for entry in shuffled(usable, self.random):
            fits = sum(each.ways for each in chosen) + entry.ways <= MOST_LINES
            if entry is not top and len(chosen) < MOST_CHOICES and fits:
                chosen.append(entry)
        splits = [
            self._some_split(view, entry) if self.on_paper else _split_of(entry)
            for entry in usable
            if entry in chosen
        ]
        trials = tuple(map(view.trial, splits))
        measure = score_name(self.settings.criterion)
        text = f"Which attribute wins on {measure}, {_among(view)}?"
        return _if_contested(Question(Topic.WINNER, text, view, self.stump, trials))

    def prediction(self, _: NodeView) -> Question | None:
        """Each is for a leaf of its own."""
        tree, dataset = self.tree, self.dataset
        leaves = [leaf for leaf in tree.leaves if leaf and leaf not in self.leaves_asked]
        if not leaves:
            return None
        leaf = max(
            shuffled(leaves, self.random),
            key=lambda at: (len(commonest(tree.nodes[at].summary)) < 2, tree.depths[at]),
        )
        self.leaves_asked.add(leaf)
        rows = tree.cases_at(leaf, dataset).rows
        row = int(rows[int(self.random.random() * len(rows))])
        cells = [
            f"{quoted(column.name)} = {text}"
            if (text := cell_text(column, row))
            else f"{quoted(column.name)} is missing"
            for column in dataset.attributes
            if column.name in tree.columns
        ]
        text = f"What does this tree predict for {tree.target} in a row with {', '.join(cells)}?"
        return Question(Topic.PREDICTION, text, self.nodes[0], tree, row=row)


def _if_contested(question: Question) -> Question | None:
    """A question whose every choice is right asks nothing."""
    return None if all(map(question.is_best, question.trials)) else question


def _among(view: NodeView) -> str:
    return f"among the rows where {rule(view.path)}" if view.path else "among all the rows"


def _usable(view: NodeView, most_ways: int) -> list[Entry]:
    """In the table's order, which says nothing of the ranking."""
    entries = {e.name: e for e in view.ranking.entries if not e.obstacle and e.ways <= most_ways}
    return [entries[column.name] for column in view.dataset.attributes if column.name in entries]


def _split_of(entry: Entry) -> Split:
    assert entry.split
    return entry.split


def _has_missing(view: NodeView, column: Column) -> bool:
    return bool(column.is_missing(column.values[view.cases.rows]).any())


def _distinct(view: NodeView, column: Column) -> Floats:
    values = np.unique(column.values[view.cases.rows])
    distinct: Floats = values[~column.is_missing(values)]
    return distinct


def _cut_after(view: NodeView, column: Column, values: Floats, place: int) -> Split:
    threshold = threshold_between(float(values[place]), float(values[place + 1]), column.kind)
    return by_cuts(column, [threshold], 1 if _has_missing(view, column) else None)
