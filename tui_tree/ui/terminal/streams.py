"""The terminal on the standard streams, where Textual looks for it."""

import os
import sys
import termios
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

LEAVE = (
    b"\x1b[0m\x1b[?7h\x1b[?25h\x1b[?2004l\x1b[?1000l\x1b[?1003l\x1b[?1015l\x1b[?1006l\x1b[?1016l"
    b"\x1b[?1004l\x1b[?2048l\x1b[<u\x1b[?1049l"
)


@contextmanager
def on_terminal(terminal: int) -> Iterator[Callable[[str], None]]:
    """Gives a way to leave the terminal as it was found, with a last word, if the app can't.

    A stream may be a pipe that brought the data, or go to a file.
    """
    with ExitStack() as undo:
        sys.stdout.flush()
        for descriptor in (each for each in range(3) if not os.isatty(each)):
            before = os.dup(descriptor)
            os.dup2(terminal, descriptor)
            undo.callback(os.close, before)
            undo.callback(os.dup2, before, descriptor)
        for name in {"COLUMNS", "LINES"} & os.environ.keys():  # They would outrank a resize.
            undo.callback(os.environ.__setitem__, name, os.environ.pop(name))
        # Over SSH, the client's locale need not be installed here.
        undo.callback(setattr, sys, "__stderr__", sys.__stderr__)
        sys.__stderr__ = undo.enter_context(  # type: ignore[misc]
            open(2, "w", encoding="utf-8", errors="replace", closefd=False)
        )
        modes = termios.tcgetattr(0)

        def give_back(last_word: str) -> None:
            with suppress(OSError, termios.error):
                termios.tcsetattr(0, termios.TCSANOW, modes)
                os.set_blocking(2, False)  # The link may be stalled.
                try:
                    os.write(2, LEAVE + last_word.encode())
                finally:
                    os.set_blocking(2, True)

        yield give_back
