"""Text for a terminal that may not know UTF-8. Every character keeps its width."""

import os
import sys
import unicodedata
from functools import lru_cache

from rich.cells import cell_len

_LOOKALIKES = {
    "#": "█▉▊■▇▆▅",
    ":": "░┊┆╎⋮",
    "%": "▓",
    "+": "▒±⊕",
    "|": "▋▌▍▎▏▐▕│┃║",
    "_": "▁▂▃▄",
    '"': "▀“”″",
    "-": "─╌┄┈╴╶–—−▔",
    "=": "━□≡",
    ".": "·⋯∙",
    "~": "…≈═",
    "*": "●•★",
    "o": "○◦°",
    "A": "▲",
    "^": "△↑▴",
    "@": "◆",
    "x": "◇×✗✕✘",
    ">": "▸▶►▷→›»≥⇒↳",
    "<": "◂◀◄◁←‹«≤",
    "v": "▼▾▽↓✓✔√",
    "`": "└╰",
    "'": "‘’′╯",
    "/": "÷╱⁄",
    "\\": "╲",
    "!": "≠⚠",
    "S": "Σ∑",
    "D": "Δ∆",
    "a": "α",
    "s": "σ",
    "u": "μµ",
    "X": "χ",
    "8": "∞",
}
_SWAPS = {glyph: plain for plain, glyphs in _LOOKALIKES.items() for glyph in glyphs}
LOCALE_VARIABLES = ("LC_ALL", "LC_CTYPE", "LANG")


def knows_utf8() -> bool:
    """Whether the locale names UTF-8. It need not be installed: over SSH it is the client's."""
    names = {variable: os.environ.get(variable, "") for variable in LOCALE_VARIABLES}
    if sys.flags.utf8_mode and names["LC_CTYPE"] == "C.UTF-8":
        del names["LC_CTYPE"]  # Python wrote this itself, on finding the C locale.
    return "utf" in next(filter(None, names.values()), "").lower()


def to_ascii(text: str) -> str:
    return text if text.isascii() else "".join(map(_swap, text))


@lru_cache(maxsize=4096)
def _swap(character: str) -> str:
    if character.isascii():
        return character
    if character in _SWAPS:
        return _SWAPS[character]
    if "\u2800" <= character <= "\u28ff":
        return _dots(ord(character) - 0x2800)
    if "\u2500" <= character <= "\u259f":
        return "+" if character < "\u2580" else "#"
    # An accented letter becomes its base, and a subscript its digit.
    base = unicodedata.normalize("NFKD", character)[0]
    width = cell_len(character)
    return (base.ljust(width) if base.isascii() else "?" * width)[:width]


def _dots(bits: int) -> str:
    """A braille cell, by whether its dots are in the upper half, the lower or both."""
    return " '.:"[bool(bits & 0b00011011) + 2 * bool(bits & 0b11100100)]
