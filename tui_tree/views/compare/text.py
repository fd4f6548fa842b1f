"""Two splits side by side, under every criterion."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from tui_tree.describing.branches import branch_lines
from tui_tree.describing.reasons import SCORE_NAMES
from tui_tree.drawing.bars import bar
from tui_tree.drawing.lines import Line, clipped, fit, side_by_side, wrapped
from tui_tree.engine.conditions import Between, OneOf
from tui_tree.engine.impurity import lowest_tie
from tui_tree.engine.settings import Criterion
from tui_tree.engine.splits import Split
from tui_tree.engine.tree import Tree
from tui_tree.language.labels import label
from tui_tree.text import counted, percent, short_number
from tui_tree.views.working.arithmetic import Working
from tui_tree.workspace.node import Trial

FOR_CLASSES = (Criterion.ENTROPY, Criterion.GAIN_RATIO, Criterion.GINI)


def split_name(split: Split) -> str:
    """The attribute, if it is parted value by value; else the first branch's condition."""
    first, *others = split.branches
    is_by_value = all(
        isinstance(test, OneOf) and not test.negated and len(test.values) + test.or_missing == 1
        for test in split.branches
    )
    if is_by_value or (len(others) > 1 and isinstance(first, Between | OneOf)):
        return split.columns[0]
    return label(first)


def compare_lines(
    tree: Tree,
    number: int,
    pinned: Trial,
    other: Trial | str,
    criterion: Criterion,
    width: int,
    height: int,
) -> list[Line]:
    """`other` is a text where there is no second split yet."""
    sides = [Working(trial, criterion) for trial in (pinned, other) if not isinstance(trial, str)]
    criteria = list(dict.fromkeys([*(FOR_CLASSES if tree.classes else ()), criterion]))
    winners = {each: _winner(sides, each) for each in criteria}
    half = min((width - 3) // 2, 64)
    verdict = wrapped(_verdict(sides, winners), min(width, 2 * half + 3))
    room = height - 1 - len(criteria) - len(verdict)
    needed = max(len(side.trial.branches) for side in sides)
    gaps = min(max(room - needed, 0), 2)
    depth = min(needed, max(room - gaps, 2))
    halves = []
    for index, side in enumerate(sides):
        trial = side.trial
        name = [("" if index else "pinned  ", "accent"), (split_name(trial.split), "bold")]
        branches = branch_lines(tree, number, trial.split, trial.children, criterion, half, depth)
        blank: list[Line] = [[]] * (depth - len(branches) + (gaps > 0))
        scores = [_score_line(sides, index, each, winners, half) for each in criteria]
        halves.append([name, *branches, *blank, *scores] if room >= 2 else [name, *scores])
    if isinstance(other, str):
        halves.append(wrapped(other, half, "dim"))
    both = side_by_side(halves[0], halves[1], half, [(" │ ", "frame")])
    return both + ([[]] if gaps > 1 else []) + verdict


def _winner(sides: Sequence[Working], criterion: Criterion) -> int | None:
    scores = np.array([side.under(criterion).score for side in sides])
    if len(sides) < 2 or not scores.any() or scores.min() / scores.max() >= lowest_tie(np.ones(1)):
        return None
    return int(scores.argmax())


def _score_line(
    sides: Sequence[Working],
    index: int,
    criterion: Criterion,
    winners: dict[Criterion, int | None],
    width: int,
) -> Line:
    """The winner fills its bar and has a tick, and ≠ if the criterion in use prefers the other."""
    scores, in_use = [side.under(criterion).score for side in sides], sides[0].criterion
    wins = winners[criterion] == index
    name = fit(SCORE_NAMES[criterion], max(len(SCORE_NAMES[each]) for each in winners))
    score = f" {short_number(scores[index]):>6} "
    length = min(max(width - len(name) - len(score) - 4, 0), 24)
    return [
        (name, "" if criterion is in_use else "dim"),
        (score, "bold" if wins else ""),
        (bar(scores[index] / (max(scores) or 1), length), "accent" if wins else "dim"),
        (" ✓" if wins else "", "good"),
        (" ≠" if wins and winners[in_use] == 1 - index else "", "bad"),
    ]


def _verdict(sides: Sequence[Working], winners: dict[Criterion, int | None]) -> Line:
    if len(sides) < 2:
        return []
    names = [clipped(split_name(side.trial.split), 28) for side in sides]
    if names[0] == names[1]:
        names = ["the pinned split", "the other split"]
    chosen = {winner for winner in winners.values() if winner is not None}
    stopped = "".join(
        f" {name} has no branch for {counted(side.stopped, 'row')} here."
        for side, name in zip(sides, names, strict=True)
        if side.stopped
    )
    if not chosen:
        return [("They tie.", "bold"), (stopped, "")]
    if len(chosen) == 1:
        winner = chosen.pop()
        who = "The better split is" if len(winners) == 1 else "Every criterion prefers"
        who = "No criterion goes against" if None in winners.values() else who
        reason = _small_pure_branch(sides, names, 1 - winner)
        return [(f"{who} {names[winner]}.", "bold"), (reason + stopped, "")]
    if winners[Criterion.GAIN_RATIO] not in (None, winners[Criterion.ENTROPY]):
        sizes = " and ".join(short_number(side.split_information) for side in sides)
        reason = f" Gain ratio divides by the entropy of the branch sizes, {sizes}, which favours "
        reason += "few or uneven branches."
    elif winners[Criterion.GINI] == winners[Criterion.ENTROPY]:
        reason = " The error counts only each branch's commonest class."
    else:
        reason = " Entropy values a nearly pure branch more highly than Gini does."
    return [("≠ The criteria disagree.", "bad"), (reason + stopped, "")]


def _small_pure_branch(sides: Sequence[Working], names: Sequence[str], loser: int) -> str:
    """Why purity alone didn't win, where only the loser has it."""
    pure = [sum(branch.size for branch in side.trial.branches if branch.is_pure) for side in sides]
    if not pure[loser] or pure[1 - loser]:
        return ""
    share = percent(pure[loser] / sides[loser].trial.parent.size)
    return (
        f" Only {names[loser]} makes a pure branch, but a branch counts by its size, and just "
        f"{share} of the rows end up pure."
    )
