"""Getting about the screen."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from tui_tree.errors import UserError
from tui_tree.ui.commands.unsaved import asking_first
from tui_tree.ui.modals.prompt import Prompt
from tui_tree.ui.widgets.pane import View
from tui_tree.ui.widgets.rows import RowsPane

if TYPE_CHECKING:
    from tui_tree.ui.app import ExplorerApp


def next_pane(app: ExplorerApp, step: int) -> None:
    panes = app.main.panes
    app.main.go_to(panes[(panes.index(app.main.active) + step) % len(panes)])


def next_sibling(app: ExplorerApp, step: int) -> None:
    explorer, tree = app.explorer, app.explorer.tree
    if explorer.number:
        siblings = tree.children[tree.parents[explorer.number]]
        explorer.select(siblings[(tree.branches[explorer.number] + step) % len(siblings)])


def open_level(app: ExplorerApp) -> None:
    if not app.explorer.folding.open_level():
        app.say("Every level is open.")


def close_level(app: ExplorerApp) -> None:
    explorer = app.explorer
    explorer.folding.close_level()
    explorer.select(explorer.folding.nearest(explorer.number))


def switch_counts(app: ExplorerApp) -> None:
    if not app.explorer.tree.classes:
        raise UserError("The target is a number, so it has no classes to count.")
    app.explorer.shows_counts = not app.explorer.shows_counts


def switch_empty(app: ExplorerApp) -> None:
    explorer = app.explorer
    explorer.shows_empty = not explorer.shows_empty
    shown = "shown: a row with such a value gets the prediction of the node above"
    app.say(
        f"Branches that no training row takes are {shown if explorer.shows_empty else 'hidden'}."
    )


def toggle_view(app: ExplorerApp, kind: type[View], focus: bool) -> None:
    if type(app.main.lower) is kind:
        app.main.close_view()
    else:
        app.main.show(kind, focus)


def back(app: ExplorerApp) -> None:
    """Out of the innermost thing: slow work, selected text, a filter, the zoom or a view."""
    main = app.main
    if slots := [slot for slot in app.jobs.running if slot != "save"]:
        for slot in slots:
            app.jobs.cancel(slot)
        app.say("Cancelled.")
    elif main.selections:
        main.clear_selection()
    elif not app.opened or main.active.back() or main.lower.back():
        return
    elif main.is_zoomed:
        zoom(app)
    elif main.has_view:
        main.close_view()
    else:
        main.go_to(main.tree_pane)
        app.explorer.retry()
        if app.guide:
            app.guide.leave()


def zoom(app: ExplorerApp) -> None:
    main = app.main
    main.is_zoomed = not main.is_zoomed
    if main.is_zoomed and main.has_view:
        main.go_to(main.lower)
    main.refresh_bindings()


def suspend(app: ExplorerApp) -> None:
    if app.is_web or not app.access.has_shell:
        raise UserError("There is no shell here to go back to. u undoes an edit.")
    app.action_suspend_process()


def _leave(app: ExplorerApp) -> None:
    app.autosaver.let_go()
    app.exit()


leave = asking_first("Quit", _leave)


def search(app: ExplorerApp) -> None:
    def accept(text: str) -> None:
        rows = app.main.show(RowsPane)
        rows.choice = replace(rows.choice, search=text)

    hint = "Part of a value, a number, a date such as 2024-03, or a condition such as Age > 30."
    app.show(Prompt("Search the rows", accept, hint, lines=2, verb="search"))


def only_wrong(app: ExplorerApp) -> None:
    rows = app.main.show(RowsPane, focus=app.main.active is app.main.lower)
    rows.choice = replace(rows.choice, only_wrong=not rows.choice.only_wrong)
