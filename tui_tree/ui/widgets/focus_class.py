"""The class whose share a view shows."""

from functools import partial

from tui_tree.engine.tree import Tree
from tui_tree.errors import UserError
from tui_tree.text import percent
from tui_tree.ui.explorer import Explorer
from tui_tree.ui.modals.picker import Option, Picker
from tui_tree.ui.view import View
from tui_tree.ui.widgets.pane import PaneKey
from tui_tree.views.segments.arithmetic import usual_focus

FOCUS_KEY = PaneKey(("f",), "class", "Follow another class", "change_focus")


class FocusView(View):
    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        self._focus: dict[tuple[str, tuple[str, ...]], int | None] = {}

    @property
    def focus(self) -> int | None:
        """A class's index, or None for each node's own."""
        tree = self.explorer.tree
        return self._focus.get((tree.target, tree.classes), usual_focus(tree))

    def change_focus(self) -> None:
        tree = self.explorer.tree
        if not tree.classes:
            raise UserError("The target is a number, so it has no classes.")
        if len(tree.classes) == 2:
            self._follow(tree, 1 - (self.focus or 0))
            return
        shares = tree.root.summary.probabilities().tolist()
        options = [
            Option("Its own", "The class that each node predicts", partial(self._follow, tree))
        ]
        options += [
            Option(name, f"{percent(shares[at])} of the rows", partial(self._follow, tree, at))
            for at, name in enumerate(tree.classes)
        ]
        selected = 0 if self.focus is None else self.focus + 1
        self.host.show(Picker(self.host, "Follow which class?", options, selected))

    def _follow(self, tree: Tree, index: int | None = None) -> None:
        self._focus[tree.target, tree.classes] = index
