"""The life of a process that the fork server has started."""

from __future__ import annotations

import gc
import os
from collections.abc import Mapping
from pathlib import Path

from tui_tree.classroom.folders import WORK
from tui_tree.classroom.plain.seat import run_plain
from tui_tree.classroom.server.confinement import SeatAccess, Shared
from tui_tree.classroom.server.inside.lecturer import lecturers_app
from tui_tree.classroom.server.inside.line import ServerLine
from tui_tree.classroom.server.inside.plain import ClassTalk
from tui_tree.classroom.server.inside.reporting import Reporter
from tui_tree.classroom.server.inside.student import StudentInClass
from tui_tree.classroom.server.protocol import CLIENT_VARIABLES, Request
from tui_tree.classroom.server.seat import claim_folder, seat_app, seated
from tui_tree.errors import UserError
from tui_tree.text import visible
from tui_tree.ui.running import find_terminal, run
from tui_tree.ui.terminal.ascii import LOCALE_VARIABLES

COLLECT_EVERY = 2000
"""Objects. Collected as seldom as a lone explorer's, garbage would take 3 MB more of each seat."""


def sit(folder: Path, shared: Shared, light: bool, request: Request, line: ServerLine) -> int:
    """Gives the exit status."""
    _adopt_variables(request.variables)
    gc.set_threshold(COLLECT_EVERY)
    status, last_words = 0, ""
    try:
        if request.kind == "lecturer":
            run(lecturers_app(folder, line, light))
        else:
            _as_student(
                SeatAccess(folder, folder / WORK / request.user, shared), request, line, light
            )
    except UserError as error:
        status, last_words = 2, f"tui-tree: {visible(str(error))}"
    except SystemExit as crash:
        status, last_words = 1, str(crash)
    except KeyboardInterrupt:
        status = 130
    line.report({"status": status, "last_words": last_words})
    return status


def _as_student(access: SeatAccess, request: Request, line: ServerLine, light: bool) -> None:
    os.umask(0o077)
    if request.kind != "plain":
        find_terminal()
    if not claim_folder(access.own_folder):
        raise UserError("Your work folder can't be made. Please tell the lecturer.")
    with seated(access.own_folder):
        if request.kind == "plain":
            run_plain(access, request.user, access.own_folder, access.class_folder, ClassTalk(line))
        else:
            _explore(access, request.user, line, light)


def _explore(access: SeatAccess, user: str, line: ServerLine, light: bool) -> None:
    student = StudentInClass(line)
    app = seat_app(access, user, light, student.actions)
    student.attach(app)
    reporter = Reporter(app, access, line)

    def follow() -> None:
        student.follow()
        reporter.follow()

    app.after_update = follow
    run(app)


def _adopt_variables(variables: Mapping[str, str]) -> None:
    """A client that names no locale, as PuTTY and Windows don't, gets the server's."""
    names_locale = any(variables.get(name) for name in LOCALE_VARIABLES)
    for name in CLIENT_VARIABLES:
        if names_locale or name not in LOCALE_VARIABLES:
            os.environ.pop(name, None)
    os.environ.update(variables)
