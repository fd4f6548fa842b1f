"""The selected node's rows."""

from __future__ import annotations

from dataclasses import replace

from tui_tree.describing.prediction import prediction
from tui_tree.drawing.lines import Line, fit, indented, width_of
from tui_tree.engine.blending import ends_of
from tui_tree.engine.cases import Cases
from tui_tree.engine.table import Column, Rows
from tui_tree.language.labels import rule
from tui_tree.text import cell_text, count
from tui_tree.ui.explorer import Explorer
from tui_tree.ui.keyboard import bound, bound_pair
from tui_tree.ui.widgets.lines import Page
from tui_tree.ui.widgets.pane import ListPane, View
from tui_tree.workspace.rows import RowChoice, chosen_rows

WIDEST_COLUMN = 28
MISSING = "?"


class RowsPane(View, ListPane):
    """The target stays at the left, while the other columns scroll."""

    BINDINGS = [
        *bound_pair("left", "right", "sideways", "Go to the next column", "column"),
        bound("enter", "choose", "Sort by that column: up, down, then as in the file", "sort"),
    ]
    needs_rows = True

    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        self.choice = RowChoice()
        self.column = 1
        """The column under the cursor; 0 is the target."""
        self._followed: str | None = None
        self._listed: Rows | None = None
        self._widths: dict[Column, int] = {}

    @property
    def cases(self) -> Cases | None:
        explorer, choice = self.explorer, self.choice
        workspace, steps = explorer.workspace, explorer.steps
        cost = workspace.table.length * (1 + 12 * bool(choice.sort_by)) + explorer.steps_cost
        cost += len(workspace.table.columns) * (workspace.table.length + 500) * bool(choice.search)
        # The steps' shares of a gap go with the training rows.
        shares = tuple(step.share for step in steps)
        return explorer.fetch(
            "rows",
            (workspace if choice.only_wrong else workspace.prepared, steps, shares, choice),
            lambda progress: chosen_rows(workspace, steps, choice, progress),
            cost + explorer.routing_cost(workspace.table.length) * choice.only_wrong,
            "Finding rows",
        )

    @property
    def rows(self) -> Rows | None:
        return None if (cases := self.cases) is None else cases.rows

    def follow(self) -> None:
        super().follow()
        if (rows := self.rows) is not None and rows is not self._listed:
            self._listed, self.cursor, self.top = rows, 0, 0
        columns, entry = self._columns(), self.explorer.highlighted
        if entry and entry.name != self._followed:
            self._followed, self.column = entry.name, columns.index(entry.column)
        self.column = min(self.column, len(columns) - 1)

    @property
    def selected_row(self) -> int | None:
        rows = self.rows
        return int(rows[self.cursor]) if rows is not None and len(rows) else None

    def _columns(self) -> list[Column]:
        workspace = self.explorer.workspace
        target = workspace.train.target
        return [target, *(c for c in workspace.table.columns if c.name != target.name)]

    def title(self) -> str:
        cases, workspace = self.cases, self.explorer.workspace
        weights = (
            workspace.whole.weights if workspace.roles.weight or workspace.roles.count else None
        )
        parts = ["Rows"]
        if cases is not None:
            parts.append(count(len(cases)))
            if (weights is not None or cases.weights is not None) and len(cases) < 100_000:
                sizes = cases.each_weight * (1.0 if weights is None else weights[cases.rows])
                parts[-1] = f"{count(float(sizes.sum()))} in {parts[-1]} lines"
        if self.choice.only_wrong:
            parts.append("misclassified" if workspace.tree.classes else "missed by over 2 RMSE")
        if self.choice.search:
            parts.append(f"matching '{self.choice.search}'")
        return " · ".join([*parts, rule(self.explorer.path)] if self.explorer.path else parts)

    def legend(self) -> Line:
        if self.choice.search or self.choice.only_wrong:
            return [("Esc", "key"), (" shows all rows", "dim")]
        workspace, cases = self.explorer.workspace, self.cases
        meanings = {}
        if workspace.parts.held is not None:
            meanings["*"] = "set apart, but seen" if workspace.is_test_seen else "held out"
            if workspace.whole.counts is not None:
                meanings["*"] = f"some or all of its count is {meanings['*']}"
        if workspace.validation:
            meanings["v"] = "validation"
        if cases is not None and cases.weights is not None:
            meanings["×"] = "the part of a row with a gap that is here"
        line: Line = []
        for mark, meaning in meanings.items():
            line += [(f"  {mark}" if line else mark, "key"), (f" {meaning}", "dim")]
        return line

    def length(self) -> int:
        return 0 if (rows := self.rows) is None else len(rows)

    def action_sideways(self, step: int) -> None:
        self.column = max(0, min(self.column + step, len(self._columns()) - 1))

    def action_choose(self) -> None:
        name, choice = self._columns()[self.column].name, self.choice
        if choice.sort_by != name:
            self.choice = replace(choice, sort_by=name, descending=False)
        else:
            again = not choice.descending
            self.choice = replace(choice, sort_by=name if again else None, descending=again)

    def back(self) -> bool:
        narrowed = bool(self.choice.search or self.choice.only_wrong)
        self.choice = replace(self.choice, search="", only_wrong=False)
        return narrowed

    def draw(self, width: int, height: int) -> Page:
        rows, columns = self.rows, self._columns()
        entry = self.explorer.highlighted
        picked = entry.name if entry else None
        sight = self.in_sight(height - 1)
        shown: list[int] = [] if rows is None else rows[sight.start : sight.stop].tolist()
        outcomes = [self._outcome(row) for row in shown]
        marks = self._marks(shown, sight)
        number_width = len(str(self.explorer.workspace.table.length))
        number_width += max(map(len, marks), default=1)
        target_width = max([self._width(columns[0]), *(width_of(text) for text, _ in outcomes)])
        target_width = min(target_width, width // 3)
        first, others = self._columns_in_sight(columns, width - number_width - target_width - 4)
        widths = [target_width, *(self._width(column) for column in others)]
        heading: Line = [(" " * (number_width + 1), "")]
        for column, room in zip([columns[0], *others], widths, strict=True):
            arrow = "↑↓"[self.choice.descending] * (column.name == self.choice.sort_by)
            style = "accent bold" if column.name == picked else "heading"
            at_cursor = self.has_keys and column is columns[self.column]
            text = _aligned(column, arrow + column.name, room)
            heading += [(" ", ""), (text, style + (" cursor" if at_cursor else "")), (" ", "")]
        lines = []
        for row, mark, (outcome, style) in zip(shown, marks, outcomes, strict=True):
            line = [
                (str(row + 1).rjust(number_width - len(mark)) + mark[0], "dim"),
                (mark[1:], "key"),
                (f" {_aligned(columns[0], outcome, target_width)} ", style),
            ]
            for column, room in zip(others, widths[1:], strict=True):
                text = _aligned(column, cell_text(column, row) or MISSING, room)
                line.append((f" {text} ", "accent" if column.name == picked else ""))
            lines.append(line)
        if not shown:
            text = "No rows." if rows is not None else self.explorer.waiting_text("rows")
            return Page([heading, [(f"  {text}", "dim")]], left=first)
        page = replace(self.listing([heading], sight, lines, width), left=first)
        return page if self.has_keys else replace(page, lines=[heading, *indented(lines)])

    def _columns_in_sight(self, columns: list[Column], room: int) -> tuple[int, list[Column]]:
        """Scrolled as little as shows the whole of the column under the cursor."""
        wanted = start = max(self.column, 1)
        used = self._width(columns[wanted]) + 2
        while start > min(max(self.page.left, 1), wanted):
            used += self._width(columns[start - 1]) + 2
            if used > room:
                break
            start -= 1
        sight: list[Column] = []
        for column in columns[start:]:
            # Part of a word can still be read, but part of a number would mislead.
            if sight and room < min(self._width(column) + 1, 12 if column.is_categorical else 99):
                break
            sight.append(column)
            room -= self._width(column) + 2
        return start, sight

    def _width(self, column: Column) -> int:
        """From rows spread through the table, so that columns stay put as the rows change."""
        if column not in self._widths:
            sample = range(0, len(column.values), 1 + len(column.values) // 48)
            texts = [*column.levels[:200], *(cell_text(column, row) for row in sample)]
            widest = max(map(width_of, texts)) + (not column.is_categorical)
            self._widths[column] = min(max(widest, width_of(column.name) + 1), WIDEST_COLUMN)
        return self._widths[column]

    def _outcome(self, row: int) -> tuple[str, str]:
        """The row's target or, if it has none, the tree's prediction."""
        tree, target = self.explorer.tree, self.explorer.workspace.train.target
        if text := cell_text(target, row):
            return text, f"class:{target.values[row]}" if tree.classes else "bold"
        ends = ends_of(tree, self.explorer.workspace.table.row(row, tree.columns))
        return f"{MISSING} → {prediction(tree, ends.estimate(0))}", "dim"

    def _mark(self, row: int) -> str:
        parts = self.explorer.workspace.parts
        marks = (("*", parts.held), ("v", parts.validating))
        return next((mark for mark, weights in marks if weights is not None and weights[row]), " ")

    def _marks(self, shown: list[int], sight: range) -> list[str]:
        """After each row's number: whether it is set apart, and how much of it is here."""
        marks, cases = list(map(self._mark, shown)), self.cases
        if cases is None or cases.weights is None:
            return marks
        parts = cases.weights[sight.start : sight.stop].tolist()
        texts = [
            "" if part > 1 - 1e-9 else f"×{part:.3f}" if part > 5e-4 else "×<.001" for part in parts
        ]
        return [f"{mark}{text:<6}" for mark, text in zip(marks, texts, strict=True)]


def _aligned(column: Column, text: str, width: int) -> str:
    return fit(text, width, "left" if column.is_categorical else "right")
