"""Choosing a file to read, and naming one to write."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tui_tree.engine.progress import Progress
from tui_tree.errors import UserError
from tui_tree.reading.databases.address import is_address
from tui_tree.storage.atomic import write_atomically
from tui_tree.ui.modals.picker import Option, Picker
from tui_tree.ui.modals.prompt import Prompt
from tui_tree.workspace.outputs import refuse_to_replace

if TYPE_CHECKING:
    from tui_tree.ui.app import ExplorerApp


class FilePicker(Picker):
    """`chosen` gets a name that has passed `Access.to_read`. A path or an address can be typed."""

    placeholder = "type to narrow the list, or type a path"

    def __init__(
        self,
        app: ExplorerApp,
        purpose: str,
        chosen: Callable[[str], object],
        cancelled: Callable[[], object] = lambda: None,
    ) -> None:
        self.purpose, self.chosen = purpose, chosen
        options = self._go_to(app, app.access.home())
        super().__init__(self.heading, options)
        self.cancelled = cancelled

    def _go_to(self, app: ExplorerApp, folder: Path) -> list[Option]:
        paths = app.access.listing(folder)
        self.folder, self.heading = folder, f"{self.purpose} · {folder.name or folder}"
        names = (
            "../" if p == folder.parent else p.name + ("/" if p.is_dir() else "") for p in paths
        )
        return [Option(n, "", partial(self._enter, p)) for n, p in zip(names, paths, strict=True)]

    def matching(self, text: str) -> list[Option]:
        if is_address(text) or self.field.password:
            return [Option("Open that address", "", partial(self._enter, text.strip()))]
        found = super().matching(text)
        if found or not (text := text.strip()):
            return found
        path = Path(text) if text.startswith("~/") else self.folder / text
        return [Option(text, "", partial(self._enter, path))]

    def take(self, option: Option) -> None:
        option.chosen()  # The dialog stays if the path is refused, or is a folder.

    def _enter(self, path: Path | str) -> None:
        name = self.app.access.to_read(str(path))
        if os.path.isdir(name):
            self.options, self.field.value = self._go_to(self.app, Path(name)), ""
            self.show(self.options)
        else:
            self.dismiss()
            self.chosen(name)


def ask_to_write(
    app: ExplorerApp,
    heading: str,
    suggested: str,
    content: Callable[[Progress], str],
    inputs: Sequence[str] = (),
    remark: str = "",
    written: Callable[[], None] = lambda: None,
) -> None:
    """Ask for a file's name, then write it in the background. Replacing a file takes two Enters.

    The `inputs` are never replaced, and the `remark` is said once the file is written. `written`
    is called then too, on the thread that wrote it.
    """
    warned: set[Path] = set()

    def download(name: str, text: str) -> None:
        def arrived() -> None:
            written()
            app.tell(f"Sent {name} to your browser's downloads. {remark}".rstrip())

        app.download(Path(name).name, text, arrived)

    def accept(name: str) -> None:
        if not name:
            raise UserError("Type a name for the file.")
        if app.is_web:
            app.jobs.start(f"send {name}", f"Sending {name}", content, partial(download, name))
            return
        path = app.access.to_write(name)
        refuse_to_replace(path, inputs)
        if path not in warned and path.exists():
            warned.add(path)
            raise UserError(f"{name} already exists. Press Enter again to replace it.")

        def write(progress: Progress) -> None:
            write_atomically(path, content(progress))
            written()

        app.jobs.start(
            f"write {path}",
            f"Saving {name}",
            write,
            lambda _: app.tell(f"Saved {name}. {remark}".rstrip()),
        )

    app.show(
        Prompt(
            heading,
            accept,
            "The file's name." if app.is_web else "The file's name, or a path.",
            suggested,
            verb="save",
        )
    )
