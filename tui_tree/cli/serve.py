"""tui-tree serve FOLDER"""

from __future__ import annotations

import sys
from argparse import Namespace
from contextlib import closing
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from tui_tree.cli.serving_options import LOOPBACK, WEB_PORT
from tui_tree.errors import UserError

if TYPE_CHECKING:
    from tui_tree.classroom.server.serving import Door

INSTALL = "In a checkout of tui-tree: pip install"


def run(options: Namespace) -> None:
    _check(options)
    from tui_tree.classroom.server.fork_server import ForkServer
    from tui_tree.classroom.server.seat import class_folder

    folder = class_folder(options.folder)
    with closing(ForkServer(folder, options.light)) as fork_server:
        # After the fork, so that seats carry nothing of SSH, the web or the console.
        from tui_tree.classroom.console.front import run_front
        from tui_tree.classroom.server.serving import serve
        from tui_tree.classroom.server.ssh import ssh_door

        doors: list[Door] = [partial(ssh_door, options.host, options.port)]
        doors += [_web_door(options)] if options.web else []
        serve(folder, options.seats, doors, fork_server, partial(run_front, light=options.light))


def _check(options: Namespace) -> None:
    if sys.platform == "win32":
        raise UserError("The server needs Linux, macOS or WSL. Students can join from Windows.")
    if not (find_spec("asyncssh") and find_spec("pyte")):
        raise UserError(f'Serving needs the extra "serve". {INSTALL} ".[serve]"')
    if options.web and not find_spec("textual_serve"):
        raise UserError(f'Seats in a browser need the extra "web". {INSTALL} ".[serve,web]"')
    for name in ("web_port", "web_host", "certificate", "key", "proxy"):
        if getattr(options, name) is not None and not options.web:
            raise UserError(f"--{name.replace('_', '-')} is for seats in a browser. Add --web.")
    if options.key and not options.certificate:
        raise UserError("--key needs the certificate that goes with it. Add --certificate.")


def _web_door(options: Namespace) -> Door:
    from tui_tree.web.seats.door import WebOptions, proxy_address, web_door

    proxy = None if options.proxy is None else proxy_address(options.proxy)
    host = options.web_host or (LOOPBACK if proxy else options.host)
    port = WEB_PORT if options.web_port is None else options.web_port
    certificate, key = (
        Path(name).expanduser() if name else None for name in (options.certificate, options.key)
    )
    return partial(web_door, WebOptions(host, port, certificate, key, proxy, options.light))
