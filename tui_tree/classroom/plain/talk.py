"""Saying whole lines, and taking typed commands."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import BinaryIO

from tui_tree.errors import UserError, match_name
from tui_tree.text import visible
from tui_tree.ui.terminal.ascii import knows_utf8, to_ascii

LONGEST_LINE = 2000
MOST_SAID = 60
"""Items in one list, which a listener can't skim."""


class Ended(Exception):
    """The user has quit, or there is no more input."""


@dataclass(frozen=True)
class Command:
    name: str
    takes: str
    help: str
    run: Callable[[str], object]


class Talk:
    """No escape code is ever sent. The terminal itself echoes and edits the line being typed."""

    def __init__(self, source: BinaryIO | None = None, sink: BinaryIO | None = None) -> None:
        self._source, self._sink = source or sys.stdin.buffer, sink or sys.stdout.buffer
        self._readable: Callable[[str], str] = str if knows_utf8() else to_ascii

    def _send(self, text: str) -> None:
        self._sink.write(self._readable(text).encode())
        self._sink.flush()

    def say(self, *lines: str) -> None:
        self._send("".join(visible(line) + "\n" for line in lines if line))

    def say_some(self, lines: Iterable[str], total: int) -> None:
        self.say(*islice(lines, MOST_SAID))
        self.say(f"And {total - MOST_SAID:,} more." if total > MOST_SAID else "")

    def ask(self, prompt: str) -> str:
        self._send(f"{visible(prompt)}: ")
        line = rest = self._source.readline(LONGEST_LINE)
        while len(rest) == LONGEST_LINE and not rest.endswith(b"\n"):
            rest = self._source.readline(LONGEST_LINE)
        if not (line and self._source.isatty()):
            self._send("\n")
        if not line:
            raise Ended
        return line.decode(errors="replace").strip()

    def agrees(self, question: str) -> bool:
        return self.ask(f"{question} Type yes or no").casefold() in ("y", "yes")

    def converse(self, commands: Callable[[], Sequence[Command]]) -> None:
        """Until the user quits. A mistake is told, and changes nothing."""
        try:
            while True:
                if typed := self.ask("Command"):
                    try:
                        self._obey(typed, commands())
                    except UserError as error:
                        self.say(str(error))
        except Ended:
            return

    def _obey(self, typed: str, commands: Sequence[Command]) -> None:
        word, _, rest = typed.partition(" ")
        if word.casefold() in ("quit", "q", "exit"):
            raise Ended
        if word.casefold() in ("help", "?"):
            self.say(
                *(f"{each.name} {each.takes}".rstrip() + f": {each.help}." for each in commands)
            )
            self.say("quit: leave. Your work is kept as you go.")
            return
        named = {command.name: command for command in commands}
        try:
            command = named[match_name(word, named, "command")]
        except UserError:
            raise UserError(f"There is no command '{word}' here. help lists them.") from None
        command.run(rest.strip())
