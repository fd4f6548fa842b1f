"""The one table of what the keys do."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from tui_tree.ui import loaders, related
from tui_tree.ui.commands import moving, opening, settings, splitting, stakes, testing
from tui_tree.ui.commands.unsaved import asking_first
from tui_tree.ui.modals.help import MOVE, show_help
from tui_tree.ui.widgets.pane import View

if TYPE_CHECKING:
    from tui_tree.ui.app import ExplorerApp

BUILD, WHY, TEST = "Build the tree", "See why", "Test and use"
DATA, FILES, SCREEN = "Data and settings", "Files", "Screen"


@dataclass(frozen=True)
class Action:
    """One entry feeds the keys, the footer, the help, the palette and the manual."""

    name: str
    keys: tuple[str, ...]
    group: str
    help: str
    run: Callable[[ExplorerApp], object]
    footer: str = ""
    needs_no_data: bool = False
    view: Callable[[], type[View]] | None = None
    """Loads the view that it opens."""


def _view(
    name: str,
    keys: tuple[str, ...],
    group: str,
    help: str,
    view: Callable[[], type[View]],
    focus: bool = True,
    footer: str = "",
) -> Action:
    def toggle(app: ExplorerApp) -> None:
        app.view_names[view()] = name
        moving.toggle_view(app, view(), focus)

    return Action(name, keys, group, help, toggle, footer, view=view)


# fmt: off
ACTIONS = (
    Action("back", ("escape",), MOVE, "Back out, or cancel slow work", moving.back, "back",
           needs_no_data=True),
    Action("next pane", ("tab",), MOVE, "Go to the next pane", partial(moving.next_pane, step=1)),
    Action("last pane", ("shift+tab",), MOVE, "Go to the pane before",
           partial(moving.next_pane, step=-1)),
    Action("tree", ("1",), MOVE, "Go to the tree", lambda app: app.main.go_to(app.main.tree_pane)),
    Action("ranking", ("2",), MOVE, "Go to the ranking",
           lambda app: app.main.go_to(app.main.ranking)),
    Action("lower pane", ("3",), MOVE, "Go to the rows, or the open view",
           lambda app: app.main.go_to(app.main.lower), "into the view"),
    Action("attribute above", ("[",), MOVE, "Highlight the attribute above, from any pane",
           lambda app: app.explorer.move_highlight(-1)),
    Action("attribute below", ("]",), MOVE, "Highlight the attribute below, from any pane",
           lambda app: app.explorer.move_highlight(1)),
    Action("branch before", ("{",), MOVE, "Go to the branch before this one, of the same split",
           partial(moving.next_sibling, step=-1)),
    Action("next branch", ("}",), MOVE, "Go to the next branch of the same split",
           partial(moving.next_sibling, step=1)),
    Action("view before", ("<",), MOVE, "Turn to the related view before this one",
           partial(related.turn, step=-1)),
    Action("next view", (">",), MOVE, "Turn to the next related view",
           partial(related.turn, step=1)),

    Action("split", ("s",), BUILD, "Split on the highlighted attribute", splitting.split, "split"),
    Action("type a split", ("S",), BUILD, "Type a split of your own", splitting.type_split),
    Action("unsplit", ("x",), BUILD, "Remove this node's split", splitting.unsplit, "unsplit"),
    Action("next step", ("n",), BUILD, "Make the best next split in the whole tree",
           splitting.next_step, "step"),
    Action("grow", ("a",), BUILD, "Grow below this node afresh, keeping your own splits",
           splitting.grow, "grow"),
    Action("algorithm", ("A",), BUILD, "Choose the algorithm, its limits and its pruning",
           settings.growth),
    Action("gaps", (), BUILD, "Choose which way missing values go",
           partial(settings.growth, first="Gaps")),
    Action("undo", ("u",), BUILD, "Undo", lambda app: app.explorer.undo(), "undo"),
    Action("redo", ("ctrl+r", "U"), BUILD, "Redo", lambda app: app.explorer.redo()),

    _view("diagram", ("d",), WHY, "The tree as a diagram, from the top down", loaders.diagram),
    _view("working", ("w",), WHY, "The working: this gain, step by step",
          loaders.working, focus=False, footer="working"),
    _view("entropy chart", ("e",), WHY, "The entropy chart: the gain as an area",
          loaders.entropy_chart, focus=False),
    _view("impurity curves", ("y",), WHY, "Entropy, Gini and error against p, with this split",
          loaders.impurity_curves, focus=False),
    _view("threshold curve", ("v",), WHY, "The threshold curve: the gain at every cut",
          loaders.threshold_curve),
    _view("partition map", ("m",), WHY, "The partition map: splits cutting the plane",
          loaders.partition_map),
    Action("compare", ("=",), WHY, "Pin this split and compare others with it",
           loaders.pin, view=loaders.compare),
    _view("pairs", ("P",), WHY, "Rank pairs of attributes by their joint gain",
          loaders.pairs),
    _view("look ahead", ("F",), WHY, "The greedy split beside the one that does best further down",
          loaders.lookahead),
    _view("is it real", ("i",), WHY, "Is it real? Gains on shuffled and resampled rows",
          loaders.significance, focus=False),

    Action("hold out", ("H",), TEST, "Hold out rows, or a file, to test on",
           testing.hold_out),
    _view("results", ("r",), TEST, "Results: accuracy, confusion matrix, cross-validation",
          loaders.results),
    _view("curves", ("O",), TEST, "ROC, gains and profit curves, and the cutoff on them",
          loaders.curves),
    _view("prune", ("X",), TEST, "Plot the fit against size to see overfitting, and prune",
          loaders.pruning),
    _view("why pruned", (), TEST, "The working of this node's pruning, a cut at a time; or X Space",
          loaders.pruning_steps),
    _view("leaves", ("L",), TEST, "The leaf table: each segment's rule, size and lift",
          loaders.segments),
    _view("importance", ("I",), TEST, "Each attribute's importance in the whole tree",
          loaders.importance),
    _view("forest", ("f",), TEST, "Grow a forest, and see its error fall as trees are added",
          loaders.forest),
    Action("stakes", ("$",), TEST, "Costs, payoffs, the class of interest, a cutoff",
           stakes.choose_stakes),
    Action("predict", ("p",), TEST, "Predict a row, and see its path",
           loaders.predict, view=loaders.prediction),
    Action("drift", ("D",), TEST, "Lay the tree over another file, to see what moved",
           loaders.lay_over, view=loaders.drift),

    Action("target", ("t",), DATA, "Choose the column to explain", settings.target),
    Action("criterion", ("c",), DATA, "Rank by entropy, ratio, Gini or error", settings.criterion),
    Action("split style", ("b",), DATA, "Switch between a branch per value and two groups",
           settings.split_style),
    _view("columns", ("C",), DATA, "How each column was read; ignore one, change its kind or order",
          loaders.columns),
    Action("derive", ("%",), DATA, "Add a column by a formula, such as late = delay > 15",
           loaders.derive),
    Action("filter", ("&",), DATA, "Use only the rows that meet a condition", loaders.filter_rows),
    Action("edit the table", ("@",), DATA, "Edit a small table's cells; its file stays as it is",
           loaders.edit_table),
    Action("search", ("/",), DATA, "Search the rows, by text or by a condition", moving.search),
    Action("misclassified", ("M",), DATA, "Show only the misclassified rows", moving.only_wrong),

    Action("open", ("o",), FILES, "Open other data, or a saved tree",
           asking_first("Open other data", opening.choose_data)),
    Action("resume", ("R",), FILES, "Resume earlier work on this data", opening.resume),
    Action("save", ("W",), FILES, "Save the tree to a file", loaders.save_tree),
    Action("export", ("E",), FILES, "A report, SQL, rules, a picture, rows or predictions",
           loaders.export),

    Action("open level", ("+",), SCREEN, "Open one more level of the tree", moving.open_level),
    Action("close level", ("-",), SCREEN, "Close the tree's lowest open level", moving.close_level),
    Action("counts", ("#",), SCREEN, "Show each node's class counts, as [9+, 5−]",
           moving.switch_counts),
    Action("empty branches", ("0",), SCREEN, "Show the branches that no row takes",
           moving.switch_empty),
    Action("zoom", ("z",), SCREEN, "Give this pane the whole screen", moving.zoom, "zoom"),
    Action("theme", ("T",), SCREEN, "Switch between light and dark",
           lambda app: app.use_light(app.current_theme.dark)),
    Action("more themes", (), SCREEN, "Choose among Textual's themes",
           lambda app: app.search_themes()),
    Action("suspend", ("ctrl+z",), SCREEN, "Go back to the shell; fg returns", moving.suspend,
           needs_no_data=True),
    Action("palette", (":",), SCREEN, "Find any action, in your own words",
           lambda app: app.action_command_palette(), "more"),
    Action("help", ("?", "f1"), SCREEN, "Help", show_help, "help"),
    Action("quit", ("q", "ctrl+c", "ctrl+q"), SCREEN, "Quit; the work is kept", moving.leave,
           "quit", needs_no_data=True),
)
# fmt: on
