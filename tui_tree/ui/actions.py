"""The one table of what the keys do."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from tui_tree.ui.commands import moving, opening, settings, splitting
from tui_tree.ui.commands.unsaved import asking_first
from tui_tree.ui.desk import Action, Desk
from tui_tree.ui.modals.help import show_help, show_palette
from tui_tree.ui.view import View

FAR = 10**12
MOVE, BUILD, WHY, TEST, DATA, FILES, SCREEN = (
    "Move",
    "Build the tree",
    "See why",
    "Test and use",
    "Data and settings",
    "Files",
    "Screen",
)


def _named(name: str) -> Any:
    """Modules load when first used, which keeps the start quick."""
    module, _, attribute = name.rpartition(".")
    return getattr(import_module(f"tui_tree.{module}"), attribute)


def view_class(view: str) -> type[View]:
    kind: type[View] = _named(f"views.{view}")
    return kind


def _view(
    name: str,
    keys: tuple[str, ...],
    group: str,
    help: str,
    view: str,
    focus: bool = True,
    footer: str = "",
) -> Action:
    def toggle(desk: Desk) -> None:
        moving.toggle_view(desk, view_class(view), focus)

    return Action(name, keys, group, help, toggle, footer, view=view)


def _command(name: str) -> Callable[[Desk], None]:
    return lambda desk: _named(f"ui.commands.{name}")(desk)


def _move(name: str, keys: tuple[str, ...], help: str, run: Callable[[Desk], object]) -> Action:
    return Action(name, keys, MOVE, help, run, anywhere=True)


# fmt: off
ACTIONS = (
    _move("up", ("up", "k"), "Up", lambda desk: desk.active.move(-1)),
    _move("down", ("down", "j"), "Down", lambda desk: desk.active.move(1)),
    _move("left", ("left", "h"), "Left", lambda desk: desk.active.sideways(-1)),
    _move("right", ("right", "l"), "Right", lambda desk: desk.active.sideways(1)),
    _move("page up", ("pageup",), "Up a page", lambda desk: desk.active.move(-desk.active.page)),
    _move("page down", ("pagedown",), "Down a page", lambda d: d.active.move(d.active.page)),
    _move("first", ("home", "g"), "To the top", lambda desk: desk.active.move(-FAR)),
    _move("last", ("end", "G"), "To the bottom", lambda desk: desk.active.move(FAR)),
    _move("choose", ("enter",), "Choose", lambda desk: desk.active.choose()),
    _move("fold", (" ",), "Fold, or change", lambda desk: desk.active.toggle()),
    _move("back", ("escape",), "Back out, or cancel slow work", moving.back),
    Action("next pane", ("tab",), MOVE, "Go to the next pane", moving.next_pane),
    Action("last pane", ("shift+tab",), MOVE, "Go to the pane before", moving.previous_pane),
    Action("tree", ("1",), MOVE, "Go to the tree", moving.to_pane(0)),
    Action("ranking", ("2",), MOVE, "Go to the ranking", moving.to_pane(1)),
    Action("lower pane", ("3",), MOVE, "Go to the rows, or the open view", moving.to_pane(2)),
    Action("attribute above", ("[",), MOVE, "Highlight the attribute above, from any pane",
           lambda desk: desk.panes[1].move(-1)),
    Action("attribute below", ("]",), MOVE, "Highlight the attribute below, from any pane",
           lambda desk: desk.panes[1].move(1)),

    Action("split", ("s",), BUILD, "Split on the highlighted attribute", splitting.split, "split"),
    Action("type a split", ("S",), BUILD, "Type a split of your own", splitting.type_split),
    Action("unsplit", ("x",), BUILD, "Remove this node's split", splitting.unsplit, "unsplit"),
    Action("next step", ("n",), BUILD, "Make the best next split in the whole tree",
           splitting.next_step, "step"),
    Action("grow", ("a",), BUILD, "Grow below this node afresh, keeping your own splits",
           splitting.grow, "grow"),
    Action("algorithm", ("A",), BUILD, "Choose the algorithm, its limits and its pruning",
           settings.growth),
    Action("undo", ("u",), BUILD, "Undo", lambda desk: desk.explorer.undo(), "undo"),
    Action("redo", ("ctrl+r", "U"), BUILD, "Redo", lambda desk: desk.explorer.redo()),

    _view("working", ("w",), WHY, "The working: this gain, step by step",
          "working.widget.WorkingView", focus=False, footer="working"),
    _view("entropy chart", ("e",), WHY, "The entropy chart: the gain as an area",
          "entropy_chart.widget.EntropyView", focus=False, footer="chart"),
    _view("threshold curve", ("v",), WHY, "The threshold curve: the gain at every cut",
          "threshold_curve.widget.CurveView"),
    _view("partition map", ("m",), WHY, "The partition map: splits cutting the plane",
          "partition_map.widget.PartitionView"),
    Action("compare", ("=",), WHY, "Pin this split and compare others with it",
           _command("comparing.compare"), view="compare.widget.CompareView"),
    _view("pairs", ("P",), WHY, "Rank pairs of attributes by their joint gain",
          "pairs.widget.PairsView"),
    _view("is it real", ("i",), WHY, "Is it real? Gains on shuffled and resampled rows",
          "significance.widget.SignificanceView", focus=False),

    Action("hold out", ("H",), TEST, "Hold out rows, or a file, to test on",
           _command("testing.hold_out")),
    _view("results", ("r",), TEST, "Results: accuracy, confusion matrix, cross-validation",
          "results.widget.ResultsView"),
    _view("prune", ("X",), TEST, "Plot error against size to see overfitting, and prune",
          "pruning.widget.PruningView"),
    _view("leaves", ("L",), TEST, "The leaf table: each segment's rule, size and lift",
          "segments.widget.SegmentsView"),
    Action("predict", ("p",), TEST, "Predict a row, and see its path",
           _command("predicting.predict"), view="prediction.widget.PredictionView"),
    Action("drift", ("D",), TEST, "Lay the tree over another file, to see what moved",
           _command("predicting.lay_over"), view="drift.widget.DriftView"),

    Action("target", ("t",), DATA, "Choose the column to explain", settings.target, "target"),
    Action("criterion", ("c",), DATA, "Choose entropy, gain ratio or Gini", settings.criterion),
    Action("split style", ("b",), DATA, "Switch between a branch per value and two groups",
           settings.split_style),
    _view("columns", ("C",), DATA, "How each column was read; drop or ignore one, change its kind",
          "columns.widget.ColumnsView"),
    Action("search", ("/",), DATA, "Search the rows, by text or by a condition", moving.search),
    Action("misclassified", ("M",), DATA, "Show only the misclassified rows", moving.only_wrong),

    Action("open", ("o",), FILES, "Open other data, or a saved tree",
           asking_first("Open other data", opening.choose_data)),
    Action("resume", ("R",), FILES, "Resume earlier work on this data", opening.resume),
    Action("save", ("W",), FILES, "Save the tree to a file", _command("writing.save_tree")),
    Action("export", ("E",), FILES, "Export rules, SQL, a picture or rows, or score another file",
           _command("writing.export")),

    Action("zoom", ("z",), SCREEN, "Give this pane the whole screen", moving.zoom, "zoom"),
    Action("theme", ("T",), SCREEN, "Switch between light and dark", moving.switch_theme),
    Action("palette", (":",), SCREEN, "Find any action by name", show_palette, "more"),
    Action("help", ("?", "f1"), SCREEN, "Help", show_help, "help"),
    Action("quit", ("q", "ctrl+c", "ctrl+q"), SCREEN, "Quit; the work is kept", moving.leave,
           "quit", anywhere=True),
)
# fmt: on
