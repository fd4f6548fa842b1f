"""The action table, in Textual's command palette."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, cast

from textual.command import DiscoveryHit, Hit, Hits, Provider

from tui_tree.drawing.lines import fit
from tui_tree.ui.keyboard import key_name
from tui_tree.ui.modals.help import MOVE
from tui_tree.ui.modals.palette_search import found
from tui_tree.ui.widgets.lines import text_of

if TYPE_CHECKING:
    from tui_tree.ui.app import ExplorerApp


class Actions(Provider):
    async def discover(self) -> Hits:
        async for hit in self.search(""):
            yield DiscoveryHit(hit.prompt, hit.command, hit.text)

    async def search(self, query: str) -> Hits:
        app = cast("ExplorerApp", self.app)
        actions = [action for action in app.offered_actions if action.group != MOVE]
        for place, action in enumerate(found(actions, query)):
            line = [
                (fit(action.name, 16), "bold"),
                (fit(key_name(action.keys[0]) if action.keys else "", 7), "key"),
                (action.help, "dim"),
            ]
            run = partial(app.run_action, f"perform({action.name!r})")
            yield Hit(1 / (1 + place), text_of(line, app.looks), run, action.name)
