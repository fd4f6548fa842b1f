"""Every command's arguments."""

from __future__ import annotations

from argparse import SUPPRESS, ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable
from difflib import get_close_matches
from pathlib import PurePath

from tui_tree import __version__
from tui_tree.cli.classroom_options import add_plain, assignment_options, mark_options, quiz_options
from tui_tree.cli.helping import USUAL, HelpfulParser
from tui_tree.cli.learning_options import add_data, add_growing, add_learning, share
from tui_tree.cli.reading_options import add_connect, add_reading_options
from tui_tree.cli.serving_options import seat_options, serve_options
from tui_tree.errors import UserError
from tui_tree.export.formats import DIALECTS, FORMATS, GIVES


def port(text: str) -> int:
    if not 0 <= int(text) <= 65535:
        raise ValueError(text)
    return int(text)


def _where(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--where", metavar="COND", action="append", default=[], help="such as 'Sex = Female'"
    )


def _format(parser: ArgumentParser, *formats: str) -> None:
    parser.add_argument(
        "--format", choices=formats, default=formats[0], help=f"default: {formats[0]}"
    )


def _tree(parser: ArgumentParser) -> None:
    parser.add_argument("tree", metavar="TREE.json", help="a tree saved by grow or the explorer")


def _explore(parser: ArgumentParser) -> None:
    parser.add_argument(
        "data",
        metavar="DATA | TREE.json",
        nargs="?",
        help="a file, a database, a bundled set, a saved tree, or -",
    )
    parser.add_argument("--data", metavar="DATA", dest="tree_data", help="for a saved tree")
    add_connect(parser)
    parser.add_argument("--light", action="store_true", help="start in the light theme")
    add_plain(parser)
    parser.add_argument("--web", action="store_true", help="print an address to open in a browser")
    parser.add_argument("--port", type=port, metavar="P", help="for --web; default: any free one")
    parser.add_argument("--version", action="version", version=f"tui-tree {__version__}")
    add_learning(parser)
    add_growing(parser)


def _tour(parser: ArgumentParser) -> None:
    parser.add_argument(
        "which", nargs="?", choices=["forest"], help="the second: overfitting, pruning and forests"
    )
    parser.add_argument("--light", action="store_true", help="use the light theme")


def _rank(parser: ArgumentParser) -> None:
    add_data(parser)
    _where(parser)
    parser.add_argument("--pairs", action="store_true", help="rank pairs by their joint gain")
    _format(parser, "table", "json", "csv")
    add_learning(parser, has_filter=False)


def _explain(parser: ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument(
        "--split", required=True, help="such as Age, 'Age <= 9.5' or 'Age at 18, 65'"
    )
    _where(parser)
    _format(parser, "text", "markdown", "json", "curves")
    add_learning(parser, has_filter=False)


def _grow(parser: ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument("-o", "--output", metavar="TREE.json", help="save the tree")
    parser.add_argument("--cross-validate", action="store_true", help="also test on ten folds")
    parser.add_argument(
        "--empty-branches", action="store_true", help="print those with no rows too"
    )
    add_learning(parser)
    add_growing(parser)


def _prune(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA | TREE.json", help="as for grow, or a saved tree")
    add_connect(parser)
    parser.add_argument(
        "--node", help="show the working at a node, such as 0 or 'Sex = Male and Age > 9.5'"
    )
    _format(parser, "table", "json", "csv")
    add_learning(parser)
    add_growing(parser)


def _forest(parser: ArgumentParser) -> None:
    add_data(parser)
    _format(parser, "table", "json")
    add = parser.add_argument_group("the forest").add_argument
    add("--trees", type=int, metavar="N", help="default: 100")
    add("--attributes", metavar="N", help="how many each node draws; 'all' is bagging")
    add("--max-depth", type=int, metavar="N", help="default: no limit")
    add("--test", type=share, metavar="SHARE", help="leave out the rows that grow would test on")
    add("--test-where", metavar="COND", help="the same, by a condition")
    add("--seed", type=int, metavar="N", help="for every draw; default: 0")
    add = parser.add_argument_group("the working").add_argument
    add("--show-tree", type=int, metavar="N", help="one of the trees")
    add("--show-vote", type=int, metavar="ROW", help="how a row's out-of-bag vote comes about")
    add("--show-importance", metavar="COL", help="how an attribute's importance comes about")
    add_learning(parser)


def _evaluate(parser: ArgumentParser) -> None:
    _tree(parser)
    parser.add_argument(
        "data", metavar="DATA", nargs="?", help="default: the rows or the file set apart to test on"
    )
    _format(parser, "table", "json")
    add_connect(parser)
    parser.add_argument("--nodes", action="store_true", help="show how each node has moved")
    parser.add_argument(
        "--curves",
        action="store_true",
        help="give the ROC, gains and profit points, as CSV or JSON",
    )
    add_reading_options(parser)


def _predict(parser: ArgumentParser) -> None:
    _tree(parser)
    add_data(parser)
    parser.add_argument("--laplace", action="store_true", help="smooth the probabilities")
    parser.add_argument("--held-out", action="store_true", help="mark the rows that were held out")
    parser.add_argument("-o", "--output", metavar="FILE", help="instead of standard output")
    add_reading_options(parser)


def _export(parser: ArgumentParser) -> None:
    _tree(parser)
    parser.add_argument("--format", choices=FORMATS, help="default: by FILE's ending, or rules")
    parser.add_argument(
        "--dialect",
        metavar="NAME",
        help=f"for SQL: {', '.join(DIALECTS)}, or another that sqlglot knows (default: sqlite)",
    )
    parser.add_argument("--gives", choices=GIVES, help="for SQL (default: prediction)")
    parser.add_argument("-o", "--output", metavar="FILE", help="instead of standard output")


COMMANDS: dict[str, tuple[str, Callable[[ArgumentParser], None]]] = {
    "tour": ("take a guided tour", _tour),
    "rank": ("rank every attribute by its gain", _rank),
    "explain": ("show the working behind one split's gain", _explain),
    "grow": ("grow a whole tree, and test or save it", _grow),
    "prune": ("list the sizes that pruning tries, or show why it cuts a node", _prune),
    "forest": ("grow a forest, and set it beside a single tree", _forest),
    "evaluate": ("test a saved tree on its held-out rows, or on a file", _evaluate),
    "predict": ("add a saved tree's predictions to a file, as CSV", _predict),
    "export": ("write a saved tree as a report, rules, SQL, Python or a picture", _export),
    "quiz": ("answer questions on some data, or write worksheets", quiz_options),
    "assignment": ("write or check a class's assignment, or take it", assignment_options),
    "mark": ("mark a folder of trees and quiz results", mark_options),
    "serve": ("serve the explorer to a class, over SSH or in browsers", serve_options),
    "seat": ("run one confined explorer, for OpenSSH's ForceCommand", seat_options),
}


ABOUT = """See how a decision tree thinks. With no command, this opens the explorer.

  tui-tree tour                         five guided minutes
  tui-tree titanic                      explore a bundled set
  tui-tree sales.csv --target churned   explore your own file

commands:"""
IN_BRIEF = """
  to learn    rank, explain, grow, prune, forest
  to use      evaluate, predict, export
  to teach    tour, quiz, assignment, mark, serve"""


def _parser(name: str, is_full: bool) -> HelpfulParser:
    if name in COMMANDS:
        summary, add_arguments = COMMANDS[name]
        parser = HelpfulParser(
            f"tui-tree {name}", description=summary[0].upper() + summary[1:] + "."
        )
    else:
        add_arguments = _explore
        listed = "".join(f"\n  {each:<12}{summary}" for each, (summary, _) in COMMANDS.items())
        parser = HelpfulParser(
            "tui-tree",
            usage="tui-tree [DATA | TREE.json] [options]\n       tui-tree COMMAND --help",
            description=ABOUT + (listed if is_full else IN_BRIEF),
            formatter_class=RawDescriptionHelpFormatter,
        )
    more = "show every option" if name in USUAL else SUPPRESS
    parser.add_argument("--help-all", action="help", help=more)
    add_arguments(parser)
    parser.usual = () if is_full else USUAL.get(name, ())
    return parser


def parse(arguments: list[str]) -> Namespace:
    """With no command's name first, the arguments are the explorer's."""
    name = "explore"
    if arguments and arguments[0] in COMMANDS:
        name, *arguments = arguments
    parser = _parser(name, "--help-all" in arguments)
    options, unknown = parser.parse_known_args(arguments, Namespace(command=name))
    if unknown:
        if name == "explore" and (meant := get_close_matches(arguments[0], COMMANDS, 1, 0.7)):
            raise UserError(f"There is no command '{arguments[0]}'. Did you mean '{meant[0]}'?")
        parser.refuse(unknown)
    if name == "explore" and options.plain:
        options.command = "plain"
    if name == "export" and not options.format:
        suffix = PurePath(options.output or "").suffix.lower()
        options.format = next((f.name for f in FORMATS.values() if f.suffix == suffix), "rules")
    return options
