"""The app: what is open, the dialogs over it, and the message under it."""

from __future__ import annotations

import io
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textual import events
from textual.app import App
from textual.binding import Binding
from textual.widgets import Input

from tui_tree.drawing.lines import Line
from tui_tree.errors import UserError
from tui_tree.storage.autosave import Autosave, state_folder
from tui_tree.text import visible
from tui_tree.ui.access import Access
from tui_tree.ui.actions import ACTIONS, Action
from tui_tree.ui.autosaver import Autosaver
from tui_tree.ui.commands.opening import Start, choose_data, open_data
from tui_tree.ui.explorer import Explorer
from tui_tree.ui.guide import Guide
from tui_tree.ui.jobs import Jobs
from tui_tree.ui.keyboard import Keyboard, key_name, textual_names
from tui_tree.ui.main_screen import MainScreen
from tui_tree.ui.modals.dialog import Dialog, TooSmall
from tui_tree.ui.theme import DARK, LIGHT, THEMES, Looks, looks_of
from tui_tree.ui.widgets.pane import View
from tui_tree.ui.widgets.ranking import RankingPane
from tui_tree.workspace.state import Workspace

if TYPE_CHECKING:
    from textual.command import Provider

PROGRESS_EVERY = 0.1
RETRY_EVERY = 5.0
"""Seconds between tries at saving work that couldn't be saved."""


def _palette() -> type[Provider]:
    from tui_tree.ui.modals.palette import Actions  # Slow to import, and seldom needed.

    return Actions


class ExplorerApp(App[None], inherit_bindings=False):
    TITLE = "tui-tree"
    CSS_PATH = Path(__file__).with_name("app.tcss")
    COMMANDS = {_palette}
    AUTO_FOCUS = None
    # These work in dialogs too. The other keys come from the action table.
    BINDINGS = [
        Binding("ctrl+c", "copy_or_quit", show=False, priority=True),
        Binding("ctrl+q", "perform('quit')", show=False, priority=True),
        Binding("ctrl+z", "perform('suspend')", show=False, priority=True),
        Binding("ctrl+p", "command_palette", show=False),
    ]
    ranking_pane = RankingPane

    def __init__(
        self,
        start: Start,
        access: Access | None = None,
        more_actions: Sequence[Action] = (),
        work_folder: Path | None = None,
        light: bool = False,
    ) -> None:
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self.start, self.access = start, access or Access()
        self.actions = {action.name: action for action in (*more_actions, *ACTIONS)}
        self.jobs = Jobs(self)
        autosave = Autosave(work_folder or state_folder(), self.access.former_location)
        self.autosaver = Autosaver(self.jobs, self.access, autosave)
        self.keyboard = Keyboard(self)
        self.main: MainScreen = MainScreen()
        self.opened: Explorer | None = None
        self.message: Line = []
        """Shown above the footer until the next key."""
        self.view_names: dict[type[View], str] = {}
        """The action of each view that has been opened. Asking the table would import them all."""
        self.guide: Guide | None = None
        """The tour, while one is under way."""
        self.after_update: Callable[[], None] = lambda: None
        self.failure: UserError | None = None
        """What ended the explorer before it could start."""
        self.crash: Exception | None = None
        self._waiting: list[Dialog] = []
        self._arrivals: dict[str | None, Callable[[], None]] = {}
        self.animation_level = "none"
        for theme in THEMES:
            self.register_theme(theme)
        self.use_light(light)
        self._bind_keys()

    def _bind_keys(self) -> None:
        for action in self.actions.values():
            for key, named in zip(action.keys, textual_names(action.keys), strict=True):
                self.bind(
                    named,
                    f"perform({action.name!r})",
                    description=action.footer,
                    show=bool(action.footer) and key == action.keys[0],
                    key_display=key_name(key),
                )
        # A key whose action is off falls through to these, which the footer doesn't show.
        for action in self.actions.values():
            for named in textual_names(action.keys):
                self.bind(named, f"refuse({action.name!r})", show=False)

    def why_not(self, name: str) -> str | None:
        """Why an action, or `export FORMAT`, is off. An assignment turns some off."""
        return None

    @property
    def offered_actions(self) -> list[Action]:
        return [action for action in self.actions.values() if not self.why_not(action.name)]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "perform" or not self.why_not(str(parameters[0]))

    def action_refuse(self, name: str) -> None:
        if reason := self.why_not(name):
            raise UserError(reason)

    def banner(self) -> Line:
        """A lasting line under the header."""
        return []

    def get_default_screen(self) -> MainScreen:
        return self.main

    def on_mount(self) -> None:
        # Timers run only while they have work, so an idle explorer sends nothing.
        self._progress = self.set_interval(PROGRESS_EVERY, self.update, pause=True)
        self._retrying = self.set_interval(RETRY_EVERY, self._retry, pause=True)
        self.app_resume_signal.subscribe(self, lambda _: self.screen.refresh())

    def _retry(self) -> None:
        with self.attempt():
            self.autosaver.retry()

    def on_main_screen_ready(self) -> None:
        start = self.start
        with self.attempt():
            if start.source is not None or start.model:
                open_data(self, start)
            elif start.then:
                self.action_perform(start.then)
            else:
                choose_data(self, start)
        self.keyboard.start()

    def on_unmount(self) -> None:
        self.keyboard.stop()
        for slot in list(self.jobs.running):
            self.jobs.cancel(slot)

    def on_resize(self) -> None:
        if self.main.is_mounted:
            self.call_next(self.update)

    async def on_event(self, event: events.Event) -> None:
        # Another window may take the terminal's focus, but the pane that has the keys keeps them.
        if not (isinstance(event, events.AppBlur) or self.keyboard.holds(event)):
            await super().on_event(event)

    def action_command_palette(self) -> None:
        from textual.command import CommandPalette

        if not isinstance(self.screen, CommandPalette):
            hint = "Type what you want, such as cost, ROC, forest or filter"
            self.push_screen(CommandPalette(placeholder=hint, id="--command-palette"))

    def delay_update(self, delay: float = 0.05) -> None:
        """The palette would wait, to hide its closing. A key's whole effect is one frame anyway."""

    async def run_action(self, *arguments: Any, **options: Any) -> bool:
        with self.attempt():
            return await super().run_action(*arguments, **options)
        return True

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """A user's mistake becomes a message. Either way, the screen is then brought up to date."""
        try:
            yield
        except UserError as error:
            self.say(str(error), "bad")
        self.update()

    def update(self) -> None:
        """Every widget follows the explorer now, so that one change makes one frame."""
        self._stack_dialogs()
        if not (self.opened or self.dialog or self.jobs.running):
            self.exit()
            return
        self.main.follow()
        for screen in self.screen_stack:
            if isinstance(screen, Dialog) and screen.is_mounted:
                screen.follow()
        if self.opened:
            self.opened.drop_unasked()
        for timer, is_wanted in (
            (self._progress, self.jobs.running),
            (self._retrying, self.autosaver.problem),
        ):
            timer.resume() if is_wanted else timer.pause()
        self.after_update()

    def _stack_dialogs(self) -> None:
        is_small = not TooSmall.fits(self.size)
        if isinstance(self.screen, TooSmall) and (self._waiting or not is_small):
            self.pop_screen()
        while self._waiting:
            self.push_screen(self._waiting.pop(0))
        if is_small and not isinstance(self.screen, TooSmall):
            self.push_screen(TooSmall())

    @property
    def explorer(self) -> Explorer:
        if not self.opened:
            raise UserError("No data is open yet.")
        return self.opened

    @property
    def dialog(self) -> Dialog | None:
        """The one on top."""
        shown = [each for each in self.screen_stack if isinstance(each, Dialog)]
        asking = [each for each in (*shown, *self._waiting) if not isinstance(each, TooSmall)]
        return asking[-1] if asking else None

    def show(self, dialog: Dialog) -> None:
        """It opens once the action is over, and so after the dialog that asked for it closes."""
        self._waiting.append(dialog)

    def say(self, text: str, style: str = "") -> None:
        if self.dialog and self.dialog.covers_screen:
            self.tell(text)
        else:
            self.message = [(text, style)]

    def tell(self, text: str) -> None:
        """For news that must outlast the next key, such as a file saved in the background."""
        self.notify(visible(text), markup=False)

    def open_workspace(self, workspace: Workspace) -> None:
        # The tour's practice tree isn't kept: it would displace the user's own work on that data.
        def keep() -> None:
            if not self.guide:
                self.autosaver.keep(explorer.workspace)

        def check(edited: Workspace) -> None:
            if not self.guide:
                self.autosaver.check(edited)

        self.autosaver.let_go()  # Whatever opens other data has asked first.
        self.guide = None
        self.opened = explorer = self.new_explorer(workspace, keep, check)
        self.main.open(explorer)

    def new_explorer(
        self, workspace: Workspace, keep: Callable[[], None], check: Callable[[Workspace], None]
    ) -> Explorer:
        return Explorer(self.jobs, self.say, workspace, keep, check)

    def download(self, name: str, text: str, arrived: Callable[[], None]) -> None:
        data = io.BytesIO(text.encode(errors="backslashreplace"))
        self._arrivals[self.deliver_binary(data, save_filename=name)] = arrived

    def on_delivery_complete(self, event: events.DeliveryComplete) -> None:
        with self.attempt():
            self._arrivals.pop(event.key)()

    def on_delivery_failed(self) -> None:
        self.tell("Your browser didn't take the file. Please try again.")

    def action_perform(self, name: str) -> None:
        self.action_refuse(name)
        action = self.actions[name]
        if self.opened or action.needs_no_data or name == self.start.then:
            action.run(self)

    def action_copy_or_quit(self) -> None:
        typed = self.focused.selected_text if isinstance(self.focused, Input) else ""
        if text := self.screen.get_selected_text() or typed:
            self.copy_to_clipboard(text)
            self.screen.clear_selection()
            self.say("Copied.")
        else:
            self.action_perform("quit")

    @property
    def looks(self) -> Looks:
        return looks_of(self.current_theme, self.no_color)

    def use_light(self, is_light: bool) -> None:
        """With 16 colours or none, the terminal's own text and ground are the only safe pair."""
        if self.no_color or self.console.color_system in ("standard", None):
            self.theme = "ansi-light" if is_light else "ansi-dark"
        else:
            self.theme = (LIGHT if is_light else DARK).name

    def _handle_exception(self, error: Exception) -> None:
        self.crash = self.crash or error
        super()._handle_exception(error)

    def _fatal_error(self) -> None:
        """Textual would print local variables, and with them the user's data."""
        self.panic()
