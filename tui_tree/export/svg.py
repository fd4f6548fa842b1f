"""The tree as a picture. It hangs downwards if that fits a page, and otherwise runs rightwards."""

import math
import textwrap
from dataclasses import dataclass
from itertools import accumulate

from tui_tree.describing.prediction import spread
from tui_tree.drawing import svg
from tui_tree.drawing.palette import class_colour, class_mark
from tui_tree.engine.dataset import Summary
from tui_tree.engine.decisions import decision
from tui_tree.engine.tree import Tree
from tui_tree.export.cards import Card, cards
from tui_tree.export.layout import middles
from tui_tree.model import Model
from tui_tree.text import count, counted, leaves_text, short_number

MARGIN = 32
PADDING = 11
LINE = 17
BAR = 9
GAP = 14
LEVEL_GAP = 58
NARROWEST_CARD, WIDEST_CARD = 136, 260
WIDEST_DOWNWARDS = 1700
MOST_LINES = 4
THICKEST_BRANCH = 20
BOLD = 1.05


@dataclass(slots=True)
class _Box:
    card: Card
    lines: list[str]
    width: float
    x: float = 0
    y: float = 0

    @property
    def height(self) -> float:
        return 2 * PADDING + LINE * (len(self.lines) + 1) + BAR + 6


def write(model: Model) -> str:
    tree = model.tree
    boxes = _boxes(tree)
    downwards = _arrange(tree, boxes, downwards=True) <= WIDEST_DOWNWARDS
    tree_width = _arrange(tree, boxes, downwards)
    title = f"{tree.target} in {model.source.name}"
    width = max(tree_width, svg.text_width(title, 20) * BOLD, 520)
    scale = _scale(tree)
    heading, top = _heading(model, title, width, scale)
    for box in boxes:
        box.x += MARGIN + (width - tree_width) / 2
        box.y += top
    branches = [_branch(tree, number, boxes, downwards) for number in range(1, len(boxes))]
    nodes = [_node(tree, number, box, scale) for number, box in enumerate(boxes)]
    height = max(box.y + box.height for box in boxes) + MARGIN
    return svg.document(math.ceil(width + 2 * MARGIN), height, title, heading + branches + nodes)


def _boxes(tree: Tree) -> list[_Box]:
    made = cards(tree)
    needed = max(
        max(svg.text_width(card.condition), _footer_width(card.outcome, card.rows)) for card in made
    )
    width = math.ceil(min(max(needed + 2 * PADDING, NARROWEST_CARD), WIDEST_CARD))
    return [_Box(card, _wrapped(card.condition, width - 2 * PADDING), width) for card in made]


def _footer_width(outcome: str, rows: str) -> float:
    return svg.text_width(f"● {outcome}") * BOLD + GAP + svg.text_width(rows, 11)


def _wrapped(text: str, room: float) -> list[str]:
    lines, letters = [text], min(len(text), 60)
    while max(map(svg.text_width, lines)) > room:
        lines = textwrap.wrap(
            text[:400], letters, break_on_hyphens=False, max_lines=MOST_LINES, placeholder=" …"
        )
        letters = letters * 9 // 10
    return lines


def _arrange(tree: Tree, boxes: list[_Box], downwards: bool) -> float:
    """Place the boxes, and return the width that they take."""
    breadths = [box.width if downwards else box.height for box in boxes]
    lengths = [0.0] * (max(tree.depths) + 1)
    for box, depth in zip(boxes, tree.depths, strict=True):
        lengths[depth] = max(lengths[depth], box.height if downwards else box.width)
    gap, level_gap = (GAP, LEVEL_GAP) if downwards else (GAP / 2, LEVEL_GAP * 1.5)
    starts = [0.0, *accumulate(length + level_gap for length in lengths)]
    for number, middle in enumerate(middles(tree, breadths, gap)):
        box, start = boxes[number], starts[tree.depths[number]]
        across = round(middle - breadths[number] / 2)
        box.x, box.y = (across, start) if downwards else (start, across)
    return max(box.x + box.width for box in boxes)


def _scale(tree: Tree) -> tuple[float, float]:
    """The range that holds every node's mean and spread."""
    summaries = [node.summary for node in tree.nodes if node.summary.size] or [tree.root.summary]
    low = min(summary.mean - spread(summary) for summary in summaries)
    return low, max(summary.mean + spread(summary) for summary in summaries)


def _heading(
    model: Model, title: str, width: float, scale: tuple[float, float]
) -> tuple[list[str], float]:
    """The title and the legend, and the height that they take."""
    tree = model.tree
    whole = tree.root.summary
    facts = [counted(whole.size, "training row"), leaves_text(len(tree.leaves))]
    y = MARGIN + 38
    parts = [
        svg.text(MARGIN, MARGIN + 16, title, font_size=20, font_weight="bold"),
        svg.text(MARGIN, y, " · ".join(facts), fill=svg.MUTED),
    ]
    x, y = 0.0, y + 24
    if whole.counts is None:
        key = "Each bar shows the mean ± one standard deviation, on a scale from {} to {}"
        parts.append(svg.text(MARGIN, y, key.format(*map(short_number, scale)), fill=svg.MUTED))
    else:
        for index, name in enumerate(tree.classes):
            name = svg.shortened(name, WIDEST_CARD)
            entry = f"{class_mark(index)} {name} ({count(whole.counts[index])})"
            room = svg.text_width(entry) * BOLD
            if x and x + room > width:
                x, y = 0, y + LINE + 3
            parts.append(
                svg.text(MARGIN + x, y, entry, fill=class_colour(index), font_weight="bold")
            )
            x += room + GAP
    return parts, y + 22


def _branch(tree: Tree, number: int, boxes: list[_Box], downwards: bool) -> str:
    """A curve from the parent, as thick as the rows that follow it."""
    above, box = boxes[tree.parents[number]], boxes[number]
    if downwards:
        x0, y0 = above.x + above.width / 2, above.y + above.height
        x1, y1 = box.x + box.width / 2, box.y
        bends = (x0, (y0 + y1) / 2 + GAP, x1, (y0 + y1) / 2 - GAP)
    else:
        x0, y0 = above.x + above.width, above.y + above.height / 2
        x1, y1 = box.x, box.y + box.height / 2
        bends = ((x0 + x1) / 2 + GAP, y0, (x0 + x1) / 2 - GAP, y1)
    share = tree.nodes[number].summary.size / (tree.root.summary.size or 1)
    return svg.element(
        "path",
        d="M{:.1f} {:.1f}C{:.1f} {:.1f} {:.1f} {:.1f} {:.1f} {:.1f}".format(x0, y0, *bends, x1, y1),
        fill="none",
        stroke=box.card.colour,
        stroke_opacity=0.35,
        stroke_width=1.5 + THICKEST_BRANCH * share,
    )


def _node(tree: Tree, number: int, box: _Box, scale: tuple[float, float]) -> str:
    card, summary = box.card, tree.nodes[number].summary
    room = box.width - 2 * PADDING
    bar_top = PADDING + LINE * len(box.lines) + 3
    foot = bar_top + BAR + LINE
    outcome = card.outcome
    if tree.classes and summary.size:
        name, _, share = outcome.rpartition(" ")
        name_room = (room + 1 - _footer_width(f" {share}", card.rows)) / BOLD
        name = svg.shortened(name, name_room) or "…"
        outcome = f"{class_mark(decision(summary))} {name} {share}"
    bar = _class_bar(summary, room) if tree.classes else _mean_bar(summary, room, scale)
    parts = [
        svg.element("title", svg.escape(f"{card.condition}: {card.outcome}, {card.rows}")),
        svg.rect(0, 0, box.width, box.height, rx=8, fill=card.fill, stroke=card.outline),
        *(svg.text(PADDING, PADDING + 12 + LINE * at, line) for at, line in enumerate(box.lines)),
        svg.element("g", "".join(bar), transform=f"translate({PADDING} {bar_top})"),
        svg.text(PADDING, foot, outcome, fill=card.colour, font_weight="bold"),
        svg.text(PADDING + room, foot, card.rows, fill=svg.MUTED, font_size=11, text_anchor="end"),
    ]
    place = f"translate({box.x:.1f} {box.y:.1f})"
    return svg.element("g", "".join(parts), id=f"node-{number}", transform=place)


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
