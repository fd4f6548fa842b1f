"""What a student's explorer does in a served class: hear the lecturer, and raise a hand."""

from __future__ import annotations

from collections.abc import Iterable

from textual.app import ComposeResult

from tui_tree.classroom.server.inside.keyboard import CLASS, SIGNAL_KEYS, ClassKeyboard
from tui_tree.classroom.server.inside.line import ServerLine
from tui_tree.classroom.server.inside.notice_board import NoticeBoard
from tui_tree.classroom.server.inside.picture import PictureView
from tui_tree.classroom.server.protocol import Notices, Picture
from tui_tree.drawing.lines import Line, wrapped
from tui_tree.errors import UserError
from tui_tree.ui.actions import Action
from tui_tree.ui.app import ExplorerApp
from tui_tree.ui.keyboard import bound
from tui_tree.ui.modals.dialog import Dialog
from tui_tree.ui.modals.text import TextDialog, paragraphs

MOST_UNREAD = 2
"""The messages that are in sight at once."""


class StudentInClass:
    def __init__(self, line: ServerLine) -> None:
        self._line = line
        self._notices: Notices = {}
        self._read = 0
        """How many messages have been put away."""
        self._shown: _LecturersScreen | None = None
        hand = "Raise or lower your hand; Ctrl-G works in a quiz too"
        messages = "Put away the lecturer's messages, or read them again"
        self.actions = (
            Action("hand", SIGNAL_KEYS, CLASS, hand, lambda _: self.switch_hand(), "hand", True),
            Action("messages", ('"',), CLASS, messages, self._put_away),
        )

    def attach(self, app: ExplorerApp) -> None:
        self._app, self._board = app, NoticeBoard(app, self._lines)
        app.keyboard = ClassKeyboard(app, self._line, self._take, self.switch_hand)

    def follow(self) -> None:
        self._board.follow()

    def _take(self, notices: Notices) -> None:
        app, was_shown = self._app, self._shown
        self._notices |= notices
        if "shown" in notices:
            self._show(notices["shown"])
        if self._shown is not was_shown or notices.keys() - {"shown"}:
            app.update()
        if notices.get("is_watched"):
            app.screen.refresh()  # The lecturer has seen none of it yet.

    def _show(self, picture: Picture | None) -> None:
        if picture and not self._shown:
            self._shown = _LecturersScreen(self._app.message)
            self._app.show(self._shown)
        if picture and self._shown:
            self._shown.view.show(picture)
        elif self._shown:
            self._shown.end()
            self._shown = None

    def switch_hand(self) -> None:
        self._notices["has_hand_up"] = is_up = not self._notices.get("has_hand_up")
        self._line.report({"has_hand_up": is_up})
        self.follow()

    def _put_away(self, app: ExplorerApp) -> None:
        if not (messages := self._notices.get("messages")):
            raise UserError("The lecturer has sent no message.")
        unread, self._read = len(messages) - self._read, len(messages)
        if not 0 < unread <= MOST_UNREAD:
            app.show(TextDialog("From the lecturer", paragraphs(messages[::-1])))

    def _lines(self, width: int) -> list[Line]:
        state: Line = []
        if self._shown:
            state += [("This is the lecturer's screen.", "bold"), (" Yours is kept. ", "")]
        elif self._notices.get("is_watched"):
            state += [("The lecturer is watching your screen. ", "bold")]
        is_in_dialog = bool(self._app.dialog)
        if self._notices.get("has_hand_up"):
            key = "Ctrl-G" if is_in_dialog and not self._shown else "!"
            state += [("Your hand is up: ", ""), (key, "key"), (" lowers it.", "")]
        lines = wrapped(state, width) if state else []
        unread = [] if self._shown else self._notices.get("messages", [])[self._read :]
        for number, message in enumerate(unread[-MOST_UNREAD:], 1):
            line: Line = [("Lecturer ", "accent bold"), (message, "")]
            if number == min(len(unread), MOST_UNREAD) and not is_in_dialog:
                does = "shows them all" if len(unread) > MOST_UNREAD else "puts this away"
                line += [('  "', "key"), (f" {does}", "dim")]
            lines += wrapped(line, width)
        return lines


class _LecturersScreen(Dialog, inherit_bindings=False):
    """It lies over the student's own, which stays as it was, and which no key reaches."""

    BINDINGS = [bound("!", "app.perform('hand')")]
    DEFAULT_CSS = "_LecturersScreen PictureView { max-width: 100%; max-height: 100%; }"
    covers_screen = True

    def __init__(self, message: Line) -> None:
        super().__init__("")
        self._message = message
        """The explorer's own, which any key would clear."""
        self.view = PictureView()
        self._is_over = False

    def compose(self) -> ComposeResult:
        yield self.view

    def hints(self) -> Iterable[tuple[str, str]]:
        return []

    def end(self) -> None:
        self._is_over = True
        self.on_screen_resume()

    def on_screen_resume(self) -> None:
        """Another dialog may be on top when the showing ends."""
        if self._is_over and self.app.screen is self:
            self.dismiss()
            self.app.message = self._message
            self.app.update()
