"""A forest, a tree at a time: its error and its attributes, each tree, and the working."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from enum import StrEnum

from tui_tree.describing.chosen import method_text
from tui_tree.describing.tree_lines import TreeLines
from tui_tree.drawing.lines import Line, indented, side_by_side, wrapped
from tui_tree.engine.forest.forest import Forest, grow_forest
from tui_tree.engine.forest.growing import Recipe
from tui_tree.engine.grow import contending
from tui_tree.engine.progress import Progress
from tui_tree.engine.tree import Tree
from tui_tree.errors import UserError
from tui_tree.ui.explorer import Explorer
from tui_tree.ui.keyboard import bound, bound_pair
from tui_tree.ui.modals.form import Field, Form, choice_line
from tui_tree.ui.widgets.chart import SAVE, ChartView, NoChart
from tui_tree.ui.widgets.lines import Page
from tui_tree.ui.widgets.pane import ListPane
from tui_tree.views.forest.arithmetic import (
    ALL,
    method_alone,
    next_wrong,
    recipe_for,
    single_tree_error,
    tree_count,
    usual_attributes,
)
from tui_tree.views.forest.chart import ForestChart
from tui_tree.views.forest.text import SINGLE, attribute_table, reading, recipe_text, sample_text
from tui_tree.views.forest.working import Vote, importance_lines, vote_lines

FEW_TREES, FEW_FROM_ROWS = 10, 10_000
"""A large table starts with a small forest, so that there is soon something to see."""
NARROWEST_TABLE, WIDEST_TABLE = 29, 52


class Tab(StrEnum):
    FOREST = "forest"
    TREE = "tree"
    VOTE = "vote"
    IMPORTANCE = "importance"


class ForestView(ChartView, ListPane):
    """The cursor is on an attribute."""

    BINDINGS = [
        *bound_pair("left", "right", "sideways", "Take a tree away, or add the next", "trees"),
        bound("space", "change", "Turn to the newest tree, a row's vote, an importance", "page"),
        *bound_pair("up", "down", "move", "Choose an attribute or a row, or scroll the tree"),
        bound("enter", "choose", "Open the working, the whole tree or the next wrong vote"),
        bound("B", "bagging", "Switch between bagging and a random forest", "bagging"),
        bound("N", "numbers", "Set the number of trees, and of attributes at a node", "size"),
        SAVE,
    ]
    needs_rows = True

    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        self.tab = Tab.FOREST
        self.count = 0
        """How many of the trees are in the forest so far."""
        self.shown: Forest | None = None
        self._trees: int | None = None
        self._attributes: int | None = None
        self._is_bagging = self._is_whole_tree = False
        self._names: list[str] = []
        self._case = self._first_node = 0

    def _recipe(self) -> Recipe:
        workspace = self.explorer.workspace
        # Columns may have gone since the number was set.
        wanted = self._attributes and min(self._attributes, len(contending(workspace.train)))
        return recipe_for(
            workspace.train.sample, workspace.settings, ALL if self._is_bagging else wanted
        )

    def _tree_count(self, recipe: Recipe) -> int:
        usual = FEW_TREES if len(recipe.dataset.rows) > FEW_FROM_ROWS else None
        with suppress(UserError):  # The rows may have grown since the number was set.
            return tree_count(recipe, self._trees or usual)
        return tree_count(recipe)

    def _forest(self) -> Forest:
        try:
            recipe = self._recipe()
        except UserError as error:
            raise NoChart(str(error)) from error
        size = self._tree_count(recipe)
        forest = self.explorer.fetch(
            "forest",
            (recipe, size),
            lambda progress: grow_forest(recipe, size, progress),
            label="Growing the forest",
        )
        if forest is None:
            raise self.waiting("forest")
        return forest

    def single(self) -> float | None:
        train, settings = self.explorer.workspace.train, self.explorer.workspace.settings
        return self.explorer.fetch(
            "single tree",
            (train, method_alone(settings)),
            lambda progress: single_tree_error(train.sample, settings, progress),
            label="Cross-validating one tree",
            keeps_rows=False,
        )

    def _tree(self, forest: Forest) -> Tree:
        number = self.count - 1
        tree = self.explorer.fetch(
            "forest tree",
            (forest, number),
            lambda progress: forest.tree(number, progress),
            self.explorer.unpruned_cost,
            label="Growing that tree again",
        )
        if not tree:
            raise self.waiting("forest tree")
        return tree

    def follow(self) -> None:
        before, self.shown = self.shown, None
        with suppress(NoChart):
            self.shown = forest = self._forest()
            self.single()
            if forest is not before:
                self.count, self._names = len(forest), list(forest.importance(len(forest)))
                self._case = min(self._case, len(forest.recipe.rows) - 1)
        if self.tab is Tab.FOREST:
            super().follow()
        self.cursor = max(0, min(self.cursor, self.length() - 1))

    def length(self) -> int:
        return len(self._names)

    def title(self) -> str:
        with suppress(UserError):
            return recipe_text(self._recipe())
        return "Forest"

    def chart_legend(self) -> Line:
        """The single tree is one that the method grows, and needn't be the one on the screen."""
        method = method_text(method_alone(self.explorer.workspace.settings))
        single = [(f" {SINGLE}: {method}", "dim")] if self.tab is Tab.FOREST else []
        return [*choice_line(Tab, self.tab), *single]

    def chart_page(self, width: int, height: int) -> Page:
        forest = self._forest()
        if self.tab is Tab.FOREST:
            return self._overview(forest, width, height)
        if self.tab is Tab.TREE:
            return self._newest_tree(forest, width, height)
        if self.tab is Tab.VOTE:
            lines = vote_lines(Vote(forest, self.count, self._case), width - 2, height)
        else:
            name = self._names[self.cursor]
            lines = importance_lines(forest, self.count, name, width - 2, height)
        return Page(indented(lines))

    def _overview(self, forest: Forest, width: int, height: int) -> Page:
        single, sight = self.single(), self.in_sight(height - 2)
        room = min(max(width * 48 // 100, NARROWEST_TABLE), WIDEST_TABLE)
        names = self._names[sight.start : sight.stop]
        heading, *items = attribute_table(forest, self.count, names, room - 2)
        table = self.listing(indented([heading]), sight, items, room).lines
        chart = ForestChart(forest, single).lines(self.count, width - room, height - 1)
        lines = [[(" ", ""), *reading(forest, self.count, single, width - 1)]]
        lines += side_by_side(chart, table, width - room)
        return Page(lines, sight, self.length(), first_line=2)

    def _newest_tree(self, forest: Forest, width: int, height: int) -> Page:
        above = wrapped(sample_text(forest, self.count - 1), width - 2)
        tree, room = self._tree(forest), max(height - len(above), 1)
        numbers = list(range(len(tree.nodes)))
        if not self._is_whole_tree and len(numbers) > room:
            levels = max(sorted(tree.depths)[room], 2)
            numbers = [number for number in numbers if tree.depths[number] < levels]
        first = max(0, min(self._first_node, len(numbers) - room))
        shown = numbers[first : first + room]
        deepest = max(tree.depths[number] for number in numbers)
        shut = frozenset(number for number in shown if tree.depths[number] == deepest)
        names = forest.recipe.dataset.table.by_name
        drawn = TreeLines(tree, shut, None, "", self.explorer.shows_counts, names)
        lines = indented([*above, *drawn.lines(shown, shown[0], width - 2)[1]])
        return Page(lines, range(first, first + len(shown)), len(numbers), len(above))

    def picture(self) -> tuple[str, Callable[[Progress], str]]:
        chart, count = ForestChart(self._forest(), self.single()), self.count
        caveat = self.caveat()
        return "out-of-bag-error", lambda _: chart.svg(count, caveat)

    def action_sideways(self, step: int) -> None:
        """After the last tree comes the first, so holding the key grows the forest again."""
        self.count = (self.count + step - 1) % len(self._forest()) + 1
        self._first_node = 0

    def action_change(self) -> None:
        tabs = list(Tab)
        self.tab = tabs[(tabs.index(self.tab) + 1) % len(tabs)]

    def action_move(self, step: int) -> None:
        if self.tab is Tab.TREE:
            self._first_node = max(0, self.page.sight.start + step)
        elif self.tab is Tab.VOTE:
            recipe = self._forest().recipe
            rows = recipe.dataset.rows
            place = int(rows.searchsorted(recipe.rows[self._case])) + step
            self._case = int(recipe.rows.searchsorted(rows[max(0, min(place, len(rows) - 1))]))
        else:
            super().action_move(step)

    def clicked(self, x: int, y: int) -> None:
        if self.tab is Tab.FOREST:
            super().clicked(x, y)

    def action_choose(self) -> None:
        if self.tab is Tab.TREE:
            self._is_whole_tree = not self._is_whole_tree
        elif self.tab is Tab.VOTE:
            self._go_to_wrong_vote()
        else:
            self.tab = Tab.IMPORTANCE if self.tab is Tab.FOREST else Tab.FOREST

    def _go_to_wrong_vote(self) -> None:
        forest, count, case = self._forest(), self.count, self._case

        def go(found: int | None) -> None:
            if found is None:
                raise UserError("No vote is wrong.")
            if forest is self.shown:
                self._case = found

        cost = count * len(forest.recipe.rows)
        self.app.jobs.start(
            "votes", "Counting votes", lambda _: next_wrong(forest, count, case), go, cost
        )

    def back(self) -> bool:
        tab, self.tab = self.tab, Tab.FOREST
        return tab is not Tab.FOREST

    def action_bagging(self) -> None:
        self._is_bagging = not self._recipe().is_bagging
        if not self._is_bagging and self._recipe().is_bagging:
            self._attributes = None

    def action_numbers(self) -> None:
        recipe, workspace = self._recipe(), self.explorer.workspace

        def accept(texts: dict[str, str]) -> None:
            new = recipe_for(
                workspace.train.sample, workspace.settings, texts["Attributes"] or None
            )
            self._trees = tree_count(new, texts["Trees"] or None)
            self._attributes, self._is_bagging = new.attributes, False
            self.explorer.retry()

        usual = usual_attributes(workspace.train)
        fields = {
            "Trees": Field(str(self._tree_count(recipe)), hint="More trees only steady the vote."),
            "Attributes": Field(
                str(recipe.attributes),
                hint=f"How many each node draws to choose among. {usual} is usual here, and "
                f"{ALL} is bagging.",
            ),
        }
        self.app.show(Form("The forest", fields, accept, "grow"))
