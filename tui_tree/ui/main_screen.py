"""The main screen: the tree and the ranking side by side, over the rows or a view."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.message import Message
from textual.reactive import Reactive
from textual.screen import Screen
from textual.widget import Widget

from tui_tree.drawing.lines import Line, indented
from tui_tree.ui.explorer import Explorer
from tui_tree.ui.widgets.lines import Lines, Page
from tui_tree.ui.widgets.margins import Header, KeyFooter, Status
from tui_tree.ui.widgets.pane import View
from tui_tree.ui.widgets.ranking import RankingPane
from tui_tree.ui.widgets.rows import RowsPane
from tui_tree.ui.widgets.tree import TreePane

if TYPE_CHECKING:
    from tui_tree.ui.app import ExplorerApp

V = TypeVar("V", bound=View)


class Banner(Lines):
    _said: Line = []

    def follow(self) -> None:
        self._said = self.app.banner()
        self.display = bool(self._said)
        if self._said:
            self.redraw()

    def draw(self, width: int, height: int) -> Page:
        return Page(indented([self._said]))


class MainScreen(Screen[None], inherit_bindings=False):
    BINDINGS = [Binding("enter", "hint", "hint", key_display="Enter", priority=True)]
    app: ExplorerApp
    focused: Reactive[Widget | None] = Reactive(None, repaint=False)
    """The two panes concerned repaint themselves."""
    tree_pane: TreePane
    ranking: RankingPane
    rows: RowsPane
    lower: View
    """The rows, or the view in their place."""

    class Ready(Message):
        """Panes can be mounted now."""

    def __init__(self) -> None:
        super().__init__()
        self.header, self.status, self.footer = Header(), Status(), KeyFooter()
        self.banner = Banner()
        self.grid = Container(id="panes")
        self.is_zoomed = False
        self._views: dict[type[View], View] = {}
        self._shares = ("", "")

    def compose(self) -> ComposeResult:
        yield from (self.header, self.banner, self.grid, self.status, self.footer)

    def on_mount(self) -> None:
        self.app.post_message(self.Ready())

    def open(self, explorer: Explorer) -> None:
        for old in self.grid.children:
            old.display = False
        self.grid.remove_children()
        self.tree_pane, self.ranking = TreePane(explorer), self.app.ranking_pane(explorer)
        self.grid.mount(self.tree_pane, self.ranking)
        self._views, self.is_zoomed = {}, False
        self.lower = self.rows = self.view(RowsPane)
        self.go_to(self.tree_pane)

    @property
    def panes(self) -> tuple[View, View, View]:
        return self.tree_pane, self.ranking, self.lower

    @property
    def active(self) -> View:
        """Where the keys go."""
        return next((pane for pane in self.panes if pane is self.focused), self.tree_pane)

    @property
    def has_view(self) -> bool:
        return self.lower is not self.rows

    def view(self, kind: type[V]) -> V:
        """One of each lasts as long as the data is open."""
        if kind not in self._views:
            self._views[kind] = kind(self.app.explorer)
            self._views[kind].add_class("lower")
            self.grid.mount(self._views[kind])
        view = self._views[kind]
        assert isinstance(view, kind)
        return view

    def show(self, kind: type[V], focus: bool = True) -> V:
        """Put a view, or the rows, in the lower pane."""
        had_focus = self.active is self.lower
        self.lower = view = self.view(kind)
        self.app.explorer.retry()
        if focus or self.is_zoomed or had_focus:
            self.go_to(view if focus or self.is_zoomed else self.ranking)
        self.refresh_bindings()
        return view

    def close_view(self) -> None:
        self.is_zoomed = False
        if self.active is self.lower:
            self.go_to(self.tree_pane)
        self.show(RowsPane, focus=False)

    def go_to(self, pane: View) -> None:
        pane.display = True
        self.set_focus(pane, scroll_visible=False)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """On a tour Enter asks for a hint, except in a view that has its own use for it."""
        if action != "hint" or not self.app.guide:
            return action != "hint"
        is_in_view = self.has_view and self.active is self.lower
        return not (is_in_view and any("enter" in each.key for each in self.lower.own_keys()))

    def action_hint(self) -> None:
        if self.app.guide:
            self.app.message = self.app.guide.hint()

    def on_descendant_focus(self) -> None:
        self.app.update()

    def follow(self) -> None:
        explorer = self.app.opened
        self.header.follow()
        self.banner.follow()
        self.footer.display = bool(explorer)
        if explorer:
            explorer.folding.follow(explorer.tree, explorer.number, self._upper_height(False) - 3)
            shown = [self.active] if self.is_zoomed else self.panes
            for pane in (self.tree_pane, self.ranking, *self._views.values()):
                pane.display = pane in shown
            for number, pane in enumerate(self.panes, 1):
                if pane in shown:
                    pane.follow()
                    pane.redraw_framed(number)
        self.status.follow()
        if explorer:
            self._share_room()

    def _upper_height(self, has_view: bool) -> int:
        """A view needs more room than the rows. A long message takes its room from below."""
        room = self.app.size.height - self.header.line_count - self.banner.display - 2
        return max(6, room * 36 // 100 if has_view else round(room * 0.62))

    def _share_room(self) -> None:
        width, styles = self.app.size.width, self.grid.styles
        left = min(max(self.tree_pane.wanted_width, width * 52 // 100), width * 60 // 100)
        shares = ("1fr", "1fr")
        if not self.is_zoomed:
            shares = (f"{left} 1fr", f"{self._upper_height(self.has_view)} 1fr")
        self.grid.set_class(self.is_zoomed, "zoomed")
        if shares != self._shares:
            self._shares = shares
            styles.grid_columns, styles.grid_rows = shares
