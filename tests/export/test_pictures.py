"""The diagrams show every node, and users' text stays text in them."""

import json
import re
import shutil
import subprocess
from itertools import combinations
from xml.etree import ElementTree

import pandas as pd
import pytest

from tests.export.models import CASES, chain, grown, split_by_hand, unsplit
from tui_tree.export import svg
from tui_tree.export.formats import FORMATS
from tui_tree.exporting import export

SVG = "{http://www.w3.org/2000/svg}"
VALUES = ["<b>&amp;</b>", "a\\N", 'say "hi"', "[red]", "x|y;#1", "%%{init}%%", "a `b` *c*"]
SHOWN = [f"it's = {value}" for value in VALUES]


@pytest.fixture(scope="module")
def awkward():
    cells = [*VALUES, "esc\x1b[2J\nline", "long " * 2000]
    return grown(pd.DataFrame({"it's": cells * 2, "</svg>": ["<i>", '"', "&"] * 6}))


@pytest.mark.parametrize("name", FORMATS)
def test_no_control_character_gets_out(awkward, name):
    assert "\x1b" not in export(awkward, name)


@pytest.mark.parametrize("name", FORMATS)
def test_labels_and_cuts_appear_as_they_are(name):
    assert "0.0013" in export(grown(CASES / "rounded_rule.csv"), name)
    assert "neil" in export(grown(CASES / "markup.csv"), name).lower()


def test_svg_holds_text_as_text(awkward):
    picture = ElementTree.fromstring(export(awkward, "svg"))
    assert {"it's?", *VALUES} <= {text.text for text in picture.iter(f"{SVG}text")}
    tags = {element.tag.removeprefix(SVG) for element in picture.iter()}
    assert tags == {"svg", "title", "rect", "text", "tspan", "path", "g"}


@pytest.mark.parametrize("source", ["golf", "titanic", "iris", "mushroom", "penguins", "cars"])
def test_svg_boxes_stay_on_the_page_and_apart(source):
    model = grown(source, max_depth=6)
    picture = ElementTree.fromstring(export(model, "svg"))
    boxes = []
    for group in picture.findall(f"{SVG}g"):
        x, y = map(float, re.findall(r"[-\d.]+", group.get("transform")))
        frame = group.find(f"{SVG}rect")
        boxes.append((x, y, x + float(frame.get("width")), y + float(frame.get("height"))))
    assert len(boxes) == len(model.tree.nodes)
    width, height = float(picture.get("width")), float(picture.get("height"))
    assert all(x > 0 and y > 0 and right < width and foot < height for x, y, right, foot in boxes)
    for a, b in combinations(boxes, 2):
        assert a[2] < b[0] or b[2] < a[0] or a[3] < b[1] or b[3] < a[1]


def texts_in(element):
    return ["".join(text.itertext()) for text in element.iter(f"{SVG}text")]


def test_svg_has_questions_in_the_nodes_and_answers_between_them():
    picture = ElementTree.fromstring(export(grown("golf"), "svg"))
    nodes = [texts_in(group) for group in picture.findall(f"{SVG}g")]
    assert nodes[:2] == [["Outlook?", "14 rows [9+, 5−]"], ["○ Yes 100%", "4 rows [4+, 0−]"]]
    outside = [text.text for text in picture.findall(f"{SVG}text")]
    assert outside[-7:] == ["Overcast", "Rain", "Strong", "Weak", "Sunny", "High", "Normal"]
    assert "counts are [Yes +, No −]" in outside[1]


def test_svg_can_leave_the_counts_out():
    picture = ElementTree.fromstring(svg.write(grown("golf"), with_counts=False))
    assert "14 rows" in texts_in(picture)
    assert "[" not in "".join(texts_in(picture))


def test_even_a_wide_svg_hangs_downwards():
    model = grown("cars", max_depth=6)
    groups = ElementTree.fromstring(export(model, "svg")).findall(f"{SVG}g")
    tops = [float(re.findall(r"[-\d.]+", group.get("transform"))[1]) for group in groups]
    assert all(
        tops[parent] < top for parent, top in zip(model.tree.parents[1:], tops[1:], strict=True)
    )


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_graphviz_draws_text_as_text(awkward):
    source = export(awkward, "dot").encode()
    drawn = subprocess.run(["dot", "-Tjson"], input=source, capture_output=True, check=True)
    graph = json.loads(drawn.stdout)
    assert len(graph["objects"]) == len(awkward.tree.nodes)
    assert set(SHOWN) <= {part.get("text") for edge in graph["edges"] for part in edge["_ldraw_"]}


def test_mermaid_spells_out_what_it_would_read_as_markup(awkward):
    labels = re.findall(r'-->\|"([^"|<>`%]*)"\| n\d+\(', export(awkward, "mermaid"))
    assert len(labels) == len(awkward.tree.nodes) - 1
    decoded = {re.sub(r"#(\d+);", lambda found: chr(int(found[1])), text) for text in labels}
    assert set(SHOWN) <= decoded


@pytest.mark.parametrize("name", FORMATS)
def test_a_long_chain_and_a_bare_root_export(name):
    assert "1999.5" in export(chain(2000), name)
    assert "No" in export(unsplit("titanic")[0], name)


@pytest.mark.parametrize("name", ["dot", "mermaid", "svg", "rules"])
def test_an_empty_branch_says_so(name):
    assert "no rows" in export(split_by_hand(*unsplit("iris"), 0, "petal_width > 99"), name)
