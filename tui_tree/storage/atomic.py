"""Writing a file so that it is either wholly new or wholly as it was."""

import errno
import os
import re
import stat
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from tui_tree.errors import UserError

DRAFTS = ".tui-tree-*.tmp"
_OWN_DESCRIPTOR = re.compile(r"/dev/std(out|err)|/(?:dev|proc/self)/fd/(\d+)")
_ELSEWHERE = "Choose another place."
_MAKE_ROOM = "Free some space, or choose another place."
_NO_FOLDER = ("a file stands where its folder should be", _ELSEWHERE)
_REASONS = {
    errno.ENOSPC: ("the disk is full", _MAKE_ROOM),
    errno.EDQUOT: ("your disk quota is used up", _MAKE_ROOM),
    errno.EFBIG: ("the file would be larger than is allowed", ""),
    errno.EACCES: ("the file or its folder is read-only", _ELSEWHERE),
    errno.EROFS: ("the disk is read-only", _ELSEWHERE),
    errno.ENOENT: ("its folder doesn't exist", "Make the folder, or choose another place."),
    errno.ENOTDIR: _NO_FOLDER,
    errno.EEXIST: _NO_FOLDER,
    errno.EISDIR: ("it is a folder", "Add a file name."),
}


class CantWrite(UserError):
    reason = ""


def write_atomically(path: str | Path, text: str | Iterable[str], private: bool = False) -> None:
    """Write UTF-8 text, whole or in pieces.

    Links are followed, and a file keeps its permissions unless `private`.
    """
    pieces = [text] if isinstance(text, str) else text
    target = os.path.expanduser(path)
    try:
        if own := _OWN_DESCRIPTOR.fullmatch(target):
            descriptor = int(own[2]) if own[2] else {"out": 1, "err": 2}[own[1]]
            _stream(os.dup(descriptor), pieces)
        elif os.path.exists(target) and not os.path.isfile(target):
            _stream(target, pieces)
        else:
            _replace(Path(os.path.realpath(target)), pieces, private)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise write_error(path, error) from error


def write_error(path: str | Path, error: OSError) -> CantWrite:
    reason, advice = _REASONS.get(error.errno or 0, (error.strerror or str(error), ""))
    failure = CantWrite(f"Can't write {path}: {reason}. {advice}".rstrip())
    failure.reason = reason
    return failure


def try_writing(folder: Path, text: str) -> None:
    """Fail as writing the text in this folder would, whether for space, a quota or permission."""
    try:
        with tempfile.TemporaryFile(dir=folder) as trial, _open(os.dup(trial.fileno())) as stream:
            stream.write(text)
    except OSError as error:
        raise write_error(folder, error) from error


def _open(file: str | int) -> TextIO:
    return open(file, "w", encoding="utf-8", errors="backslashreplace", newline="")


def _stream(file: str | int, pieces: Iterable[str]) -> None:
    """A device or a pipe must be written to, never replaced."""
    with _open(file) as stream:
        stream.writelines(pieces)


def _replace(target: Path, pieces: Iterable[str], private: bool) -> None:
    old = target.stat() if target.exists() else None
    if old and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "read-only")
    draft = target.with_name(DRAFTS.replace("*", os.urandom(6).hex()))
    descriptor = os.open(
        draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if private or old else 0o666
    )
    try:
        with _open(descriptor) as stream:
            stream.writelines(pieces)
            stream.flush()
            os.fsync(descriptor)
        if old and not private:
            _inherit_permissions(draft, old)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _inherit_permissions(draft: Path, old: os.stat_result) -> None:
    # Only root can give a file away, and some disks have no owners or modes at all.
    for owner in (-1, old.st_uid) if hasattr(os, "chown") else ():
        with suppress(OSError):
            os.chown(draft, owner, old.st_gid)
    with suppress(OSError):
        draft.chmod(stat.S_IMODE(old.st_mode))
