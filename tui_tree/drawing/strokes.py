"""The characters that draw a solid line, in each weight."""

from typing import NamedTuple


class Strokes(NamedTuple):
    across: str
    upright: str
    top_left: str
    top_right: str
    bottom_left: str
    bottom_right: str


LIGHT = Strokes(*"─│┌┐└┘")
ROUND = Strokes(*"─│╭╮╰╯")
HEAVY = Strokes(*"━┃┏┓┗┛")
DOUBLE = Strokes(*"═║╔╗╚╝")
