"""Type lines at a plain seat, and read all that it said."""

import io

from tui_tree.classroom.plain.seat import run_plain
from tui_tree.classroom.plain.talk import Talk
from tui_tree.classroom.server.confinement import SeatAccess


def talked(folder, user, *lines):
    own, sink = folder / "work" / user, io.BytesIO()
    own.mkdir(parents=True, exist_ok=True)
    typed = b"".join((each if isinstance(each, bytes) else each.encode()) + b"\n" for each in lines)
    run_plain(SeatAccess(folder, own), user, own, folder, Talk(io.BytesIO(typed), sink))
    return sink.getvalue().decode()
