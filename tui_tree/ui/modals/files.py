"""Choosing a file to read, and naming one to write."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from tui_tree.engine.progress import Progress
from tui_tree.errors import UserError
from tui_tree.storage.atomic import write_atomically
from tui_tree.ui.host import Host
from tui_tree.ui.modals.picker import Option, Picker
from tui_tree.ui.modals.prompt import Prompt
from tui_tree.workspace.outputs import refuse_to_replace


class FilePicker(Picker):
    """`chosen` gets a name that has passed `Access.to_read`. A path can be typed too."""

    def __init__(
        self, host: Host, heading: str, chosen: Callable[[str], object], folder: Path | None = None
    ) -> None:
        self.chosen, self.purpose = chosen, heading
        self.folder = folder = folder or host.access.home()
        options = [
            Option(
                "../" if path == folder.parent else path.name + ("/" if path.is_dir() else ""),
                "",
                partial(self._enter, path),
            )
            for path in host.access.listing(folder)
        ]
        super().__init__(host, f"{heading} · {folder.name or folder}", options)
        self.field.placeholder = "type to narrow the list, or type a path"

    def size(self, width: int, height: int) -> tuple[int, int]:
        return min(width, 76), min(height, 18)

    def matching(self, text: str) -> list[Option]:
        found = super().matching(text)
        if found or not (text := text.strip()):
            return found
        path = Path(text) if text.startswith("~/") else self.folder / text
        return [Option(text, "", partial(self._enter, path))]

    def _enter(self, path: Path) -> None:
        self.host.show(self)  # It stays if the path is refused.
        name = self.host.access.to_read(str(path))
        if Path(name).is_dir():
            self.host.show(FilePicker(self.host, self.purpose, self.chosen, Path(name)))
        else:
            self.chosen(name)
        self.host.close(self)


def ask_to_write(
    host: Host,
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

    def accept(name: str) -> None:
        if not name:
            raise UserError("Type a name for the file.")
        path = host.access.to_write(name)
        refuse_to_replace(path, inputs)
        if path not in warned and path.exists():
            warned.add(path)
            raise UserError(f"{name} already exists. Press Enter again to replace it.")

        def write(progress: Progress) -> None:
            write_atomically(path, content(progress))
            written()

        host.jobs.start(
            f"write {path}",
            f"Saving {name}",
            write,
            lambda _: host.say(f"Saved {name}. {remark}".rstrip(), "good"),
        )

    host.show(Prompt(host, heading, accept, "The file's name, or a path.", suggested, verb="save"))
