"""The first tour: from impurity to a finished tree."""

from __future__ import annotations

from tui_tree.classroom.differences import compare_with_algorithm
from tui_tree.classroom.touring import CHANGED, UNDO, WANDERING, Stage, Tour
from tui_tree.describing.digits import for_gain, written
from tui_tree.describing.prediction import typical
from tui_tree.engine.impurity import impurities, remaining
from tui_tree.engine.ranking import Entry
from tui_tree.language.labels import label, rule
from tui_tree.text import count, short_number
from tui_tree.ui.app import ExplorerApp
from tui_tree.views.entropy_chart.widget import EntropyView
from tui_tree.views.working.widget import WorkingView
from tui_tree.workspace.node import NodeView, node_view

BRACKETS = "The square-bracket keys, {[} and {]}, move ▸ up and down the ranking."
SPLIT = "{s} asks the highlighted question, and each answer becomes a branch."
ARROWS = (
    "{↓} and {↑} move ▸ in the tree. A mixed leaf's bar has two patterns, and a pure one's one."
)


class FirstTour(Tour):
    data, choices, steps = "golf", {"algorithm": "id3"}, 11

    def __init__(self, app: ExplorerApp) -> None:
        super().__init__(app)
        self.root = node_view(self.start.train, (), self.start.settings.scoring)
        self.best = self.root.ranking.entries[0]
        self.seen: set[str] = set()

    def stage(self) -> Stage:
        workspace, view, entry = (
            self.explorer.workspace,
            self.explorer.view,
            self.explorer.highlighted,
        )
        if not self.is_same_question or workspace.test:
            return CHANGED
        if not view or not entry:
            return Stage(0, "Press {Esc} to end the tour.", UNDO)
        if workspace.tree.root.split:
            return self._stray_split() or self._growing(view, entry)
        return self._choosing(entry)

    def _choosing(self, entry: Entry) -> Stage:
        """Before the first split."""
        lower, best = self.app.main.lower, self.best
        before, gain = short_number(self.root.ranking.impurity), short_number(entry.score)
        shown = "working" if isinstance(lower, WorkingView) else ""
        shown = "chart" if isinstance(lower, EntropyView) else shown
        self.seen |= {shown, entry.name}
        if shown == "working":
            hint = "A branch counts for its share of the 14 days, so a large one matters more."
            return Stage(4, self._about_working(entry) + self._next_after_working(), hint)
        if shown == "chart":
            hint = "The line is the entropy before the split. The lower the blocks, the more gain."
            return Stage(5, self._about_chart(entry), hint)
        if self.app.main.is_zoomed or self.app.main.has_view:
            return WANDERING
        if self.seen <= {"", best.name}:
            counts = self.root.ranking.summary.counts
            assert counts is not None
            no, yes = map(count, counts.tolist())
            words = (
                f"When do people play golf? The days above are a mix: {yes} Yes, {no} No. "
                "*Entropy* measures such *impurity*, from 0 (all alike) to 1 (half and half). "
                f"Here it is {before}. Press {{]}} to see if {self._runner_up} helps."
            )
            return Stage(1, words, BRACKETS)
        if entry.name != best.name:
            return Stage(6 if "chart" in self.seen else 2, self._about_rival(entry), BRACKETS)
        if "working" not in self.seen:
            words = (
                f"The ranking lists each *attribute* by its gain, and {best.name} wins with "
                f"{gain}: one of its branches is all Yes. Where does that number come from? "
                "Press {w} to see the working."
            )
            return Stage(3, words, "{w} opens the sums behind the highlighted gain, below.")
        if "chart" not in self.seen:
            words = "A gain can also be seen as an area. Press {e} for the entropy chart."
            return Stage(4, words, "{e} draws the highlighted attribute's branches, below.")
        words = (
            "A decision tree starts with the question that gains the most. "
            f"Press {{s}} to *split* the rows on {best.name}."
        )
        return Stage(6, words, SPLIT)

    def _about_chart(self, entry: Entry) -> str:
        """A branch can be more mixed than its parent, and what it has over the line is a loss."""
        before, trial = self.root.ranking.impurity, self.explorer.trial
        tallest = impurities(trial.branches, self.start.settings.criterion).max() if trial else 0
        excess = ", less what sticks out above it," if tallest > before else ""
        return (
            "Each branch is a block, as wide as its rows and as tall as its entropy. The space "
            f"under the line{excess} is the gain, {short_number(entry.score)}. Compare with {{]}} "
            "and {[}, then press {e} to close the chart."
        )

    @property
    def _runner_up(self) -> str:
        return self.root.ranking.entries[1].name

    def _about_rival(self, entry: Entry) -> str:
        back = f"Press {{[}} until {self.best.name} is highlighted."
        if entry.set_aside:
            return (
                f"{entry.name} only numbers the rows, so it would say nothing about a new day. "
                f"That is why it is set aside. {back}"
            )
        return (
            f"Asking about {entry.name} sorts the days into {entry.ways} *branches*, shown on the "
            f"right. They are less mixed: entropy falls by {short_number(entry.score)}, which is "
            f"the *gain*. Can we do better? {back}"
        )

    def _about_working(self, entry: Entry) -> str:
        trial = self.explorer.trial
        after = remaining(trial.branches, self.start.settings.criterion) if trial else 0.0
        digits = for_gain(self.root.ranking.impurity, after, entry.score)
        before, left = (written(digits.operand(n)) for n in (self.root.ranking.impurity, after))
        gain = written(digits.result(entry.score))
        return (
            "Each branch has its own entropy. Weighted by their rows, they average "
            f"{left}. The gain is the entropy that went away: {before} − {left} = {gain}. "
        )

    def _next_after_working(self) -> str:
        if "chart" in self.seen:
            return "Press {w} to close the working."
        return "Press {e} to see the same thing as a picture."

    def _stray_split(self) -> Stage | None:
        tree = self.explorer.tree
        wrong = [
            difference
            for difference in compare_with_algorithm(
                tree, self.start.train, self.start.settings
            ).differences
            if difference.made
        ]
        if not wrong:
            return None
        made, wanted = wrong[0].made, wrong[0].wanted
        assert made
        verdict = f"{wanted.columns[0]} would do better" if wanted else "none is needed"
        words = (
            f"You are free to split on {' and '.join(made.columns)}, but {verdict} there, and "
            "the tour builds the best tree. Press {u} to undo."
        )
        return Stage(0, words, UNDO)

    def _growing(self, view: NodeView, entry: Entry) -> Stage:
        """After the first split."""
        explorer, tree = self.explorer, self.explorer.tree
        mixed = [leaf for leaf in tree.leaves if not tree.nodes[leaf].summary.is_pure]
        if not mixed:
            hint = (
                "The second tour is about trees that fit too well. Press {:} and type forest tour."
            )
            return Stage(11, self._finished(), hint)
        if explorer.number in mixed:
            is_last = len(mixed) == 1
            return Stage(10 if is_last else 9, self._at_mixed_leaf(view, entry, is_last), SPLIT)
        goal = mixed[0]
        name = label(tree.path(goal)[-1])
        if len(mixed) == 1:
            words = (
                "Both new leaves are pure, so that part is done. Your turn: one leaf's bar is "
                f"still mixed. {self._way_to(goal)} until you reach it."
            )
            return Stage(10, words, f"It is {name}, which still has both No and Yes.")
        if explorer.node.children:
            words = (
                "Each branch ends in a *leaf*, whose bar shows its mix of No "
                f"and Yes. {self._way_to(tree.leaves[0])} to visit the first."
            )
            return Stage(7, words, ARROWS)
        node = explorer.node.summary
        words = (
            f"All {count(node.size)} days here say {typical(tree, node)}, so the entropy is 0. "
            "This leaf is *pure*, and needs no more questions. "
            f"{self._way_to(goal)} to go to {name}, which is still mixed."
        )
        return Stage(8, words, ARROWS)

    def _way_to(self, number: int) -> str:
        arrow = "{↓}" if number > self.explorer.number else "{↑}"
        return (
            f"Press {{1}} and then {arrow}"
            if self.app.main.active is not self.app.main.tree_pane
            else f"Press {arrow}"
        )

    def _at_mixed_leaf(self, view: NodeView, entry: Entry, is_last: bool) -> str:
        best, size = view.ranking.entries[0], count(view.ranking.summary.size)
        press = "Press {s} to split on it."
        if entry.name != best.name:
            press = "Press {[} until it is highlighted, and then {s}."
        if is_last:
            return f"Each branch asks its own best question, and here that is {best.name}. {press}"
        return (
            f"The same idea again, with only these {size} days. The ranking has changed: "
            f"{best.name} now gains {short_number(best.score)}, all the entropy there is. {press}"
        )

    def _finished(self) -> str:
        tree = self.explorer.tree
        leaf = tree.leaves[-1]
        answer = typical(tree, tree.nodes[leaf].summary)
        return (
            f"Finished: all {len(tree.leaves)} leaves are pure. To predict a new day, follow its "
            f"branches: if {rule(tree.path(leaf))}, then {answer}. Press {{Q}} for a quiz, {{o}} "
            "for other data or tours, or {Esc} to end the tour."
        )
