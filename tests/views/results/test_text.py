import pandas as pd
import pytest

from tests.engine.test_decisions import CALLS, DATA
from tui_tree.drawing.lines import plain
from tui_tree.reading.options import Roles
from tui_tree.reading.read import read
from tui_tree.views.results.arithmetic import own_results
from tui_tree.views.results.text import results_lines
from tui_tree.workspace.edits import grown
from tui_tree.workspace.state import begin
from tui_tree.workspace.testing import with_test_file


def shown(width, frame=DATA, test=None, count=None, **choices):
    workspace = grown(begin(read(frame), Roles("y", count=count), {"algorithm": "id3"} | choices))
    workspace = with_test_file(workspace, test)
    results = own_results(workspace)
    lines = results_lines(workspace.tree, results, list(results)[-1], ("no", "yes"), width)
    return plain(lines)


@pytest.mark.parametrize("width", [76, 120])
@pytest.mark.parametrize("times", [1, 2000])
def test_every_figure_fits(width, times):
    text = shown(width, DATA.assign(n=times), count="n", payoff=CALLS)
    assert max(map(len, text.splitlines())) <= width
    calling_some, calling_all = 119 * 55 - 181 * 5, 129 * 55 - 371 * 5
    for part in ("AUC", "loss", "74.2%", f"{calling_some * times:,}", f"{calling_all * times:,}"):
        assert part in text


def test_rows_that_are_best_treated_otherwise_say_so():
    text = shown(120, test=DATA[DATA.y == "no"], payoff=CALLS)
    for part in ("best for all", "5,240 (yes)", "0 (no)", "An AUC needs rows of 'yes' beside"):
        assert part in text


def test_a_probability_of_zero_is_told_of():
    never = DATA[(DATA.group != "a") | (DATA.y == "no")]
    assert "probability of 0: 2 (" in shown(120, never, DATA)
    assert "probability of 0" not in shown(120, never, DATA, shrinkage=10)


@pytest.mark.parametrize("values", [["no", "yes"], [0.5, 20.5]])
def test_a_tree_that_fails_its_test_is_told_so(values):
    def frame(order):
        return pd.DataFrame({"x": ["a", "b"] * 20, "y": order * 20})

    assert "no better than" in shown(100, frame(values), frame(values[::-1]))
    assert "no better than" not in shown(100, frame(values), frame(values).iloc[:30])
    assert "no better than" not in shown(100, frame(values))
