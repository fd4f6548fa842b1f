"""The key that sets the class of interest, for the views that show its share."""

from dataclasses import replace
from functools import partial

from tui_tree.drawing.lines import clipped
from tui_tree.errors import UserError
from tui_tree.text import leaves_text, percent
from tui_tree.ui.explorer import UndoState
from tui_tree.ui.keyboard import bound
from tui_tree.ui.modals.picker import Option, Picker
from tui_tree.ui.widgets.pane import View

FOCUS_KEY = bound("f", "change_focus", "Change the class of interest", "class")


class FocusView(View):
    def action_change_focus(self) -> None:
        tree = self.explorer.tree
        if not tree.classes:
            raise UserError("The target is a number, so it has no classes.")
        if len(tree.classes) == 2:
            self._take_class(tree.classes[1 - (tree.focus or 0)])
            return
        shares = tree.root.summary.probabilities().tolist()
        options = [Option("None", "Each node shows its own class", partial(self._take_class, None))]
        options += [
            Option(name, f"{percent(share)} of the rows", partial(self._take_class, name))
            for name, share in zip(tree.classes, shares, strict=True)
        ]
        heading = "Which class is of interest?"
        if tree.policy.cutoff is not None:
            heading += " Another drops the cutoff."
        self.app.show(Picker(heading, options, 0 if tree.focus is None else tree.focus + 1))

    def _take_class(self, name: str | None) -> None:
        now = self.explorer.now
        if name != now.workspace.settings.focus:
            self.explorer.edit("Working", lambda _: _refocused(now, name))


def _refocused(now: UndoState, name: str | None) -> UndoState:
    """A cutoff belongs to its class. Of two it is mirrored, and among more it has no equal."""
    before, cutoff = now.workspace, now.workspace.settings.cutoff
    said = "No focus" if name is None else f"Focus on {clipped(name, 12)}"
    if cutoff is not None:
        cutoff = round(1 - cutoff, 15) if len(before.tree.classes) == 2 else None
        said += ", no cutoff" if cutoff is None else f", cutoff {cutoff:g}"
    after = replace(before, settings=replace(before.settings, focus=name, cutoff=cutoff))
    differs = after.tree.predictions != before.tree.predictions
    if changed := int(differs[before.tree.leaves].sum()):
        said += f". The prediction changes in {leaves_text(changed)}"
    elif before.settings.cutoff is not None:
        said += ". Each leaf predicts as before"
    return UndoState(after, now.address, said + ".")
