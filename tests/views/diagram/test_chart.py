import random
from itertools import combinations

import pandas as pd
import pytest
from rich.cells import cell_len

from tests.export.models import balanced, chain, grown, split_by_hand, unsplit
from tui_tree.drawing.lines import line_width, plain
from tui_tree.views.diagram import chart
from tui_tree.views.diagram.chart import Diagram

GOLF = """\
             ┏━━━━━━━━━━┓
    ┌────────┫ Outlook? ┣─────────┐
    │        ┗┳━━━━━━━━━┛         │
Overcast    Rain                Sunny
╭───┴───╮ ┏━━━┻━━━┓         ┌─────┴─────┐
│ ▒ Yes │ ┃ Wind? ┣┓        │ Humidity? │
╰4 rows─╯ ┡━━━━━━━┛┃        └─┬────────┬┘
       Strong    Weak       High    Normal
      ╭───┴──╮ ┏━━━┻━━━┓  ╭───┴──╮ ╭───┴───╮
      │ █ No │ ┃ ▒ Yes ┃  │ █ No │ │ ▒ Yes │
      ╰2 rows╯ ┗3 rows━┛  ╰3 rows╯ ╰2 rows─╯
"""


def opened(tree, with_counts=False):
    return Diagram(tree, frozenset(), with_counts)


def whole(diagram, selected=0):
    return diagram.lines(selected, 0, 0, diagram.width, diagram.height)


def awkward():
    values = ["日本語の長い値" * 9, "e\u0301\x1b[2J", "[red]", "long " * 500, "❤️ 👩‍🔬", None]
    return grown(pd.DataFrame({"列 " * 40: values * 2, "y": ["はい", "\x1b", "x" * 99] * 4}))


@pytest.fixture(scope="module", params=["titanic", "cars", "mushroom", "penguins", "awkward"])
def tree(request):
    return (awkward() if request.param == "awkward" else grown(request.param, max_depth=4)).tree


def test_golf_with_the_path_to_a_leaf():
    lines = whole(opened(grown("golf").tree), selected=4)
    assert plain(lines) == GOLF
    lit = [text for line in lines for text, style in line if "cursor" in style]
    assert "".join(lit) == " ▒ Yes "


def test_golf_fits_a_small_window_with_its_counts():
    diagram = opened(grown("golf").tree, with_counts=True)
    assert diagram.width <= 78 and diagram.height <= 11
    assert all(text in plain(whole(diagram)) for text in ("[9+, 5−]", "[2+, 3−]", "[4+, 0−]"))


def test_a_shut_node_is_marked_and_stands_for_those_under_it():
    diagram = Diagram(grown("golf").tree, frozenset({2}), with_counts=False)
    text = plain(whole(diagram))
    assert "Wind?" in text and "▸ 2 more" in text and "Strong" not in text
    assert diagram.box(4) == diagram.box(2)
    assert whole(diagram, 4) == whole(diagram, 2)


def test_moving_sideways_crosses_to_cousins_and_stops_at_the_ends():
    diagram = opened(grown("golf").tree)
    assert [diagram.beside(number, 1) for number in range(8)] == [0, 2, 5, 4, 6, 5, 7, 7]
    assert [diagram.beside(number, -1) for number in range(8)] == [0, 1, 1, 3, 3, 2, 4, 6]


def test_boxes_are_inside_apart_and_found_by_a_click(tree):
    diagram = opened(tree, with_counts=True)
    boxes = [diagram.box(number) for number in range(len(tree.nodes))]
    for number, (x, y, width, height) in enumerate(boxes):
        assert 0 <= x <= diagram.width - width and 0 <= y <= diagram.height - height
        assert diagram.node_at(x, y) == diagram.node_at(x + width - 1, y + height - 1) == number
        assert diagram.node_at(x - 1, y) is None
    for (x, y, width, height), (u, v, wide, tall) in combinations(boxes, 2):
        assert x + width < u or u + wide < x or y + height <= v or v + tall <= y


def test_any_window_is_exactly_as_large_as_asked_and_safe(tree):
    diagram, chance = opened(tree), random.Random(0)
    for left in range(-3, min(diagram.width, 150)):
        lines = diagram.lines(1, left, chance.randrange(-2, 5), 21, 11)
        assert [line_width(line) for line in lines] == [21] * 11
        assert all(
            cell_len(text := "".join(t for t, _ in line)) == 21 and "\x1b" not in text
            for line in lines
        )


@pytest.mark.parametrize("source", ["titanic", "mushroom", "cars"])
def test_a_window_is_a_piece_of_the_whole(source):
    tree, chance = grown(source, max_depth=4).tree, random.Random(0)
    diagram = opened(tree)
    for _ in range(20):
        selected = chance.randrange(len(tree.nodes))
        left, top = chance.randrange(diagram.width), chance.randrange(diagram.height - 4)
        rows = plain(whole(diagram, selected)).splitlines()[top : top + 5]
        expected = [row[left : left + 30].rstrip() for row in rows]
        assert plain(diagram.lines(selected, left, top, 30, 5)).splitlines() == expected


def test_a_long_name_never_costs_a_question_its_cut():
    frame = pd.DataFrame({"a long name " * 30: [1.25, 2.25] * 3, "y": list("ny") * 3})
    diagram = opened(grown(frame).tree)
    assert "<= 1.75?" in plain(whole(diagram))
    assert diagram.width <= 40


def test_a_bare_root_and_an_empty_branch():
    model, _ = unsplit("titanic")
    assert "█ No 68%" in plain(whole(opened(model.tree)))
    tree = split_by_hand(*unsplit("iris"), 0, "petal_width > 99").tree
    assert "no rows" in plain(whole(opened(tree)))


def test_depth_is_no_limit():
    tree = chain(5000).tree
    diagram, last = opened(tree), len(tree.nodes) - 1
    x, y, _, _ = diagram.box(last)
    assert "x <= 4999.5?" in plain(diagram.lines(last, x - 30, y - 5, 78, 11))


def test_only_open_nodes_are_laid_out_and_only_those_in_sight_are_drawn(monkeypatch):
    tree, made = balanced(4096).tree, []
    for name in ("leaf_box", "question_box"):
        make = getattr(chart, name)
        monkeypatch.setattr(chart, name, lambda *args, make=make: made.append(1) or make(*args))
    Diagram(tree, frozenset(tree.children[0]), with_counts=False)
    assert len(made) == 3
    diagram = opened(tree)
    made.clear()
    diagram.lines(0, diagram.width // 3, diagram.height - 11, 78, 11)
    assert 0 < len(made) < 25
