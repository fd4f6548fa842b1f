"""The tree as a picture, from the top down: questions in the nodes, and answers on the edges."""

import math
import textwrap
from dataclasses import dataclass
from itertools import accumulate, pairwise

from tui_tree.describing.class_counts import class_counts, counts_legend
from tui_tree.describing.prediction import certainty, in_order, outcome, prediction, spread
from tui_tree.describing.split_question import question_and_answers
from tui_tree.drawing import svg
from tui_tree.drawing.lines import Line, plain
from tui_tree.drawing.palette import class_colour, class_mark
from tui_tree.drawing.tree_layout import middles
from tui_tree.engine.dataset import Summary
from tui_tree.engine.decisions import Estimate
from tui_tree.engine.tree import Tree
from tui_tree.export.cards import Card, cards
from tui_tree.model import Model
from tui_tree.text import count, counted, leaves_text, short_number

MARGIN = 32
PADDING = 10
LINE = 18
BAR = 8
GAP = 12
SLOPE_HEIGHT = 40
NARROWEST_BOX, WIDEST_TEXT, WIDEST_ANSWER = 84, 260, 170
MOST_LINES = 4
THICKEST_BRANCH = 14
TITLE_SIZE, ANSWER_SIZE, FOOT_SIZE = 15, 14, 12
BOLD = 1.05


@dataclass(slots=True)
class _Box:
    card: Card
    title: list[str]
    """The lines of a question, or a leaf's prediction."""
    foot: Line
    answer: list[str]
    """The lines on the edge that leads here."""
    middle: float = 0
    y: float = 0

    @property
    def width(self) -> int:
        title = max(svg.text_width(line, TITLE_SIZE) for line in self.title) * BOLD
        foot = svg.text_width(plain([self.foot]).rstrip(), FOOT_SIZE)
        return math.ceil(max(max(title, foot) + 2 * PADDING, NARROWEST_BOX))

    @property
    def height(self) -> int:
        return 2 * PADDING + LINE * (len(self.title) + 1) + BAR

    @property
    def answer_width(self) -> int:
        widths = (svg.text_width(line, ANSWER_SIZE) for line in self.answer)
        return math.ceil(max(widths, default=0)) + 8

    @property
    def answer_height(self) -> int:
        return LINE * len(self.answer) + 10


def write(model: Model, with_counts: bool = True) -> str:
    tree = model.tree
    boxes = _boxes(tree, with_counts)
    tree_width = _arrange(tree, boxes)
    title = f"{tree.target} in {model.source.name}"
    width = max(tree_width, svg.text_width(title, 20) * BOLD, 520)
    scale = _scale(tree)
    heading, top = _heading(model, title, width, scale, with_counts)
    for box in boxes:
        box.middle += MARGIN + (width - tree_width) / 2
        box.y += top
    branches = [_branch(tree, number, boxes) for number in range(1, len(boxes))]
    answers = [part for box in boxes[1:] for part in _answer(box)]
    nodes = [_node(tree, number, box, scale) for number, box in enumerate(boxes)]
    height = max(box.y + box.height for box in boxes) + MARGIN
    parts = heading + branches + answers + nodes
    return svg.document(math.ceil(width + 2 * MARGIN), height, title, parts)


def _boxes(tree: Tree, with_counts: bool) -> list[_Box]:
    boxes: list[_Box] = []
    answers: dict[int, str] = {}
    for number, (node, card) in enumerate(zip(tree.nodes, cards(tree), strict=True)):
        if node.split:
            question, below = question_and_answers(node.split)
            answers.update(zip(tree.children[number], below, strict=True))
            title = _wrapped(question, WIDEST_TEXT, TITLE_SIZE)
        else:
            title = [_outcome(tree, tree.estimate(number))]
        foot = [(card.rows, "")]
        if with_counts and tree.classes and node.summary.size:
            foot = [(f"{card.rows} ", ""), *class_counts(tree, node.summary)]
        answer = _wrapped(answers[number], WIDEST_ANSWER, ANSWER_SIZE) if number else []
        boxes.append(_Box(card, title, foot, answer))
    return boxes


def _outcome(tree: Tree, node: Estimate) -> str:
    if not (tree.classes and node.summary.size):
        return outcome(tree, node)
    name = f"{class_mark(node.decision)} {svg.shortened(prediction(tree, node), WIDEST_ANSWER)}"
    return in_order(tree, name, certainty(tree, node))


def _wrapped(text: str, room: float, size: float) -> list[str]:
    """Text that is too long loses its middle, since a cut is at the end."""
    lines, letters = [text], min(len(text), 60)
    while max(svg.text_width(line, size) for line in lines) > room:
        lines = textwrap.wrap(text, letters, break_on_hyphens=False)
        if len(lines) > MOST_LINES:
            lines[MOST_LINES - 2 : -1] = [lines[MOST_LINES - 2] + " …"]
        letters = letters * 9 // 10
    return lines


def _arrange(tree: Tree, boxes: list[_Box]) -> int:
    """Place the boxes, and return the width that they take."""
    widths = {number: max(box.width, box.answer_width) for number, box in enumerate(boxes)}
    places = middles(dict(enumerate(tree.children)), widths, GAP)
    levels: list[list[_Box]] = [[] for _ in range(max(tree.depths) + 1)]
    for number, box in enumerate(boxes):
        levels[tree.depths[number]].append(box)
        box.middle = places[number]
    drops = (
        max(box.height for box in above) + SLOPE_HEIGHT + max(box.answer_height for box in below)
        for above, below in pairwise(levels)
    )
    for level, y in zip(levels, accumulate(drops, initial=0), strict=True):
        for box in level:
            box.y = y
    return max(places[number] - width // 2 + width for number, width in widths.items())


def _scale(tree: Tree) -> tuple[float, float]:
    """The range that holds every node's mean and spread."""
    summaries = [node.summary for node in tree.nodes if node.summary.size] or [tree.root.summary]
    low = min(summary.mean - spread(summary) for summary in summaries)
    return low, max(summary.mean + spread(summary) for summary in summaries)


def _heading(
    model: Model, title: str, width: float, scale: tuple[float, float], with_counts: bool
) -> tuple[list[str], float]:
    """The title and the legend, and the height that they take."""
    tree = model.tree
    whole = tree.root.summary
    facts = [counted(whole.size, "training row"), leaves_text(len(tree.leaves))]
    if with_counts and len(tree.classes) == 2:
        facts.append(f"counts are {plain([counts_legend(tree)]).rstrip()}")
    y = MARGIN + 38
    parts = [
        svg.text(MARGIN, MARGIN + 16, title, font_size=20, font_weight="bold"),
        svg.text(MARGIN, y, " · ".join(facts), fill=svg.MUTED),
    ]
    for line in (part for text in model.shape_lines() for part in _wrapped(text, width, 13)):
        parts.append(svg.text(MARGIN, y := y + LINE, line, fill=svg.MUTED))
    x, y = 0.0, y + 24
    if whole.counts is None:
        key = "Each bar shows the mean ± one standard deviation, on a scale from {} to {}"
        parts.append(svg.text(MARGIN, y, key.format(*map(short_number, scale)), fill=svg.MUTED))
    else:
        for index, name in enumerate(tree.classes):
            name = svg.shortened(name, WIDEST_TEXT)
            entry = f"{class_mark(index)} {name} ({count(whole.counts[index])})"
            room = svg.text_width(entry) * BOLD
            if x and x + room > width:
                x, y = 0, y + LINE + 3
            parts.append(
                svg.text(MARGIN + x, y, entry, fill=class_colour(index), font_weight="bold")
            )
            x += room + GAP
    return parts, y + 22


def _branch(tree: Tree, number: int, boxes: list[_Box]) -> str:
    """A curve from the parent, as thick as the rows that follow it, then a drop to the box."""
    above, box = boxes[tree.parents[number]], boxes[number]
    start = above.y + above.height
    end = start + SLOPE_HEIGHT
    bend = (start + end) / 2
    share = tree.nodes[number].summary.size / (tree.root.summary.size or 1)
    return svg.element(
        "path",
        d=f"M{above.middle:.1f} {start:.1f}C{above.middle:.1f} {bend:.1f} {box.middle:.1f} "
        f"{bend:.1f} {box.middle:.1f} {end:.1f}V{box.y:.1f}",
        fill="none",
        stroke=box.card.colour,
        stroke_opacity=0.55,
        stroke_width=2 + THICKEST_BRANCH * share,
    )


def _answer(box: _Box) -> list[str]:
    """On paper of its own, across the drop to the box."""
    top, width = box.y - box.answer_height, box.answer_width
    return [
        svg.rect(box.middle - width / 2, top, width, LINE * len(box.answer) + 2, fill=svg.PAPER),
        *(
            svg.text(
                box.middle, top + 14 + LINE * at, line, font_size=ANSWER_SIZE, text_anchor="middle"
            )
            for at, line in enumerate(box.answer)
        ),
    ]


def _node(tree: Tree, number: int, box: _Box, scale: tuple[float, float]) -> str:
    card, node, width = box.card, tree.nodes[number], box.width
    room, bar_top = width - 2 * PADDING, PADDING + LINE * len(box.title) + 2
    bar = _class_bar(node.summary, room) if tree.classes else _mean_bar(node.summary, room, scale)
    colour, outline, corner = (
        (svg.INK, svg.MUTED, 2) if node.split else (card.colour, card.outline, 12)
    )
    looks: dict[str, svg.Attribute] = {
        "font_size": TITLE_SIZE,
        "font_weight": "bold",
        "fill": colour,
    }
    parts = [
        svg.element("title", svg.escape(f"{card.condition}: {card.outcome}, {card.rows}")),
        svg.rect(
            0, 0, width, box.height, rx=corner, fill=card.fill, stroke=outline, stroke_width=1.5
        ),
        *(
            svg.text(width / 2, PADDING + 12 + LINE * at, line, text_anchor="middle", **looks)
            for at, line in enumerate(box.title)
        ),
        svg.element("g", "".join(bar), transform=f"translate({PADDING} {bar_top})"),
        _foot(width / 2, bar_top + BAR + LINE - 2, box.foot),
    ]
    place = f"translate({box.middle - width / 2:.1f} {box.y:.1f})"
    return svg.element("g", "".join(parts), id=f"node-{number}", transform=place)


def _foot(x: float, y: float, line: Line) -> str:
    spans = []
    for text, style in line:
        word, _, index = style.partition(":")
        colour = class_colour(int(index)) if word == "class" else svg.MUTED
        spans.append(svg.element("tspan", svg.escape(text), fill=colour))
    # Some programs would otherwise drop the space at the end of a span.
    spaces = {"xml:space": "preserve"}
    return svg.element(
        "text", "".join(spans), x=x, y=y, font_size=FOOT_SIZE, text_anchor="middle", **spaces
    )


def _class_bar(summary: Summary, room: float) -> list[str]:
    parts, x = [], 0.0
    shares = summary.probabilities()
    for index in shares.nonzero()[0].tolist():
        width = room * shares[index]
        # A sliver of paper parts the classes, for readers who can't tell their colours apart.
        gap = 1.5 if x and width > 3 else 0
        parts.append(svg.rect(x + gap, 0, width - gap, BAR, rx=1.5, fill=class_colour(index)))
        x += width
    return parts


def _mean_bar(summary: Summary, room: float, scale: tuple[float, float]) -> list[str]:
    track = svg.rect(0, BAR / 2 - 1, room, 2, fill=svg.RULE)
    if not summary.size:
        return [track]
    low, high = scale
    unit = room / ((high - low) or 1)
    middle, reach = (summary.mean - low) * unit, spread(summary) * unit
    colour = class_colour(0)
    return [
        track,
        svg.rect(middle - reach, 0, 2 * reach, BAR, rx=BAR / 2, fill=colour, fill_opacity=0.35),
        svg.element("circle", cx=middle, cy=BAR / 2, r=BAR / 2, fill=colour),
    ]
