"""Some of a tree's nodes, a line to each, in little room. A node's condition comes first."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from tui_tree.describing.class_counts import class_counts
from tui_tree.describing.outline import joints, node_label
from tui_tree.describing.prediction import certainty, prediction
from tui_tree.drawing.bars import class_bar, spread_bar
from tui_tree.drawing.lines import Line, clipped, fit, line_width, shortened, width_of, wrapped
from tui_tree.engine.conditions import Between, Test
from tui_tree.engine.decisions import Estimate
from tui_tree.engine.evaluate import Fit
from tui_tree.engine.tree import Tree
from tui_tree.language.labels import quoted, rule
from tui_tree.text import NONE, count, percent, short_number

GAP = 2
"""After a condition, so that its number never runs into a count."""
SHORTEST_BAR, LONGEST_BAR, LONGEST_CLASS = 4, 24, 16
FEWEST_LEVELS = 3
GIVEN_UP = ("test size", "certainty", "bar", "test", "size", "prediction", "counts")
"""The columns, in the order that they make way for the conditions."""
KEPT_FOR_INDENT = 3
"""The last few of those go only after the indent has shrunk."""
_LONG_TAIL = re.compile(r"(\b0\.0*\d{3}|\.\d{3})\d{9,}")


def _brief_label(tree: Tree, number: int) -> str:
    """A threshold from scikit-learn has some 16 digits, which would push every figure aside."""
    text, condition = node_label(tree, number), tree.condition(number)
    if not isinstance(condition, Between):
        return text
    name = quoted(condition.column)
    return name.join(_LONG_TAIL.sub(r"\1…", part) for part in text.split(name, 1))


def wanted_width(tree: Tree, numbers: Sequence[int]) -> int:
    return 26 + max(2 * tree.depths[n] + width_of(_brief_label(tree, n)) for n in numbers)


def rate_legend(tree: Tree) -> Line:
    if not tree.shows_focus:
        return []
    return [(f"% {clipped(tree.classes[tree.focus or 0], 12)} → predicted", "dim")]


def path_lines(tree: Tree, number: int, first_shown: int, width: int, most: int) -> list[Line]:
    """The conditions on the way to a node that come before the first node in sight."""
    lineage = tree.lineage(number)
    last_hidden = lineage[max(bisect_left(lineage, first_shown) - 1, 0)]
    return _path_lines(tree, last_hidden, width, most) if last_hidden and most > 0 else []


@lru_cache(maxsize=16)
def _path_lines(tree: Tree, number: int, width: int, most: int) -> list[Line]:
    if tree.depths[number] <= 4 * most:
        texts: list[str] = []
        for step in (f"{_brief_label(tree, each)} ›" for each in tree.lineage(number)[1:]):
            if texts and width_of(joined := f"{texts[-1]} {step}") <= width:
                texts[-1] = joined
            else:
                texts.append(step)
        lines = [line for text in texts for line in wrapped(text, width, "accent")]
        if len(lines) <= most:
            return lines
    # Merged, a path has one condition for each column.
    lines = wrapped(rule(tree.path(number))[-width * (most + 1) :] + " ›", width - 1, "accent")
    if len(lines) <= most:
        return lines
    return [[("…", "dim"), *lines[-most]], *lines[1 - most :]][:most]


def _empty_line(guide: str, label: str, outcome: str, width: int) -> Line:
    """`guide` is that of the node's first real branch, which may have a fold of its own."""
    text = guide.replace("▶", "─").replace("▼", "─") + label
    room = width - width_of(outcome) - GAP
    return [(fit(text, room) + " " * GAP + outcome if width_of(text) <= room else text, "dim")]


@dataclass(frozen=True)
class TreeLines:
    tree: Tree
    shut: frozenset[int]
    test: Fit | None
    test_word: str
    with_counts: bool
    names: Collection[str] = field(hash=False)
    """Of all the columns, so that a name which has to be cut stays distinct."""

    def lines(
        self,
        numbers: Sequence[int],
        selected: int,
        width: int,
        empty: Mapping[int, tuple[str, str]] | None = None,
    ) -> tuple[list[Line], list[Line]]:
        """The headings, if there is a test, and then a line for each node.

        At the places in `empty`, its label and outcome stand as a branch of the node instead.
        """
        depths, empty = self.tree.depths, empty or {}
        # The selection matters to the indents only if there may be levels to hide.
        depth = min(depths[selected], max(max(depths[n] for n in numbers) + 2 - FEWEST_LEVELS, 1))
        headings, plain = _laid_out(
            self, tuple(numbers), max(depth, 1), width, tuple(empty.items())
        )
        on_path, lines = set(self.tree.lineage(selected)), plain.copy()
        for at, number in enumerate(numbers):
            if number in on_path and at not in empty:
                guide, (label, _), *figures = lines[at]
                lines[at] = [guide, (label, "bold"), *figures]
        return headings, lines

    def _lay_out(
        self,
        numbers: Sequence[int],
        depth: int,
        width: int,
        empties: Sequence[tuple[int, tuple[str, str]]],
    ) -> tuple[list[Line], list[Line]]:
        """`depth` is the selected node's."""
        cells, empty = self._cells(numbers), dict(empties)
        numbers = [number + (at in empty) for at, number in enumerate(numbers)]
        labels = [_brief_label(self.tree, number) for number in numbers]
        widths = {name: max(map(line_width, each)) + 1 for name, each in cells.items()}
        if "test" in widths:
            widths["test"] = max(widths["test"], len(self.test_word) + 1)
        kept_longest = [name for name in GIVEN_UP if name in widths][-1]
        # A condition that is too long for any choice of columns pushes only its own aside.
        longest = width - GAP - widths[kept_longest] + 1
        levels = max(FEWEST_LEVELS, width // 6)
        while True:
            guides = self._guides(numbers, depth, levels, is_roomy=width >= 50)
            sizes = [(len(g), width_of(text)) for g, text in zip(guides, labels, strict=True)]
            wanted = max(
                indent + (size if min(indent, 2 * FEWEST_LEVELS + 2) + size <= longest else 0)
                for indent, size in sizes
            )
            if (spare := width - wanted - (GAP - 1) - sum(widths.values())) >= 0:
                break
            going = next((name for name in GIVEN_UP if name in widths), None)
            if levels > FEWEST_LEVELS and going in (*GIVEN_UP[-KEPT_FOR_INDENT:], None):
                levels -= 1
            elif going and going != kept_longest:
                del widths[going]
            else:
                break
        if "bar" in widths:
            widths["bar"] = min(widths["bar"] + spare, LONGEST_BAR + 1)
            cells["bar"] = [self._bar(number, widths["bar"] - 1) for number in numbers]
        lines = []
        for at, number in enumerate(numbers):
            if at in empty:
                lines.append(_empty_line(guides[at], *empty[at], width))
                continue
            figures = []
            for name, room in widths.items():
                cell = self._placed(name, cells[name][at], room)
                # A long condition can push aside a rate, and leave the prediction.
                has_rate = name == "prediction" and len(cells[name][at]) > 1
                figures += [cell[:2], cell[2:]] if has_rate else [cell]
            lines.append(self._line(number, guides[at], labels[at], figures, width))
        return self._headings(widths, width), lines

    def _cells(self, numbers: Sequence[int]) -> dict[str, list[Line]]:
        """Every column that there might be room for, from left to right."""
        tree = self.tree
        nodes = [tree.nodes[number].summary for number in numbers]
        cells: dict[str, list[Line]] = {"size": [[(count(node.size), "")] for node in nodes]}
        if self.with_counts and tree.classes:
            cells = {"counts": [class_counts(tree, node) for node in nodes]}
        cells["bar"] = [[(" " * SHORTEST_BAR, "")]] * len(nodes)
        estimates = list(map(tree.estimate, numbers))
        cells["prediction"] = list(map(self._prediction, estimates))
        if not tree.shows_focus:
            cells["certainty"] = [
                [(certainty(tree, node) if node.summary.size else "", self._style(node))]
                for node in estimates
            ]
        if test := self.test:
            written = percent if tree.classes else short_number
            figures = map(test.at_node, numbers)
            sizes = (test.counted.nodes[number].summary.size for number in numbers)
            cells["test size"] = [[(" " + count(size), "")] for size in sizes]
            cells["test"] = [[(NONE if each is None else written(each), "")] for each in figures]
        return cells

    def _style(self, node: Estimate) -> str:
        return f"class:{node.decision}" if self.tree.classes else ""

    def _prediction(self, node: Estimate) -> Line:
        """The rate of a class of interest stays beside it. The legend says whose that is."""
        tree = self.tree
        if not node.summary.size:
            return [("no rows", "dim")]
        name = (clipped(prediction(tree, node), LONGEST_CLASS), self._style(node))
        if not tree.shows_focus:
            return [name]
        return [(f"{certainty(tree, node, is_terse=True):>4}", ""), (" → ", "dim"), name]

    def _bar(self, number: int, width: int) -> Line:
        node = self.tree.nodes[number].summary
        if not node.size:
            return []
        if self.tree.classes:
            return class_bar(node, width)
        return spread_bar(node, self.tree.root.summary, width)

    def _placed(self, name: str, cell: Line, room: int) -> Line:
        """After a blank. Words start together, and numbers end together."""
        spare = " " * (room - 1 - line_width(cell))
        is_word = name == ("prediction" if self.tree.classes else "certainty")
        return [(" ", ""), *cell, (spare, "")] if is_word else [(" " + spare, ""), *cell]

    def _line(self, number: int, guide: str, label: str, figures: list[Line], width: int) -> Line:
        wanted = width_of(label)
        room = width - len(guide) - sum(map(line_width, figures)) - (GAP - 1 if figures else 0)
        while figures and wanted > room:
            room += line_width(figures.pop(0)) + (0 if figures else GAP - 1)
        if wanted > room and len(short := f"⋯{self.tree.depths[number]} ") < len(guide):
            room += len(guide) - len(short)
            guide = short
        label = fit(self._shortened(number, label, room), room + (GAP - 1 if figures else 0))
        return [(guide, "dim"), (label, ""), *(span for figure in figures for span in figure)]

    def _shortened(self, number: int, label: str, width: int) -> str:
        """A long label gives up some of the attribute's name, as its value matters more."""
        condition, excess = self.tree.condition(number), width_of(label) - width
        if excess <= 0 or not isinstance(condition, Test):
            return label
        name = quoted(condition.column)
        room = max(width_of(name) - excess, min(width // 3, 12))
        return label.replace(name, shortened(name, room, self.names), 1)

    def _guides(
        self, numbers: Sequence[int], selected_depth: int, levels: int, is_roomy: bool
    ) -> list[str]:
        """In a deep tree, the levels above those in sight give up their indent."""
        tree, guides = self.tree, []
        deepest = max(tree.depths[number] for number in numbers)
        hidden = max(0, min(deepest - levels, selected_depth - 1))
        for number in numbers:
            mark = "" if not tree.children[number] else "▶ " if number in self.shut else "▼ "
            depth = tree.depths[number]
            drawn = max(min(depth - hidden, levels), 0)
            if depth - hidden > levels or depth < hidden:
                # Too far from the levels in sight to draw, so its depth is written instead.
                guides.append(f"⋯{depth} ".rjust(2 * drawn) + mark)
                continue
            guide = joints(tree, number, drawn)
            mark = mark or ("─ " if is_roomy and guide else "")
            guides.append((guide[:-1] if mark else guide) + mark)
        return guides

    def _headings(self, widths: dict[str, int], width: int) -> list[Line]:
        if not self.test:
            return []
        tested = widths.get("test size", 0) + widths.get("test", 0)
        if not self.tree.classes:  # The two figures are of different kinds.
            text = "training mean" + (f" · {self.test_word} RMSE" if tested else "")
            return [[(fit(text, width, "right"), "dim")]]
        text = fit("train", max(width - tested, 0), "right")
        return [[(text + (fit(self.test_word, tested, "right") if tested else ""), "dim")]]


_laid_out = lru_cache(maxsize=4)(TreeLines._lay_out)
"""Most moves of the cursor change only which lines are bold."""
