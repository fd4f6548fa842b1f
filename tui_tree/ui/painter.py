"""A frame as the fewest bytes that turn the last frame into it."""

from __future__ import annotations

import re
from functools import cache, lru_cache

from rich.cells import cell_len
from rich.color import ColorSystem
from rich.segment import Segment
from rich.style import Style

from tui_tree.render.lines import Line, Span
from tui_tree.ui.ascii import to_ascii
from tui_tree.ui.theme import Theme, style_of

Frame = list[list[Line]]
"""Each line of the screen, as the pieces that lie side by side on it."""
Pen = tuple[str, str, str]
"""The escape codes of the attributes, the text's colour and the ground's."""
Stroke = tuple[int, int, str, Pen]
"""Text in one pen, after the columns where it starts and ends."""

_GAP = re.compile("( {4,})")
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
    def __init__(self, colours: ColorSystem, is_ascii: bool) -> None:
        self._colours, self._is_ascii = colours, is_ascii
        self._strokes = lru_cache(maxsize=512)(self._new_strokes)
        self._shown: dict[int, list[Stroke]] = {}

    def forget(self) -> None:
        """The terminal may show anything now, as after a resize."""
        self._shown = {}

    def changes(self, frame: Frame, theme: Theme) -> bytes:
        codes: list[str] = []
        held: Pen | None = None
        for y, pieces in enumerate(frame):
            strokes: list[Stroke] = []
            for piece in pieces:
                strokes += self._strokes(tuple(piece), strokes[-1][1] if strokes else 0, theme)
            if strokes == self._shown.get(y):
                continue
            shown, self._shown[y], at = set(self._shown.get(y, ())), strokes, None
            for stroke in strokes:
                if stroke not in shown:
                    start, end, text, pen = stroke
                    if start != at:
                        codes.append(f"\x1b[{y + 1};{start + 1}H")
                    codes += _change_pen(held, pen), text
                    # Terminals disagree on wide characters' widths; the next stroke is still true.
                    held, at = pen, end if len(text) == end - start else None
        return "".join(codes).encode(errors="replace")

    def _new_strokes(self, piece: tuple[Span, ...], x: int, theme: Theme) -> list[Stroke]:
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
