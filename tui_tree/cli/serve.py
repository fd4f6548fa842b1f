"""tui-tree serve FOLDER"""

import asyncio
import sys
from argparse import Namespace
from contextlib import closing
from importlib.util import find_spec

from tui_tree.errors import UserError


def run(options: Namespace) -> None:
    if sys.platform == "win32":
        raise UserError("The server needs Linux, macOS or WSL. Students can join from Windows.")
    if not find_spec("asyncssh"):
        raise UserError(
            'Serving needs the extra "serve". In a checkout of tui-tree: pip install ".[serve]"'
        )
    from tui_tree.classroom.server.fork_server import ForkServer
    from tui_tree.classroom.server.seat import class_folder

    folder = class_folder(options.folder)
    with closing(ForkServer(folder, options.light)) as fork_server:
        # After the fork, so that seats carry nothing of SSH.
        from tui_tree.classroom.server.serving import serve

        asyncio.run(serve(folder, options.seats, options.host, options.port, fork_server))
