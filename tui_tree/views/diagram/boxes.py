"""What each node's box holds, and the box as lines of cells."""

from dataclasses import dataclass

from tui_tree.describing.class_counts import class_counts
from tui_tree.describing.prediction import certainty, prediction
from tui_tree.drawing.lines import Line, clipped, fit, line_width, restyled, width_of, wrapped
from tui_tree.drawing.palette import class_fill
from tui_tree.drawing.strokes import HEAVY, LIGHT, ROUND
from tui_tree.engine.decisions import Estimate
from tui_tree.engine.tree import Tree
from tui_tree.text import counted

WIDEST_QUESTION, WIDEST_ANSWER, WIDEST_CLASS = 32, 18, 18
MOST_LINES = 3
ON_PATH = "accent bold"


@dataclass(frozen=True, slots=True)
class Box:
    """Some lines in a frame. The head and the foot are set into its top and its bottom."""

    head: Line
    body: list[Line]
    foot: Line
    leaf_style: str | None = None

    @property
    def width(self) -> int:
        return max(
            max(map(line_width, self.body)) + 4,
            *(line_width(e) + 2 for e in (self.head, self.foot)),
        )

    @property
    def height(self) -> int:
        return len(self.body) + 2

    def lines(self, is_on_path: bool, is_selected: bool) -> list[Line]:
        strokes = HEAVY if is_on_path else ROUND if self.leaf_style else LIGHT
        style = ON_PATH if is_on_path else self.leaf_style or "dim"
        room = self.width - 2

        def framed(ends: tuple[str, str], line: Line, filler: str) -> Line:
            spare = room - line_width(line)
            before, after = filler * (spare // 2), filler * (spare - spare // 2)
            inside = [(before, style), *line, (after, style)]
            if is_selected and filler == " ":
                inside = restyled(inside, "bold cursor")
            return [(ends[0], style), *inside, (ends[1], style)]

        return [
            framed((strokes.top_left, strokes.top_right), self.head, strokes.across),
            *(framed((strokes.upright, strokes.upright), line, " ") for line in self.body),
            framed((strokes.bottom_left, strokes.bottom_right), self.foot, strokes.across),
        ]


def leaf_box(tree: Tree, node: Estimate, with_counts: bool) -> Box:
    summary = node.summary
    if not summary.size:
        return Box([], [[("no rows", "dim")]], [], "dim")
    counts = class_counts(tree, summary) if with_counts else []
    style = f"class:{node.decision}" if tree.classes else "dim"
    return Box(
        [], [_prediction(tree, node)], counts or [(counted(summary.size, "row"), "dim")], style
    )


def question_box(tree: Tree, node: Estimate, question: str, with_counts: bool, hidden: int) -> Box:
    """A shut node counts the nodes that it hides, and has its own prediction in their place."""
    summary = node.summary
    head = class_counts(tree, summary) if with_counts else []
    body: list[Line] = [[(text, "bold")] for text in broken(question, WIDEST_QUESTION)]
    if not hidden:
        return Box(head, body, [])
    if not head and summary.size:
        head = [(" ", ""), *_prediction(tree, node), (" ", "")]
    return Box(head, body, [(f" ▸ {hidden:,} more ", "accent")])


def _prediction(tree: Tree, node: Estimate) -> Line:
    if not tree.classes:
        return [(prediction(tree, node), "bold")]
    index = node.decision
    name = clipped(prediction(tree, node), WIDEST_CLASS)
    line = [(f"{class_fill(index)} {name}", f"class:{index} bold")]
    if tree.shows_focus:
        return [(f"{certainty(tree, node)} → ", ""), *line]
    return line if node.values[index] == 1 else [*line, (f" {certainty(tree, node)}", "")]


def broken(text: str, width: int) -> list[str]:
    """Text on a few lines. If it is too long it loses its middle, since a cut is at the end."""
    if width_of(text) <= width:
        return [text]
    # A sign stays with its number.
    for sign in ("<= ", ">= ", "< ", "> "):
        text = text.replace(sign, sign.replace(" ", "\N{NO-BREAK SPACE}"))
    lines = ["".join(part for part, _ in line) for line in wrapped(text, width)]
    if len(lines) > MOST_LINES:
        lines[MOST_LINES - 2 : -1] = [fit(lines[MOST_LINES - 2] + " …", width).rstrip()]
    return [line.replace("\N{NO-BREAK SPACE}", " ") for line in lines]
