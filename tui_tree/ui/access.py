"""The explorer's one way to files and databases, so that a classroom seat can narrow it."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from tui_tree.engine.progress import Progress
from tui_tree.errors import UserError
from tui_tree.reading.databases.address import Login
from tui_tree.reading.options import ReadOptions
from tui_tree.reading.read import read
from tui_tree.reading.reading import Reading
from tui_tree.reading.sources import Source

NO_DATABASES = "A seat can't connect to a database. Ask the lecturer to share its table as a file."


class Access:
    resumes = False
    """Whether earlier work on some data is taken up without asking."""
    has_shell = True
    """Whether there is a shell to go back to, if the explorer is suspended."""
    has_databases = True
    _secrets: Mapping[str, Mapping[str, str]] = {}
    """By address, for as long as the explorer runs."""

    def offered(self) -> list[Path]:
        """Files to offer ahead of the bundled sets."""
        return []

    def home(self) -> Path:
        """Where the file picker starts."""
        return Path.cwd()

    def listing(self, folder: Path) -> list[Path]:
        """The folders and files to offer in a folder; its parent stands for going up."""
        try:
            found = [path for path in folder.iterdir() if not path.name.startswith(".")]
            found.sort(key=lambda path: (not path.is_dir(), path.name.casefold()))
        except OSError as error:
            raise UserError(f"Can't list {folder}: {error.strerror}.") from error
        return ([folder.parent] if folder != folder.parent else []) + found

    def to_read(self, name: str) -> str:
        """What to open for a path or a bundled set's name, typed or found in a saved tree."""
        if name == "-":
            raise UserError("Standard input can be read only at the start: cat FILE | tui-tree -")
        return str(Path(name).expanduser()) if name.startswith("~/") else name

    def to_connect(self, login: Login) -> Login:
        """What to connect with, for a database that was typed or found in a saved tree."""
        if not self.has_databases:
            raise UserError(NO_DATABASES)
        known = self._secrets.get(login.database.address, {})
        return replace(login, secrets={**known, **login.secrets})

    def remember(self, login: Login) -> None:
        self._secrets = {**self._secrets, login.database.address: login.secrets}

    def former_location(self, location: str) -> str | None:
        """Where a table may have lain when earlier work was done on it."""
        return None

    def read(self, source: Source, options: ReadOptions, progress: Progress) -> Reading:
        """The table to explore, which a class may share instead of each reading it."""
        return read(source, options, progress)

    def largest_tree(self) -> int | None:
        """In bytes. Where there is such a limit, an edit that can't be kept is refused."""
        return None

    def to_write(self, name: str) -> Path:
        return Path(name).expanduser() if name.startswith("~/") else Path(name)
