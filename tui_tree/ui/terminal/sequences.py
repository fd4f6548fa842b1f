"""Only whole sequences that Textual knows reach its parser.

It types anything else as keys, which here would edit the tree: a terminal's reply, Alt with a
letter, or the second half of an arrow that a slow link has cut in two.
"""

import re
from codecs import getincrementaldecoder

from tui_tree.reading.typed import LONGEST

ESCAPE = "\x1b"
ESCAPE_WAIT = 0.05
"""Seconds to wait for the rest of a sequence, before taking Esc for the key itself."""
PASTE_WAIT = 5.0
LONGEST_PASTE = 2 * LONGEST
"""So that a table which is cut short here is still too long, and is refused."""
RECEIPT = "\x1b[0n"
_PASTE, _PASTE_END = "\x1b[200~", "\x1b[201~"
_STRING = r"(?:\]\d|P[\d>$+!=]|_G)[^\x00-\x1f]*"
_UNFINISHED = re.compile(rf"\x1b(?:\[M.{{0,2}}|\[\[|\[[ -?]*|[O\]P_]|{_STRING}\x1b?)?\Z", re.S)
_TOKEN = re.compile(
    rf"\x1b(?:\[M...|\[\[.|\[[ -?]*[@-~]?|O[ -~]|{_STRING}(?:\x07|\x1b\\)?|[^\x1b\x03])|.", re.S
)
_KNOWN = re.compile(
    r"[^\x1b]|\x1b(?:[bf\x7f]|O[A-DFHMP]|\[\[A|\[(?:1;\d{1,3})?[A-DFHZ]|\[(?:[1-8]|11)(?:;\d{1,3})?~"
    r"|\[<\d{1,3};-?\d{1,5};-?\d{1,5}[Mm]|\[[IO]|\[\d[\d;:]{0,24}u|\[\?20(?:26|48);\d\$y"
    r"|\[48;[\d;:]{7,24}t|\[0n)?"
)


class Sequences:
    def __init__(self) -> None:
        self._decode = getincrementaldecoder("utf-8")("ignore").decode
        self._rest = ""
        self._is_late = False
        """The Esc that `_rest` starts with was already passed on, as a key."""

    @property
    def patience(self) -> float | None:
        """How long to wait before calling `give_up`. The rest of a sequence always comes."""
        if self._rest.startswith(_PASTE):
            return PASTE_WAIT
        return ESCAPE_WAIT if len(self._rest) == 1 + self._is_late else None

    def feed(self, data: bytes) -> list[str]:
        text, at, found = self._rest + self._decode(data), 0, []
        if self._is_late and text[1:2] not in ("", "[", "O", "]", "P"):
            text, self._is_late = text[1:], False
        while at < len(text) and not _UNFINISHED.match(text, at):
            token = _token(text, at)
            if token == _PASTE:
                if (end := text.find(_PASTE_END, at)) < 0:
                    break
                pasted = text[at + len(token) : end][:LONGEST_PASTE].replace(ESCAPE, "")
                found.append(_PASTE + pasted + _PASTE_END)
                at = end + len(_PASTE_END)
            else:
                if self._is_late and not at and len(token) == 2:
                    found.append(token[1])  # It began no sequence after all.
                elif _KNOWN.fullmatch(token):
                    found.append("\r" if token == "\n" else token)
                at += len(token)
        rest, kept = text[at:], len(_PASTE) + LONGEST_PASTE
        self._rest = rest[:kept] + rest[kept:][-len(_PASTE_END) :]
        self._is_late &= not at
        return found

    def give_up(self) -> list[str]:
        """No more came, so what is waiting was a key. After Esc, the rest may yet come."""
        rest = self._rest
        self._is_late = rest == ESCAPE
        self._rest = ESCAPE if self._is_late else ""
        return [rest[-1]] if len(rest) <= 2 else []


def _token(text: str, at: int) -> str:
    found = _TOKEN.match(text, at)
    assert found
    return found[0]
