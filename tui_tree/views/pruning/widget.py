"""The fit against size, to see overfitting and to prune; and each node's pruning, step by step."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar
from weakref import WeakSet

from tui_tree.drawing.lines import Line, clipped, indented, wrapped
from tui_tree.engine.learn import FOLDS, growths
from tui_tree.engine.progress import Progress
from tui_tree.engine.prune import cut_back
from tui_tree.engine.retrace import is_judged_by_brier
from tui_tree.engine.settings import Pruning
from tui_tree.engine.sizes import SizeCurve
from tui_tree.engine.tree import Tree
from tui_tree.errors import UserError
from tui_tree.language.labels import rule
from tui_tree.text import counted, leaves_text
from tui_tree.ui.explorer import COLUMN_COST, Explorer, UndoState
from tui_tree.ui.keyboard import bound, bound_pair
from tui_tree.ui.widgets.chart import SAVE, ChartView, NoChart
from tui_tree.ui.widgets.lines import Page
from tui_tree.ui.widgets.pane import TextPane, View
from tui_tree.views.pruning.arithmetic import Review, Rule, curve_for, index_of, judged_for
from tui_tree.views.pruning.chart import PruningChart, plotted_measure
from tui_tree.views.pruning.table import end_of_rule, sequence_name, sequence_text, stand_in
from tui_tree.views.pruning.working import working_lines, working_title
from tui_tree.workspace.state import Workspace
from tui_tree.workspace.testing import pruned_to

T = TypeVar("T")
ROOM_FOR_REMARKS = 18
TITLE_MARGIN = 8


class _Origin:
    """The tree that the two views set out from. What they find serves as they prune it."""

    def __init__(self, explorer: Explorer) -> None:
        self.explorer, self.tree = explorer, explorer.tree
        self.settings = explorer.workspace.settings
        self.pruned: WeakSet[Tree] = WeakSet()

    def fetch(
        self, slot: str, work: Callable[[Workspace, Progress], T], growths: int, label: str
    ) -> T:
        explorer, now = self.explorer, self.explorer.workspace
        is_ours = now.tree is self.tree or now.tree in self.pruned
        if not is_ours or now.settings != self.settings:
            self.tree, self.settings, self.pruned = now.tree, now.settings, WeakSet()
        tree, train = self.tree, now.train
        if not (tree.root.split or tree.root.pruned):
            raise NoChart("There is nothing to prune yet. Press a to grow the tree first.")

        def tried(progress: Progress) -> T | NoChart:
            try:
                return work(replace(now, tree=tree), progress)
            except UserError as reason:
                return NoChart(str(reason))

        growing = 12 * growths * (train.table.length + COLUMN_COST) * len(train.attributes)
        question, cost = (tree, train, now.test, now.settings), explorer.table_cost + growing
        found = explorer.fetch(slot, question, tried, cost, label, keeps_rows=False)
        if isinstance(found, NoChart) or not found:
            raise NoChart(str(found or explorer.waiting_text(slot)))
        return found


class PruningView(ChartView):
    BINDINGS = [
        *bound_pair("left", "right", "sideways", "Choose a smaller or larger tree", "size"),
        *bound_pair("up", "down", "move", "Go to the very next size"),
        bound("enter", "choose", "Prune the tree to this size", "prune"),
        bound("space", "change", "Show the working at the selected node", "why"),
        bound("B", "reset", "Go to the best size, or to the smallest within 1 SE of it", "best"),
        SAVE,
    ]

    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        self.origin = _Origin(explorer)
        self._shown: PruningChart | None = None
        self._index = 0
        self._in_use: tuple[Tree | None, int | None] = (None, None)

    def title(self) -> str:
        tree, settings = self.explorer.tree, self.explorer.workspace.settings
        measure = plotted_measure(tree, is_judged_by_brier(tree, settings))
        sequence = sequence_name(settings, bool(tree.classes))
        title = f"{measure[0].upper()}{measure[1:]} against size · {sequence}"
        is_tight = len(title) > self.app.size.width - TITLE_MARGIN
        return title.replace(" against size", "") if is_tight else title

    def caveat(self) -> str:
        return "Folds of a sample" if self.explorer.workspace.sample_text else ""

    def chart_legend(self) -> Line:
        chart = self._chart()
        by_hand = chart.curve.path.tree.has_splits_by_hand and chart.curve.is_cross_validated
        return chart.key(stand_in(self.explorer.workspace.settings) if by_hand else "")

    def follow(self) -> None:
        tree, word = self.explorer.tree, self.explorer.workspace.test_word
        with suppress(NoChart):
            curve = self._curve()
            is_new = not self._shown or self._shown.curve is not curve
            if is_new:
                self._index = curve.chosen
            if is_new or self._in_use[0] is not tree:
                self._in_use = tree, index_of(curve, tree)
            if is_new or (self._shown and self._shown.test_word != word):
                self._shown = PruningChart(curve, word)

    def _chart(self) -> PruningChart:
        self._curve()  # It says why, if there is none.
        assert self._shown
        return self._shown

    @property
    def _cells(self) -> range:
        return self._chart().plot(self.size.width, max(self.size.height, 3) - 1).xs

    def _curve(self) -> SizeCurve:
        workspace = self.explorer.workspace
        each = growths(replace(workspace.settings, prune=Pruning.NONE))
        if workspace.validation:
            return self.origin.fetch("sizes", curve_for, each, "Validating")
        return self.origin.fetch("sizes", curve_for, FOLDS * each, "Cross-validating")

    def action_change(self) -> None:
        self.app.main.show(PruningStepsView)

    def action_reset(self) -> None:
        curve = self._chart().curve
        other = curve.one_se if curve.chosen == curve.best else curve.best
        is_there = self._index == curve.chosen and curve.is_cross_validated
        self._index = other if is_there else curve.chosen

    def action_move(self, step: int) -> None:
        smallest = len(self._chart().curve.leaves) - 1
        self._index = max(0, min(self._index - step, smallest))

    def action_sideways(self, step: int) -> None:
        chart = self._chart()
        share = chart.across.share(chart.curve.leaves[self._index]) + step / len(self._cells)
        self.action_move(step * max(step * (self._index - chart.nearest(share)), 1))

    def clicked(self, x: int, y: int) -> None:
        self._index = self._chart().nearest((x - self._cells.start + 0.5) / len(self._cells))

    def action_choose(self) -> None:
        chart, before = self._chart(), self.explorer.tree
        workspace = self.explorer.workspace
        if self._index == self._in_use[1]:
            raise UserError(
                f"The tree already has {chart.size(self._index)}. ← goes to a smaller one."
            )
        after = pruned_to(workspace, chart.curve, self._index)
        tree = after.tree
        verb = "Pruned" if len(tree.leaves) <= len(before.leaves) else "Grew back"
        said = f"{verb} from {_change_text(before, tree)}"
        if (lost := before.splits_by_hand - tree.splits_by_hand) > 0:
            said += f", removing {counted(lost, 'split')} made by hand"
        if after.is_test_seen and not workspace.is_test_seen:
            judge = "cross-validation" if chart.curve.is_cross_validated else "validation"
            said += (
                f". The test rows favour this size over {judge}'s, so they now count as seen; "
                "u undoes that"
            )
            if self._index == chart.curve.one_se:
                said += ". cv-1se, in A, prunes so without them"
        self.origin.pruned.add(tree)
        self.explorer.change(said + ".", lambda _: after)

    def chart_page(self, width: int, height: int) -> Page:
        chart = self._chart()
        reading = chart.reading(self._index, width - 1, self._index == self._in_use[1])
        remarks = self._remarks(width, height)
        plot = chart.lines(self._index, width, height - 1 - len(remarks))
        return Page([*indented([reading]), *plot, *remarks])

    def _remarks(self, width: int, height: int) -> list[Line]:
        text = sequence_text(self._chart().curve, self.explorer.workspace.settings)
        return indented(wrapped(text, width - 2, "dim")) if height >= ROOM_FOR_REMARKS else []

    def picture(self) -> tuple[str, Callable[[Progress], str]]:
        chart, index, settings = self._chart(), self._index, self.explorer.workspace.settings
        note = f"The trees tried: {sequence_name(settings, bool(self.explorer.tree.classes))}."
        note += f" {self.caveat()}." if self.caveat() else ""
        return "fit-against-size", lambda _: chart.svg(index, note)


class PruningStepsView(View, TextPane):
    BINDINGS = [
        bound("enter", "choose", "Go to the next cut or, once there, make it", "next cut"),
        *bound_pair("left", "right", "sideways", "Go to the split before, or the next", "node"),
        bound("B", "reset", "Grow back all that was pruned, to step through it", "grow back"),
        bound("space", "change", "Show the fit against size", "plot"),
    ]

    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        self._origin = self.app.main.view(PruningView).origin
        self._last: Review | None = None
        self._made: tuple[object, list[Line]] = (None, [])
        self._address = explorer.now.address

    def title(self) -> str:
        judged_by = Rule.of(self.explorer.workspace.settings.prune)
        return working_title(judged_by, end_of_rule(self.explorer.tree, self.explorer.number))

    def legend(self) -> Line:
        try:
            review = self._review()
        except NoChart:
            return []
        keys = self.way_in
        if not review.to_cut:
            has_cuts = len(review.tree.nodes) < len(review.judged.whole.nodes)
            again = [
                (" · ", "dim"),
                (f"{keys}B", "key"),
                (" grows it back, to step through", "dim"),
            ]
            return [("No cut is left to make", "dim"), *(again if has_cuts else [])]
        does = "cuts here" if review.to_cut[0] == self.explorer.number else "goes to the next"
        left = f"{counted(len(review.to_cut), 'cut')} to go"
        left = "Weakest link first" if review.judged.rule is Rule.ALPHA else left
        return [(f"{left} · ", "dim"), (f"{keys}Enter", "key"), (f" {does}", "dim")]

    def follow(self) -> None:
        if self._address != self.explorer.now.address:
            self._address, self.top = self.explorer.now.address, 0

    def _review(self) -> Review:
        each = growths(replace(self.explorer.workspace.settings, prune=Pruning.NONE))
        judged = self._origin.fetch("verdicts", judged_for, each, "Growing again")
        if not self._last or (self._last.judged, self._last.tree) != (judged, self.explorer.tree):
            self._last = Review(judged, self.explorer.tree)
        return self._last

    def lines(self, width: int) -> list[Line]:
        try:
            review = self._review()
        except NoChart as reason:
            return wrapped(str(reason), width, "dim")
        place = review.places[self.explorer.number]
        if self._made[0] != (review, place, width):
            self._made = (review, place, width), working_lines(review, place, width)
        return self._made[1]

    def action_change(self) -> None:
        self.app.main.show(PruningView)

    def action_sideways(self, step: int) -> None:
        review, number = self._review(), self.explorer.number
        onward = range(number + step, len(review.places) if step > 0 else -1, step)
        judged = (each for each in onward if review.judged.whole.children[review.places[each]])
        self.explorer.select(next(judged, number))

    def action_choose(self) -> None:
        review, now = self._review(), self.explorer.now
        if not review.to_cut:
            raise UserError("No cut is left to make. B grows back whatever was pruned.")
        if (number := review.to_cut[0]) != now.number:
            self._unfold(review.tree, number)
            self.explorer.select(number)
            return
        old = review.tree
        others = (each for each in review.to_cut if not number <= each < old.ends[number])
        following = next(others, number)
        where = clipped(rule(old.path(number)[-1:]), 30)
        last = " That was the last cut." if following == number else ""

        def work(_: Progress) -> UndoState:
            tree = cut_back(old, [number])
            self._origin.pruned.add(tree)
            said = f"Cut at {where}, from {_change_text(old, tree)}.{last}"
            return UndoState(replace(now.workspace, tree=tree), old.address(following), said)

        self._unfold(old, following)
        self.explorer.edit("Pruning", work)

    def action_reset(self) -> None:
        review = self._review()
        whole = review.judged.whole
        if len(whole.nodes) == len(review.tree.nodes):
            raise UserError("Nothing has been pruned from this tree.")
        first = next(iter(Review(review.judged, whole).to_cut), 0)
        said = f"Grew back from {_change_text(review.tree, whole)}."
        after = UndoState(replace(self.explorer.workspace, tree=whole), whole.address(first), said)
        self._origin.pruned.add(whole)
        self._unfold(whole, first)
        self.explorer.edit("Growing back", lambda _: after)

    def _unfold(self, tree: Tree, number: int) -> None:
        """So that the branches about to go are in sight."""
        for child in tree.children[number][:1]:
            self.explorer.folding.follow(tree, child, 0)


def _change_text(before: Tree, after: Tree) -> str:
    return f"{len(before.leaves):,} to {leaves_text(len(after.leaves))}"
