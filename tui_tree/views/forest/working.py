"""How a row's out-of-bag vote, and an attribute's importance, come about."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from tui_tree.drawing.bars import bar
from tui_tree.drawing.lines import Line, clipped, columns, wrapped
from tui_tree.drawing.palette import class_mark
from tui_tree.engine.decisions import best_classes, decide
from tui_tree.engine.forest.forest import Forest
from tui_tree.engine.table import Floats
from tui_tree.text import and_more, counted, short_number
from tui_tree.text import count as size_text
from tui_tree.views.forest.text import error_text, rise_text

MOST_TALLIED = 3
LONGEST_NAME = 20
ROOM_FOR_WORDS = 6


@dataclass(frozen=True)
class Vote:
    """One case's, by the first `count` trees."""

    forest: Forest
    count: int
    case: int

    @property
    def row(self) -> int:
        return int(self.forest.recipe.rows[self.case])

    @property
    def classes(self) -> tuple[str, ...]:
        return self.forest.recipe.dataset.classes

    @property
    def actual(self) -> float:
        return float(self.forest.recipe.actual[self.case])

    @property
    def by_tree(self) -> dict[int, float]:
        return self.forest.votes_on(self.case, self.count)

    @property
    def tally(self) -> Floats:
        said = np.array(list(self.by_tree.values()), np.intp)
        return np.bincount(said, minlength=len(self.classes)).astype(float)

    @property
    def outcome(self) -> float | None:
        if not (said := self.by_tree):
            return None
        return int(decide(self.tally)) if self.classes else sum(said.values()) / len(said)

    def named(self, value: float) -> str | float:
        return self.classes[int(value)] if self.classes else value

    def text(self, value: float) -> str:
        name = self.named(value)
        return clipped(name, LONGEST_NAME) if isinstance(name, str) else short_number(name)


def vote_lines(vote: Vote, width: int, height: float = math.inf) -> list[Line]:
    """The trees' votes make way for the sums, if there is no room for both."""
    above = wrapped(_introduction(vote), width)
    result = _majority(vote, width) if vote.classes else _mean(vote, width)
    below = [*result, *wrapped(_all_votes(vote.forest, vote.count), width, "dim")]
    room = height - len(above) - len(below)
    ballots = _marks(vote, width) if vote.classes else _numbers(vote, width)
    if len(ballots) + 2 <= room:
        return [*above, [], *ballots, *([[]] if ballots else []), *below]
    if len(ballots) > room:
        ballots = [[("…", "dim")], *ballots[len(ballots) + 1 - int(room) :]] if room > 1 else []
    return [*above, *ballots, *below]


def _introduction(vote: Vote) -> Line:
    dataset, voters = vote.forest.recipe.dataset, len(vote.by_tree)
    cases = 1 if dataset.counts is None else int(dataset.counts[vote.row])
    which = f", one of its {cases:,} cases" if cases > 1 else ""
    style = f"class:{int(vote.actual)}" if vote.classes else "bold"
    who = f"{voters:,} of {counted(vote.count, 'tree')} never saw it, and only those vote."
    return [
        (f"Row {vote.row + 1:,}", "bold"),
        (f"{which}: {clipped(dataset.target.name, LONGEST_NAME)} is ", ""),
        (vote.text(vote.actual), style),
        (". " + (who if voters else "Every tree so far has seen it, so it has no vote."), ""),
    ]


def _marks(vote: Vote, width: int) -> list[Line]:
    """A cell for each tree, in tens."""
    said, each_line = vote.by_tree, 50 if width >= 60 else 10 * max((width - 5) // 11, 1)
    lines = []
    for start in range(0, vote.count, each_line):
        line = [(f"{start + 1:>4}", "dim")]
        for tree in range(start, min(start + each_line, vote.count)):
            line += [(" ", "")] if tree % 10 == 0 else []
            code = int(said.get(tree, -1))
            line.append(("·", "frame") if code < 0 else (class_mark(code), f"class:{code}"))
        lines.append(line)
    lines[-1].append(("   · saw the row" if width >= 76 else "", "dim"))
    return lines


def _numbers(vote: Vote, width: int) -> list[Line]:
    terms = " + ".join(map(short_number, vote.by_tree.values()))
    return wrapped(terms, width) if terms else []


def _majority(vote: Vote, width: int) -> list[Line]:
    if (outcome := vote.outcome) is None:
        return []
    tally = vote.tally
    codes = [code for code in (-tally).argsort(kind="stable").tolist() if tally[code]]
    rows = [
        [
            (f"{class_mark(code)} {vote.text(code)}", f"class:{code}"),
            (size_text(tally[code]), "bold"),
            (bar(tally[code] / tally.sum(), 20), f"class:{code}"),
        ]
        for code in codes[:MOST_TALLIED]
    ]
    lines = columns(rows, right=[1])
    lines[-1].append((and_more(len(codes) - MOST_TALLIED), "dim"))
    is_tied = best_classes(tally).sum() > 1
    verdict = [
        ("A tie goes to the first class, " if is_tied else "The vote is ", ""),
        (vote.text(outcome), f"class:{int(outcome)}"),
        (": ", ""),
        ("✓ right.", "good") if outcome == vote.actual else ("✗ wrong.", "bad"),
    ]
    return [*lines, *wrapped(verdict, width)]


def _mean(vote: Vote, width: int) -> list[Line]:
    if (mean := vote.outcome) is None:
        return []
    said, miss = vote.by_tree, mean - vote.actual
    line = [
        (f"Their mean is {short_number(sum(said.values()))} / {len(said)} = ", ""),
        (short_number(mean), "accent bold"),
        (f", which is {short_number(abs(miss))} too {'high' if miss > 0 else 'low'}.", ""),
    ]
    return wrapped(line if miss else [*line[:-1], (", which is right.", "")], width)


def _all_votes(forest: Forest, count: int) -> str:
    size, loss = forest.sizes.item(count - 1), forest.losses.item(count - 1)
    if not size:
        return "No row has a vote yet."
    error = error_text(forest.recipe, loss / size)
    if forest.recipe.dataset.is_regression:
        sums = f"√({short_number(loss)} / {size_text(size)})"
        return f"Out-of-bag RMSE = √(squared misses / rows with a vote) = {sums} = {error}"
    sums = f"{size_text(loss)} / {size_text(size)}"
    return f"Out-of-bag error = wrong votes / rows with a vote = {sums} = {error}"


def importance_lines(
    forest: Forest, count: int, name: str, width: int, height: float = math.inf
) -> list[Line]:
    """With too little room, only the latest trees are listed."""
    recipe, rises = forest.recipe, forest.rises(name, count)
    is_regression = recipe.dataset.is_regression
    how = " among the rows that a tree never saw, and see how much worse it does."
    how = how if height > ROOM_FOR_WORDS else " out of bag:"
    above = wrapped([("Shuffle ", ""), (clipped(name, 40), "bold"), (how, "")], width)
    if not rises:
        return [*above, [("No tree has left out a row yet.", "dim")]]
    total, mean = sum(rises.values()), forest.importance(count)[name]
    sums = f"{rise_text(recipe, total).removeprefix('+')} / {len(rises):,}"
    result = [
        (f"importance = the sum of the rises / trees = {sums} = ", ""),
        (rise_text(recipe, mean), "accent bold"),
    ]
    below = wrapped(result, width)
    loss_text, loss = (short_number, "squared misses") if is_regression else (size_text, "wrong")
    rows = [[(text, "dim") for text in ("tree", "rows", loss, "shuffled", "rise")]]
    room = height - len(above) - len(below) - 1
    for number in list(rises)[-max(int(min(room, len(rises))), 1) :]:
        test = forest.tests[number]
        before, size = loss_text(test.loss), size_text(test.size)
        after = loss_text(test.shuffled.get(name, test.loss))
        rise = f"({after} − {before}) / {size} = " if width >= 70 else ""
        rise = (rise if name in test.shuffled else "not used: ") + rise_text(recipe, rises[number])
        style = "bold" if number == count - 1 else ""
        rows.append([(text, style) for text in (f"{number + 1:,}", size, before, after, rise)])
    return [*above, *columns(rows, right=range(5)), *below]
