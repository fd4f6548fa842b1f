"""The second tour: from overfitting, through pruning, to a forest."""

from __future__ import annotations

from dataclasses import replace

from tui_tree.classroom.touring import CHANGED, WANDERING, Stage, Tour
from tui_tree.text import count, leaves_text, percent
from tui_tree.ui.app import ExplorerApp
from tui_tree.views.forest.text import error_text
from tui_tree.views.forest.widget import ForestView, Tab
from tui_tree.views.pruning.widget import PruningView


class ForestTour(Tour):
    # With some seeds, pruning costs a little on so few test rows. This one shows what it is for.
    data, choices, steps = "carseats", {"algorithm": "cart", "prune": "none", "seed": 4}, 10

    def __init__(self, app: ExplorerApp) -> None:
        super().__init__(app)
        self.has_stepped = self.has_seen_importance = False

    def stage(self) -> Stage:
        workspace, main = self.explorer.workspace, self.app.main
        method = replace(
            workspace.settings, test=0.0, test_where=None, seed=self.start.settings.seed
        )
        if not self.is_same_question or method != self.start.settings:
            return CHANGED
        if isinstance(main.lower, ForestView):
            return self._in_forest(main.lower)
        if self.has_seen_importance:
            words = (
                "Finished. A full tree overfits; pruning keeps it small enough to read; a forest "
                "usually predicts best, but can't be read. Press {o} for other data, or {Esc} to "
                "end the tour."
            )
            return Stage(10, words, "hitters does all this for a number. {o} opens it.")
        stage = self._with_one_tree()
        is_away = main.is_zoomed or main.has_view
        return WANDERING if is_away and not isinstance(main.lower, PruningView) else stage

    def _with_one_tree(self) -> Stage:
        workspace, tree = self.explorer.workspace, self.explorer.tree
        if workspace.is_test_seen or (tree.root.split and not workspace.test):
            words = "A fair test needs rows that had no part in the tree. Press {u} to undo."
            return Stage(0, words, CHANGED.hint)
        if not workspace.test_fit:
            words = (
                f"Which of these {count(workspace.whole.size)} stores sell many car seats? To "
                "judge a tree, we need rows that it has never seen. Press {H} and then {Enter} to "
                "*hold out* 30% as a *test*."
            )
            return Stage(1, words, "{H} is a capital, so hold Shift. Its first choice is 30%.")
        fits = workspace.train_fit, workspace.test_fit
        train, test = (percent(each.figure() or 0) for each in fits)
        size = leaves_text(len(tree.leaves))
        if any(node.pruned for node in tree.nodes):
            words = (
                f"With {size}, the tree gets {train} of its own rows right, and {test} of the "
                "test. Pruning is one cure. Another is to grow many trees and let them vote. "
                "Press {f} for a *forest*."
            )
            return Stage(5, words, "The figures are in the top lines. {u} brings the leaves back.")
        if not all(tree.nodes[leaf].summary.is_pure for leaf in tree.leaves):
            keys = "{1}, {Home} and then {a}" if self.explorer.number else "{a}"
            words = (
                f"The tree learns from the other {count(workspace.train.size)} rows, the "
                f"*training* rows. Press {keys} to grow it until every leaf is pure."
            )
            return Stage(2, words, "{a} makes every split for you, the best one at each node.")
        if not isinstance(self.app.main.lower, PruningView):
            words = (
                f"With {size}, it gets {train} of the training rows right, but only {test} of the "
                "test. It has learned their noise too: that is *overfitting*. Press {X} to see how "
                "smaller trees do."
            )
            return Stage(3, words, "{X} is a capital. Small x would remove this node's split.")
        words = (
            "More leaves always fit the training rows better. On rows set aside in turn "
            f"(*cross-validated*), it peaks at ◆. {self._press('{Enter}')} to *prune* to there."
        )
        return Stage(4, words, "{3} gives the chart the keys, and {B} goes to the best size.")

    def _in_forest(self, view: ForestView) -> Stage:
        if not (forest := view.shown):
            words = "The forest isn't grown yet. If it has stopped, press {f} twice."
            return Stage(0, words, "It takes a moment. {Esc} stops it.")
        self.has_stepped |= view.count < len(forest)
        turn = self._press("{Space}")
        hint = "{3} gives the forest the keys. Its pages are named along the bottom of its frame."
        if view.tab is Tab.TREE:
            words = (
                "Each tree grows on its own random sample of the rows, and each node may use only "
                f"a few attributes, so the trees differ: see with {{→}}. {turn} for their vote."
            )
            return Stage(7, words, hint)
        if view.tab is Tab.VOTE:
            words = (
                "A sample misses about a third of the rows. Only the trees that missed a row vote "
                f"on it, so this *out-of-bag* error is fair. {{↓}} shows others. {turn} to go on."
            )
            return Stage(8, words, hint)
        if view.tab is Tab.IMPORTANCE:
            self.has_seen_importance = True
            words = (
                "Which attributes matter? Shuffle one, and see how much worse the trees do: that "
                "is its *importance*. Press {f} to close the forest."
            )
            return Stage(9, words, hint)
        error = error_text(forest.recipe, forest.errors[view.count - 1])
        if not self.has_stepped:
            words = (
                f"Together, {len(forest)} unpruned trees get {error} wrong. The thin line is one "
                f"such tree. {self._press('{→}')} to start again from one, and hold it to add more."
            )
        else:
            words = (
                "Each tree overfits, but in its own way, so their mistakes are outvoted as {→} "
                f"adds more. {turn} to look at one."
            )
        return Stage(6, words, hint)

    def _press(self, key: str) -> str:
        main = self.app.main
        return f"Press {key}" if main.active is main.lower else f"Press {{3}} and then {key}"
