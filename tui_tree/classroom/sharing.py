"""What a class folder shares: the tables in FOLDER/tables/, and nothing else."""

from __future__ import annotations

import re
import stat
from contextlib import suppress
from pathlib import Path

from tui_tree.classroom.folders import SEATS, TABLES, files_in, matching_data
from tui_tree.model import Source
from tui_tree.storage.saved import looks_like_tree

_TABLE = re.compile(
    r"[^.~].*\.((csv|tsv|tab|data|arff|json|jsonl|ndjson)(\.(gz|bz2|xz))?|xlsx|xls|ods|parquet)",
    re.I,
)


def class_tables(folder: Path) -> list[Path]:
    """`tables` as a link could be any folder, even the one with the passwords."""
    if (folder / TABLES).is_symlink():
        return []
    return [path for path in plain_files(folder / TABLES) if _is_table(path)]


def shared_data(source: Source, folder: Path | None) -> Path | None:
    """The bundled set or shared table that a seat may take a quiz on."""
    return matching_data(source, class_tables(folder) if folder else [])


def loose_tables(folder: Path) -> list[Path]:
    """Those beside `tables`, which the lecturer may or may not mean to share."""
    return [path for path in files_in(folder) if path.name != SEATS and _is_table(path)]


def passed_over(folder: Path) -> list[Path]:
    """What is in `tables` but isn't shared."""
    shared = class_tables(folder)
    return [p for p in files_in(folder / TABLES) if p not in shared and p.name[0] != "."]


def plain_files(folder: Path) -> list[Path]:
    """A link, whether symbolic or hard, could be any file under another name."""
    found = []
    for path in files_in(folder):
        with suppress(OSError):
            status = path.lstat()
            if stat.S_ISREG(status.st_mode) and status.st_nlink == 1:
                found.append(path)
    return found


def _is_table(path: Path) -> bool:
    return bool(_TABLE.fullmatch(path.name)) and not looks_like_tree(path)
