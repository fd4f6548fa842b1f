"""The tree, a node to a line."""

from __future__ import annotations

from bisect import bisect_right

from tui_tree.describing.node_columns import NodeColumns
from tui_tree.describing.outline import joints, node_label
from tui_tree.drawing.bars import class_legend
from tui_tree.drawing.lines import Line, fit, shortened, width_of
from tui_tree.engine.conditions import Test
from tui_tree.engine.tree import Address, Tree
from tui_tree.language.labels import quoted
from tui_tree.text import count, percent, short_number
from tui_tree.ui.explorer import Explorer
from tui_tree.ui.view import View
from tui_tree.ui.widgets.pane import ListPane, PaneKey


class TreePane(View, ListPane):
    KEYS = (
        PaneKey((" ", "enter"), "", "Fold or unfold the node"),
        PaneKey(("left", "right"), "", "Fold it or go to its parent; unfold it or go in"),
    )

    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        self.folded: set[Address] = set()
        self._laid_out: Tree | None = None
        self._numbers: list[int] = []
        self._shut: set[int] = set()
        self._wanted = 0

    def title(self) -> str:
        return "Tree"

    def legend(self) -> Line:
        tree = self.explorer.tree
        return class_legend(tree.classes) or [("─●─", "accent"), (" mean ± deviation", "")]

    def wanted_width(self) -> int:
        """Roughly what the whole tree needs, so that the panes stay put while the cursor moves."""
        self.numbers()
        return self._wanted + 6 * (self.explorer.workspace.test is not None)

    def numbers(self) -> list[int]:
        """The nodes that aren't folded away. The selected one is always among them."""
        tree, address = self.explorer.tree, self.explorer.now.address
        opened = {each for each in self.folded if each == address[: len(each)] != address}
        if tree is not self._laid_out or opened:
            if self._laid_out and tree is not self._laid_out:
                opened.add(address)  # An edit shows what it made.
            self.folded -= opened
            self._lay_out(tree)
        self.cursor = bisect_right(self._numbers, self.explorer.number) - 1
        return self._numbers

    def _lay_out(self, tree: Tree) -> None:
        found = {address: tree.number(address) for address in self.folded}
        self.folded = {a for a, n in found.items() if tree.depths[n] == len(a) and tree.children[n]}
        self._shut = {found[address] for address in self.folded}
        first = range(min(len(tree.nodes), 200))
        self._wanted = 24 + max(2 * tree.depths[n] + width_of(node_label(tree, n)) for n in first)
        self._laid_out, self._numbers, start = tree, [], 0
        for number in sorted(self._shut):
            if number >= start:
                self._numbers.extend(range(start, number + 1))
                start = tree.ends[number]
        self._numbers.extend(range(start, len(tree.nodes)))

    def length(self) -> int:
        return len(self.numbers())

    def move(self, step: int) -> None:
        self.numbers()
        super().move(step)

    def place(self, index: int) -> None:
        self.explorer.select(self.numbers()[index])

    def toggle(self) -> None:
        self.numbers()
        self.folded ^= {self.explorer.now.address}
        self._lay_out(self.explorer.tree)

    choose = toggle

    def sideways(self, step: int) -> None:
        explorer, is_folded = self.explorer, self.explorer.now.address in self.folded
        if explorer.node.children and is_folded == (step > 0):
            self.toggle()
        elif step < 0:
            explorer.select(max(explorer.tree.parents[explorer.number], 0))
        elif explorer.node.children:
            explorer.select(explorer.number + 1)

    def draw(self, width: int, height: int) -> list[Line]:
        tree, numbers = self.explorer.tree, self.numbers()
        self.heading_lines = int(self.explorer.workspace.test is not None)
        sight = self.in_sight(height - self.heading_lines)
        shown = numbers[sight.start : sight.stop]
        tests = self._test_figures(shown, with_sizes=width >= 56)
        test_width = max(map(len, tests))
        # In a deep tree, the levels above those in sight give up their indent.
        levels = max(3, width // 7)
        depths = [tree.depths[number] for number in shown]
        hidden = max(0, min(max(depths) - levels, tree.depths[self.explorer.number] - 1))
        guides = [self._guide(number, hidden, levels, roomy=width >= 50) for number in shown]
        wanted = max(
            len(g) + width_of(node_label(tree, n)) for g, n in zip(guides, shown, strict=True)
        )
        room = width - 1 - (width >= 50) - test_width
        summaries = [tree.root.summary] + [tree.nodes[number].summary for number in shown]
        columns = NodeColumns.fitting(
            tree, summaries, max(room - max(wanted, room // 3), room * 9 // 20)
        )
        label_width = max(room - columns.width, 6)
        on_path = set(tree.lineage(self.explorer.number))
        lines: list[Line] = []
        if self.heading_lines:
            train = fit("train", columns.size + columns.bar + 2, "right")
            lines.append([(" " * (label_width + 1) + fit(train, columns.width) + tests[-1], "dim")])
        for index, number, guide, test in zip(sight, shown, guides, tests, strict=False):
            # A label may run on into the blanks before a small size.
            (size, _), *rest = columns.line(tree.nodes[number].summary)
            unused = len(size) - len(size.lstrip()) - 1
            text = self._fitted_label(number, label_width + unused - len(guide))
            line = [
                (guide[:label_width], "dim"),
                (text, "bold" if number in on_path else ""),
                (size[unused:], ""),
                *rest,
                (test, ""),
            ]
            lines.append(self.with_cursor(index, line, width))
        return lines

    def _test_figures(self, shown: list[int], with_sizes: bool) -> list[str]:
        """How each node's prediction does on the test rows, and last the heading, all as wide."""
        fit_on_test = self.explorer.workspace.test_fit
        if not fit_on_test:
            return [""] * (len(shown) + 1)
        written = percent if self.explorer.tree.classes else short_number
        texts = []
        for number in shown:
            figure, size = (
                fit_on_test.figure(number),
                fit_on_test.counted.nodes[number].summary.size,
            )
            text = "–" if figure is None else written(figure)
            texts.append(f"{count(size)} {text:>5}" if with_sizes else text)
        texts.append(self.explorer.workspace.test_word)
        return [text.rjust(max(map(len, texts)) + 1 + with_sizes) for text in texts]

    def _guide(self, number: int, hidden: int, levels: int, roomy: bool) -> str:
        tree = self.explorer.tree
        mark = "" if not tree.children[number] else "▶ " if number in self._shut else "▼ "
        depth = tree.depths[number]
        drawn = max(min(depth - hidden, levels), 0)
        if depth - hidden > levels or depth < hidden:
            # Too far from the levels in sight to draw, so its depth is written instead.
            return f"⋯{depth} ".rjust(2 * drawn) + mark
        guide = joints(tree, number, drawn)
        mark = mark or ("─ " if roomy and guide else "")
        return (guide[:-1] if mark else guide) + mark

    def _fitted_label(self, number: int, width: int) -> str:
        """A long label gives up some of the attribute's name, as its value matters more."""
        tree = self.explorer.tree
        text, condition = node_label(tree, number), tree.condition(number)
        excess = width_of(text) - width
        if excess > 0 and isinstance(condition, Test):
            name = quoted(condition.column)
            others = self.explorer.workspace.table.by_name
            text = text.replace(name, shortened(name, max(width_of(name) - excess, 2), others), 1)
        return fit(text, max(width, 0))
