from tests.export.models import CASES, chain, grown
from tui_tree.describing.outline import outline_text


def test_a_small_tree():
    assert outline_text(grown(CASES / "unseen.csv").tree).splitlines() == [
        "all rows        7 rows  skip 71%",
        "├ zone = n      3 rows  buy 67%",
        "│ ├ item = ink  1 row   skip 100%  leaf 2",
        "│ └ item = pen  2 rows  buy 100%   leaf 3",
        "└ zone = s      4 rows  skip 100%  leaf 4",
    ]


def test_a_deep_chain_is_not_indented_for_ever():
    lines = outline_text(chain(2000).tree).splitlines()
    assert len(lines) == 4001 and max(map(len, lines)) < 100
    assert "(2000) x > 1999.5" in lines[-1]


def test_lines_that_are_left_out_are_counted():
    assert outline_text(chain(10).tree, most_lines=5).splitlines()[5:] == ["and 16 more nodes"]
