"""The class whose share a view shows."""

from functools import partial

from tui_tree.engine.tree import Tree
from tui_tree.errors import UserError
from tui_tree.text import percent
from tui_tree.ui.explorer import Explorer
from tui_tree.ui.keyboard import bound
from tui_tree.ui.modals.picker import Option, Picker
from tui_tree.ui.widgets.pane import View

FOCUS_KEY = bound("f", "change_focus", "Follow another class", "class")


class FocusView(View):
    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        self._followed_classes: dict[tuple[str, tuple[str, ...]], int | None] = {}

    @property
    def focus_class(self) -> int | None:
        """A class's index, or None for each node's own."""
        tree = self.explorer.tree
        return self._followed_classes.get((tree.target, tree.classes), tree.focus)

    def action_change_focus(self) -> None:
        tree = self.explorer.tree
        if not tree.classes:
            raise UserError("The target is a number, so it has no classes.")
        if len(tree.classes) == 2:
            self._take_class(tree, 1 - (self.focus_class or 0))
            return
        shares = tree.root.summary.probabilities().tolist()
        options = [
            Option("Its own", "The class that each node predicts", partial(self._take_class, tree))
        ]
        options += [
            Option(name, f"{percent(shares[at])} of the rows", partial(self._take_class, tree, at))
            for at, name in enumerate(tree.classes)
        ]
        selected = 0 if self.focus_class is None else self.focus_class + 1
        self.app.show(Picker("Follow which class?", options, selected))

    def _take_class(self, tree: Tree, index: int | None = None) -> None:
        self._followed_classes[tree.target, tree.classes] = index
