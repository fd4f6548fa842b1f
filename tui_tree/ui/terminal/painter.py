"""A frame as the fewest bytes that turn the last frame into it."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cache, lru_cache

from rich.cells import cell_len
from rich.color import ColorSystem
from rich.segment import Segment
from rich.style import Style

from tui_tree.drawing.lines import Line, Span
from tui_tree.ui.terminal.ascii import to_ascii
from tui_tree.ui.theme import Theme, style_of

Frame = list[list[Line]]
"""Each line of the screen, as the pieces that lie side by side on it."""
Pen = tuple[str, str, str]
"""The escape codes of the attributes, the text's colour and the ground's."""
Stroke = tuple[int, int, str, Pen]
"""Text in one pen, after the columns where it starts and ends."""

_GAP = re.compile("( {4,})")
_WORTH_ERASING = " " * 12
_ATTRIBUTES = {"bold": "1", "dim": "2", "italic": "3", "underline": "4", "reverse": "7"}


def segments_of(piece: tuple[Span, ...], theme: Theme) -> list[Segment]:
    """Blanks take on their neighbour's style where that looks the same, to save escape codes."""
    segments: list[Segment] = []
    for text, words in piece:
        style = style_of(theme, words)
        last = segments[-1].style if segments else None
        if last is not None and (
            last == style
            or (text.isspace() and last.bgcolor == style.bgcolor and last.reverse == style.reverse)
        ):
            segments[-1] = Segment(segments[-1].text + text, last)
        else:
            segments.append(Segment(text, style))
    return segments


class Painter:
    def __init__(self, colours: ColorSystem, is_ascii: bool, erases: bool = True) -> None:
        """`erases` is whether the terminal gives erased cells the pen's ground."""
        self._colours, self._is_ascii, self._erases = colours, is_ascii, erases
        self._strokes = lru_cache(maxsize=512)(self._strokes_of)
        self._shown: dict[int, list[Stroke]] = {}

    def forget(self) -> None:
        """The terminal may show anything now, as after a resize."""
        self._shown = {}

    def changes(self, frame: Frame, theme: Theme) -> bytes:
        """One pen's strokes go together, as moving the cursor costs less than changing colour."""
        codes: list[str] = []
        held: Pen | None = None
        line = column = -1
        for pen, strokes in self._new_by_pen(frame, theme).items():
            codes.append(_change_pen(held, held := pen))
            erases = self._erases and not pen[0].endswith(_ATTRIBUTES["reverse"])
            for y, (start, end, text, _) in strokes:
                if y != line:
                    codes.append(f"\x1b[{y + 1};{start + 1}H")
                elif start != column:
                    codes.append(f"\x1b[{start + 1}G")
                if erases and text.startswith(_WORTH_ERASING):
                    codes.append(f"\x1b[{end - start}X")
                    line, column = y, start
                else:
                    codes.append(text)
                    # Terminals disagree on wide characters' widths, so the place is given again.
                    line, column = y, end if len(text) == end - start else -1
        return "".join(codes).encode(errors="replace")

    def _new_by_pen(self, frame: Frame, theme: Theme) -> dict[Pen, list[tuple[int, Stroke]]]:
        """The strokes that aren't on the screen yet, each after its line's number."""
        new = defaultdict(list)
        for y, pieces in enumerate(frame):
            strokes: list[Stroke] = []
            for piece in pieces:
                strokes += self._strokes(tuple(piece), strokes[-1][1] if strokes else 0, theme)
            if strokes != self._shown.get(y):
                shown, self._shown[y] = set(self._shown.get(y, ())), strokes
                for stroke in strokes:
                    if stroke not in shown:
                        new[stroke[3]].append((y, stroke))
        return new

    def _strokes_of(self, piece: tuple[Span, ...], x: int, theme: Theme) -> list[Stroke]:
        """Wide gaps part the text, so that what stays the same between them isn't sent again."""
        strokes = []
        for text, style, _ in segments_of(piece, theme):
            pen = _pen(style or Style(), self._colours)
            for part in filter(None, _GAP.split(text)):
                start, x = x, x + (len(part) if part.isascii() else cell_len(part))
                if self._is_ascii:
                    part = to_ascii(part).ljust(x - start)[: x - start]
                strokes.append((start, x, part, pen))
        return strokes


@cache
def _pen(style: Style, colours: ColorSystem) -> Pen:
    text, ground = (
        ";".join(colour.downgrade(colours).get_ansi_codes(is_text)) if colour else default
        for colour, is_text, default in ((style.color, True, "39"), (style.bgcolor, False, "49"))
    )
    attributes = (code for name, code in _ATTRIBUTES.items() if getattr(style, name))
    return ";".join(["0", *attributes]), text, ground


@cache
def _change_pen(old: Pen | None, new: Pen) -> str:
    if old is None or old[0] != new[0]:
        old = ("", "39", "49")  # Setting the attributes resets the colours.
    codes = [code for code, before in zip(new, old, strict=True) if code != before]
    return f"\x1b[{';'.join(codes)}m" if codes else ""
