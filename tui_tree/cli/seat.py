"""tui-tree seat FOLDER"""

import os
import pwd
from argparse import Namespace

from tui_tree.classroom.folders import WORK
from tui_tree.classroom.plain.seat import run_plain
from tui_tree.classroom.server.confinement import SeatAccess
from tui_tree.classroom.server.seat import PLAIN, claim_folder, class_folder, seat_app, seated
from tui_tree.errors import UserError
from tui_tree.storage.autosave import state_folder
from tui_tree.ui.running import find_terminal
from tui_tree.ui.running import run as run_in_terminal


def run(options: Namespace) -> None:
    command = os.environ.get("SSH_ORIGINAL_COMMAND")
    if command not in (None, PLAIN):
        raise UserError(f"This account opens only the explorer. Join with no command, or: {PLAIN}")
    if not (is_plain := options.plain or command == PLAIN):
        find_terminal()
    folder, user = class_folder(options.folder), pwd.getpwuid(os.getuid()).pw_name
    own = folder / WORK / user
    if not claim_folder(own) and not claim_folder(own := state_folder().resolve() / "seat"):
        raise UserError(f"Your work can't be kept in {folder / WORK}. Please tell the lecturer.")
    with seated(own):
        if is_plain:
            run_plain(SeatAccess(folder, own), user, own, folder)
        else:
            run_in_terminal(seat_app(SeatAccess(folder, own), user))
