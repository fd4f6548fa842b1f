"""Each class's colour and pattern, the same in every pane and picture."""

# Okabe and Ito's colours for colour-blind readers, darkened where a light ground needs it.
ON_DARK = ("#56b4e9", "#e69f00", "#2bbf94", "#cc79a7", "#f0e442", "#e8743b", "#8f9bff", "#bbbbbb")
ON_LIGHT = ("#0072b2", "#c25400", "#007f5c", "#a8467c", "#8a7a00", "#7a3b10", "#4b3fb5", "#555555")
ANSI = ("blue", "yellow", "green", "magenta", "cyan", "red", "bright_blue", "bright_magenta")
# Neighbouring classes differ in pattern too, so that colour never carries meaning alone.
FILLS = "█▒░▓"
MARKS = "●○▲△■□◆◇"
TEST_STYLE = "class:1"
"""A curve on the test rows borrows the second class's colour."""


def class_colour(index: int, colours: tuple[str, ...] = ON_LIGHT) -> str:
    return colours[index % len(colours)]


def class_fill(index: int) -> str:
    return FILLS[index % len(FILLS)]


def class_mark(index: int) -> str:
    return MARKS[index % len(MARKS)]
