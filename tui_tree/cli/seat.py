"""tui-tree seat FOLDER"""

import os
import pwd
from argparse import Namespace

from tui_tree.classroom.folders import WORK
from tui_tree.classroom.server.confinement import SeatAccess
from tui_tree.classroom.server.seat import claim_folder, class_folder, seat_app, seated
from tui_tree.errors import UserError
from tui_tree.storage.autosave import state_folder
from tui_tree.ui.running import find_terminal
from tui_tree.ui.running import run as run_in_terminal


def run(options: Namespace) -> None:
    if "SSH_ORIGINAL_COMMAND" in os.environ:
        raise UserError("This account opens only the explorer. Join with no command.")
    find_terminal()
    folder, user = class_folder(options.folder), pwd.getpwuid(os.getuid()).pw_name
    own = folder / WORK / user
    if not claim_folder(own) and not claim_folder(own := state_folder().resolve() / "seat"):
        raise UserError(f"Your work can't be kept in {folder / WORK}. Please tell the lecturer.")
    with seated(own):
        run_in_terminal(seat_app(SeatAccess(folder, own), user))
