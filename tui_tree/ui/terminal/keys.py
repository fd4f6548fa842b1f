"""The bytes that a terminal sends, as Textual's events.

Textual's own parser turns a sequence that it doesn't know into keys, which here would edit the
tree, and loses an Esc that arrives together with the next key.
"""

import re
from codecs import getincrementaldecoder

from textual import events

ESCAPE_WAIT = 0.025
"""Seconds to wait for the rest of a sequence before taking Esc for the key itself."""
SEQUENCE_WAIT = 0.5
PASTE_WAIT = 5.0
LONGEST_PASTE = 2000
_PASTE, _PASTE_END = "\x1b[200~", "\x1b[201~"
_UNFINISHED = re.compile(r"\x1b(\[M.{0,2}|\[\[|\[[ -?]{0,40}|O)?\Z", re.S)
_TOKEN = re.compile(r"\x1b(?:\[M...|\[\[.|\[[ -?]*[@-~]|O[@-~])|.", re.S)
_MOUSE = re.compile(r"\x1b\[<(\d{1,4});(\d{1,4});(\d{1,4})M")
_MODIFIERS = re.compile(r"1;\d+(?=[A-Z])|;\d+(?=~)")
_SEQUENCES = {
    "up": "[A OA",
    "down": "[B OB",
    "right": "[C OC",
    "left": "[D OD",
    "home": "[H OH [1~ [7~",
    "end": "[F OF [4~ [8~",
    "pageup": "[5~",
    "pagedown": "[6~",
    "delete": "[3~",
    "shift+tab": "[Z",
    "enter": "OM",
    "f1": "OP [11~ [[A",
}
_NAMES = {
    **{chr(number): f"ctrl+{chr(number + 96)}" for number in range(1, 27)},
    "\r": "enter",
    "\n": "enter",
    "\t": "tab",
    "\x1b": "escape",
    "\x7f": "backspace",
    "\b": "backspace",
    **{f"\x1b{ending}": name for name, endings in _SEQUENCES.items() for ending in endings.split()},
}
_BUTTONS = {0: events.MouseDown, 64: events.MouseScrollUp, 65: events.MouseScrollDown}


class Receipt(events.Event):
    """The terminal's answer to a request for its status: it has shown all that came before."""


class KeyReader:
    def __init__(self) -> None:
        self._decode = getincrementaldecoder("utf-8")("surrogateescape").decode
        self._rest = ""

    @property
    def patience(self) -> float | None:
        """How long to wait before calling `give_up`; None if nothing is half read."""
        if self._rest.startswith(_PASTE):
            return PASTE_WAIT
        return {"": None, "\x1b": ESCAPE_WAIT}.get(self._rest, SEQUENCE_WAIT)

    def feed(self, data: bytes) -> list[events.Event]:
        text, at = self._rest + self._decode(data), 0
        found: list[events.Event | None] = []
        while not _UNFINISHED.match(text, at) and (token := _TOKEN.match(text, at)):
            if token[0] != _PASTE:
                found.append(_event(token[0]))
                at = token.end()
            elif (end := text.find(_PASTE_END, at)) >= 0:
                found.append(events.Paste(text[token.end() : end][:LONGEST_PASTE]))
                at = end + len(_PASTE_END)
            else:
                break
        rest, kept = text[at:], len(_PASTE) + LONGEST_PASTE
        self._rest = rest[:kept] + rest[kept:][-len(_PASTE_END) :]
        return [event for event in found if event]

    def give_up(self) -> list[events.Event]:
        """No more came, so a sequence's first two characters were keys. Longer ones are noise."""
        rest, self._rest = self._rest, ""
        return [event for event in map(_event, rest) if event] if len(rest) <= 2 else []


def _event(token: str) -> events.Event | None:
    if len(token) == 1 and token.isprintable():
        return events.Key(token, token)
    if token == "\x1b[0n":
        return Receipt()
    if mouse := _MOUSE.match(token):
        button, x, y = map(int, mouse.groups())
        kind = _BUTTONS.get(button)
        return kind(None, x - 1, y - 1, 0, 0, 1, False, False, False) if kind else None
    name = _NAMES.get(_MODIFIERS.sub("", token))
    return events.Key(name, None) if name else None
