"""The tree from the top down, laid out once and drawn a window at a time.

        ┌──────────┐
   ┌────┤ Outlook? ├────┐      a level has rows for its answers,
   │    └────┬─────┘    │      and under those, rows for its boxes
Overcast    Rain      Sunny
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field

from tui_tree.describing.split_question import question_and_answers
from tui_tree.drawing.canvas import Canvas
from tui_tree.drawing.lines import Line, width_of
from tui_tree.drawing.tree_layout import middles
from tui_tree.engine.tree import Tree
from tui_tree.views.diagram.boxes import ON_PATH, WIDEST_ANSWER, Box, broken, leaf_box, question_box

# Where a branch leaves a line: [whether that line is heavy][whether the branch is].
_FROM_MIDDLE, _FROM_LEFT_CORNER, _FROM_RIGHT_CORNER = ("┬┰", "┯┳"), ("├┟", "┡┣"), ("┤┧", "┩┫")


@dataclass(slots=True)
class _Level:
    numbers: list[int] = field(default_factory=list)
    """From left to right, which is also rising order."""
    top: int = 0
    answer_rows: int = 0
    box_rows: int = 0

    @property
    def box_top(self) -> int:
        return self.top + self.answer_rows

    @property
    def bottom(self) -> int:
        return self.box_top + self.box_rows


@dataclass(frozen=True)
class _Window:
    """A canvas that is drawn on in the whole diagram's coordinates."""

    canvas: Canvas
    left: int
    top: int

    @property
    def right(self) -> int:
        return self.left + self.canvas.width

    def put(self, x: int, y: int, character: str, style: str) -> None:
        self.canvas.put(x - self.left, y - self.top, character, style)

    def paste(self, x: int, y: int, line: Line) -> None:
        self.canvas.paste(x - self.left, y - self.top, line)

    def across(self, start: int, stop: int, y: int, is_on_path: bool) -> None:
        for x in range(max(start, self.left), min(stop, self.right)):
            self.put(x, y, "━" if is_on_path else "─", _style(is_on_path))

    def down(self, x: int, start: int, stop: int, is_on_path: bool) -> None:
        for y in range(start, stop):
            self.put(x, y, "┃" if is_on_path else "│", _style(is_on_path))


class Diagram:
    """Nodes go by their numbers in the tree. One that is folded away stands for its shut node."""

    def __init__(self, tree: Tree, folded: frozenset[int], with_counts: bool) -> None:
        self._tree, self._folded, self._with_counts = tree, folded, with_counts
        self._levels: list[_Level] = []
        self._children: dict[int, list[int]] = {}
        self._questions: dict[int, str] = {}
        self._answers: dict[int, list[str]] = {0: []}
        self._widths: dict[int, int] = {}
        """Of a node's box or of the answer over it, whichever is wider."""
        numbers, top = [0], 0
        while numbers:
            level = _Level(numbers, top)
            for number in numbers:
                self._measure(number, level)
            self._levels.append(level)
            numbers = [child for number in numbers for child in self._children[number]]
            top = level.bottom
        self._middles = middles(self._children, self._widths, gap=1)
        self.width = max(self._reach(level.numbers[-1])[1] for level in self._levels)
        self.height = top

    def _measure(self, number: int, level: _Level) -> None:
        children = [] if number in self._folded else self._tree.children[number]
        self._children[number] = children
        if split := self._tree.nodes[number].split:
            self._questions[number], answers = question_and_answers(split)
            for child, answer in zip(children, answers, strict=False):
                self._answers[child] = broken(answer, WIDEST_ANSWER)
        box, answer_lines = self._box(number), self._answers[number]
        self._widths[number] = max([box.width, *map(width_of, answer_lines)])
        level.answer_rows = max(level.answer_rows, len(answer_lines))
        level.box_rows = max(level.box_rows, box.height)

    def _box(self, number: int) -> Box:
        """Made again each time that it is drawn, so that a large tree takes little memory."""
        tree, node = self._tree, self._tree.estimate(number)
        if number not in self._questions:
            return leaf_box(tree, node, self._with_counts)
        hidden = tree.ends[number] - number - 1 if number in self._folded else 0
        return question_box(tree, node, self._questions[number], self._with_counts, hidden)

    def _reach(self, number: int) -> tuple[int, int]:
        """Where a node starts and stops, with its answer and the arms to its children."""
        start = self._middles[number] - self._widths[number] // 2
        stop = start + self._widths[number]
        if children := self._children[number]:
            start = min(start, self._middles[children[0]])
            stop = max(stop, self._middles[children[-1]] + 1)
        return start, stop

    def _shown(self, number: int) -> int:
        while number not in self._middles:
            number = self._tree.parents[number]
        return number

    def _is_on_path(self, number: int, selected: int) -> bool:
        return number <= selected < self._tree.ends[number]

    def _levels_in(self, top: int, bottom: int) -> list[_Level]:
        first = bisect_right(self._levels, top, key=lambda level: level.bottom)
        return self._levels[first : bisect_left(self._levels, bottom, key=lambda level: level.top)]

    def _nodes_in(self, level: _Level, left: int, right: int) -> list[int]:
        first = bisect_right(level.numbers, left, key=lambda number: self._reach(number)[1])
        stop = bisect_left(level.numbers, right, key=lambda number: self._reach(number)[0])
        return level.numbers[first:stop]

    def box(self, number: int) -> tuple[int, int, int, int]:
        """A node's x, y, width and height, taking in the answer over it."""
        number = self._shown(number)
        width, answer_rows = self._widths[number], len(self._answers[number])
        y = self._levels[self._tree.depths[number]].box_top - answer_rows
        return self._middles[number] - width // 2, y, width, answer_rows + self._box(number).height

    def node_at(self, x: int, y: int) -> int | None:
        for level in self._levels_in(y, y + 1):
            for number in self._nodes_in(level, x, x + 1):
                left, top, width, height = self.box(number)
                if left <= x < left + width and top <= y < top + height:
                    return number
        return None

    def beside(self, number: int, step: int) -> int:
        """The next node on the level to the left (-1) or the right (1); at the end, the same."""
        number = self._shown(number)
        numbers = self._levels[self._tree.depths[number]].numbers
        return numbers[min(max(bisect_left(numbers, number) + step, 0), len(numbers) - 1)]

    def lines(self, selected: int, left: int, top: int, width: int, height: int) -> list[Line]:
        """Exactly this window, which is blank where it lies beyond the diagram."""
        window, selected = _Window(Canvas(width, height), left, top), self._shown(selected)
        for level in self._levels_in(top, top + height):
            for number in self._nodes_in(level, left, left + width):
                self._draw_node(window, level, number, selected)
        return window.canvas.lines()

    def _draw_node(self, window: _Window, level: _Level, number: int, selected: int) -> None:
        middle, is_on_path = self._middles[number], self._is_on_path(number, selected)
        answer, box = self._answers[number], self._box(number)
        answer_top, x = level.box_top - len(answer), middle - box.width // 2
        window.down(middle, level.top, answer_top, is_on_path)
        for y, text in enumerate(answer, answer_top):
            window.paste(middle - width_of(text) // 2, y, [(text, ON_PATH if is_on_path else "")])
        for y, line in enumerate(box.lines(is_on_path, number == selected), level.box_top):
            window.paste(x, y, line)
        if number and not box.head:
            style = ON_PATH if is_on_path else box.leaf_style or "dim"
            window.put(middle, level.box_top, "┻" if is_on_path else "┴", style)
        if self._children[number]:
            frame = range(x, x + box.width)
            self._draw_branches(
                window, level, number, selected, frame, level.box_top + box.height - 1
            )

    def _draw_branches(
        self, window: _Window, level: _Level, number: int, selected: int, frame: range, foot: int
    ) -> None:
        """A branch drops from the foot of the box or, if it is further out, from an arm."""
        children, places, arm = self._children[number], self._middles, foot - 1
        first, last = places[children[0]], places[children[-1]]
        is_on_path = self._is_on_path(number, selected)
        if first < frame.start:
            window.across(first, frame.start, arm, is_on_path=False)
            window.put(frame.start, arm, "┫" if is_on_path else "┤", _style(is_on_path))
        if last >= frame.stop:
            window.across(frame.stop, last, arm, is_on_path=False)
            window.put(frame[-1], arm, "┣" if is_on_path else "├", _style(is_on_path))
        taken = None
        if is_on_path and number != selected:
            taken = places[children[bisect_right(children, selected) - 1]]
            window.across(taken, frame.start, arm, is_on_path=True)
            window.across(frame.stop, taken, arm, is_on_path=True)
        start, stop = (
            bisect_left(children, x, key=places.__getitem__) for x in (window.left, window.right)
        )
        for x in (places[child] for child in children[start:stop]):
            is_taken = x == taken
            if x in frame:
                corners = {frame.start: _FROM_LEFT_CORNER, frame[-1]: _FROM_RIGHT_CORNER}
                y, is_heavy = foot, is_on_path
                joint = corners.get(x, _FROM_MIDDLE)[is_heavy][is_taken]
            elif x in (first, last):
                y, is_heavy = arm, is_taken
                joint = ("┌┏" if x == first else "┐┓")[is_taken]
            else:
                y = arm
                is_heavy = taken is not None and (
                    taken <= x < frame.start or frame.stop <= x <= taken
                )
                joint = _FROM_MIDDLE[is_heavy][is_taken]
                if is_taken:
                    joint = "┲" if x < frame.start else "┱"
            window.put(x, y, joint, _style(is_heavy))
            window.down(x, y + 1, level.bottom, is_taken)


def _style(is_on_path: bool) -> str:
    return ON_PATH if is_on_path else "dim"
