"""The console: every seat at a glance, and what a lecturer does during a class."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass
from enum import Enum, auto
from textwrap import TextWrapper

from textual import work
from textual.app import App, ComposeResult
from textual.binding import Binding
from textual.events import Resize
from textual.widgets import Footer, Static

from tui_tree.classroom.assignment.hand_in import set_closed
from tui_tree.classroom.console.dialogs import Compose, Confirm, Tell
from tui_tree.classroom.console.summary import findings, headline, waiting
from tui_tree.classroom.console.survey import Survey, hand_in_news, survey
from tui_tree.classroom.console.table import SeatTable
from tui_tree.classroom.console.watching import Watching
from tui_tree.classroom.server.room import Room
from tui_tree.classroom.server.roster import names, reset_password
from tui_tree.errors import UserError
from tui_tree.text import counted, visible
from tui_tree.ui.keyboard import bound
from tui_tree.ui.theme import DARK, LIGHT, THEMES

LOOK_EVERY = 0.5


class Wish(Enum):
    """Why the console has closed. The lecturer's explorer needs the whole terminal."""

    END = auto()
    EXPLORE = auto()
    SHOW = auto()


@dataclass
class Place:
    """What the console comes back to."""

    row: int = 0
    shows_joining: bool = True
    news: str = ""


class Console(App[Wish], inherit_bindings=False):
    TITLE = "tui-tree"
    CSS_PATH = "console.tcss"
    ENABLE_COMMAND_PALETTE = False
    NOTIFICATION_TIMEOUT = 2.5
    BINDINGS = [
        bound("w", "watch_seat", "Watch this seat; so does Enter", "watch"),
        bound("m", "message", "Send this seat a message", "message"),
        bound("M", "message(True)", "Send every seat a message", "to all"),
        bound("s", "own_explorer(True)", "Show your own explorer on every seat", "show"),
        bound("e", "own_explorer", "Open it in private, to prepare"),
        bound("h", "next_hand", "Go to the next raised hand"),
        bound("l", "lower_hand", "Lower this seat's hand"),
        bound("p", "reset_password", "Give this seat a new password", "password"),
        bound("c", "close_hand_in", "Close the hand-in, or open it again", "close"),
        bound("j", "switch_joining", "Show or hide how to join"),
        bound("?", "list_keys", footer="keys"),
        bound("q", "end", "End the class; so does Ctrl-C", "end"),
        Binding("ctrl+c", "end", show=False, priority=True),
    ]

    def __init__(self, room: Room, welcome: list[str], place: Place, light: bool) -> None:
        super().__init__()
        self._room, self._place, self._survey = room, place, survey(room)
        self._headline, self._findings = Static(id="headline"), Static(id="findings")
        self._joining = Static(id="joining", markup=False)
        self._welcome = welcome
        self._joining.border_subtitle = "j hides this"
        self._joining.display = place.shows_joining
        self._table = SeatTable(names(room.folder))
        self._ending: Confirm | None = None
        self.animation_level = "none"
        for theme in THEMES:
            self.register_theme(theme)
        self.theme = (LIGHT if light else DARK).name

    def compose(self) -> ComposeResult:
        yield from (self._headline, self._joining, self._table, self._findings)
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self._show(self._survey)
        self._table.move_cursor(row=self._place.row)
        if self._place.news:
            self.push_screen(Tell(*self._place.news.splitlines()))
        self._follow()

    def on_resize(self, event: Resize) -> None:
        """A line that runs on stays clear of the labels."""
        wrapper = TextWrapper(
            event.size.width - 4,
            subsequent_indent=" " * 14,
            break_long_words=False,
            break_on_hyphens=False,
        )
        self._joining.update("\n".join(map(wrapper.fill, self._welcome)))

    @work
    async def _follow(self) -> None:
        while not self._room.is_over:
            await asyncio.sleep(LOOK_EVERY)
            self._show(await asyncio.to_thread(survey, self._room))
        self.exit(Wish.END)

    def _show(self, now: Survey) -> None:
        self._survey = now
        self._table.show(now)
        found = findings(now, now.seats[self._table.user])
        for line, content in ((self._headline, headline(now)), (self._findings, found)):
            if line.content != content:
                line.update(content)

    def on_data_table_row_highlighted(self) -> None:
        self._place.row = self._table.cursor_row
        self._show(self._survey)

    def on_data_table_row_selected(self) -> None:
        self.action_watch_seat()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """While a seat is watched, only what concerns that seat can be done."""
        is_for_seat = action in ("message", "lower_hand", "end") and not parameters
        return is_for_seat or not isinstance(self.screen, Watching)

    def action_watch_seat(self) -> None:
        self.push_screen(Watching(self._room, self._table.user))

    def action_message(self, to_all: bool = False) -> None:
        users = list(self._room.passwords) if to_all else [self._table.user]
        to = "every seat" if to_all else users[0]

        def send(text: str | None) -> None:
            if text:
                self._room.soon(self._room.send, users, visible(text))
                is_here = to_all or to in self._room.sessions
                self.notify(f"Sent to {to}." if is_here else f"{to} will get it on joining.")

        self.push_screen(Compose(to), send)

    def action_own_explorer(self, is_shown: bool = False) -> None:
        self.exit(Wish.SHOW if is_shown else Wish.EXPLORE)

    def action_next_hand(self) -> None:
        if not (hands := waiting(self._survey)):
            self.notify("No hand is up.")
            return
        after = hands.index(self._table.user) + 1 if self._table.user in hands else 0
        self._table.move_cursor(row=self._table.get_row_index(hands[after % len(hands)]))

    def action_lower_hand(self) -> None:
        self._room.soon(self._room.set_hand, self._table.user, False)

    @work
    async def action_reset_password(self) -> None:
        user = self._table.user
        question = f"Give {user} a new password? Whoever is there is put out. The work is kept."
        if await self.push_screen_wait(Confirm(question, "resets it")):
            try:
                password = reset_password(self._room.folder, user)
            except UserError as error:
                self.push_screen(Tell("The password is as it was.", str(error)))
            else:
                self._room.soon(self._room.change_password, user, password)
                self.push_screen(Tell(f"The password of {user} is now {password}"))

    @work
    async def action_close_hand_in(self) -> None:
        assignment, closes = self._survey.assignment, not self._survey.is_closed
        if not assignment:
            self.notify("This class has no assignment, so there is no hand-in.")
            return
        question = Confirm("Open the hand-in again?", "opens it")
        if closes:
            text = "Close the hand-in? Everyone's work is then marked as it stands."
            question = Confirm(text, "closes it")
        if await self.push_screen_wait(question):
            try:
                set_closed(assignment, closes)
            except UserError as error:
                self.push_screen(Tell(str(error)))
            else:
                self._room.soon(self._room.send, list(self._room.passwords), hand_in_news(closes))

    def action_switch_joining(self) -> None:
        self._joining.display = self._place.shows_joining = not self._place.shows_joining

    def action_list_keys(self) -> None:
        keys = [each for each in self.BINDINGS if isinstance(each, Binding) and each.tooltip]
        self.push_screen(Tell(*(f"{each.key_display}  {each.tooltip}" for each in keys)))

    def action_end(self) -> None:
        """With anyone there it asks first, and a second Ctrl-C is a yes."""
        here = len(self._room.sessions)
        if not here or self.screen is self._ending:
            self.exit(Wish.END)
            return
        text = f"End the class, with {counted(here, 'seat')} connected? Everyone's work is kept."
        self._ending = Confirm(text, "ends it")
        self.push_screen(self._ending, lambda agreed: self.exit(Wish.END) if agreed else None)

    def _fatal_error(self) -> None:
        """Textual would print local variables, and with them the passwords."""
        self.panic()
