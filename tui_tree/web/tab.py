"""The process behind one browser tab: an explorer that talks to the server through its pipes."""

from __future__ import annotations

import os
import signal
import threading
import time

from tui_tree.engine.memory import own_the_process
from tui_tree.errors import UserError
from tui_tree.web import handover


def main() -> None:
    threading.Thread(target=_end_with_server, args=[os.getppid()], daemon=True).start()
    # Textual reads this as it is imported.
    os.environ["TEXTUAL_DRIVER"] = "tui_tree.web.driver:OrderlyDriver"
    from tui_tree.classroom.actions import own_actions
    from tui_tree.text import visible
    from tui_tree.ui.app import ExplorerApp
    from tui_tree.ui.running import run

    own_the_process()
    start, light = handover.receive()
    try:
        run(ExplorerApp(start, more_actions=own_actions(), light=light), in_terminal=False)
    except UserError as error:
        raise SystemExit(f"tui-tree: {visible(str(error))}") from None


def _end_with_server(server: int) -> None:
    """If the server is killed, Textual would wait for keys for ever, and keep the work locked."""
    while os.getppid() == server:
        time.sleep(0.5)
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    main()
