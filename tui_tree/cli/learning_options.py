"""The options of every command that learns from data."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields, replace
from typing import Any

from tui_tree.cli.reading_options import add_reading_options
from tui_tree.engine.settings import (
    Algorithm,
    Chance,
    Criterion,
    Gaps,
    Pruning,
    Settings,
    SplitStyle,
)
from tui_tree.reading.cell_parser import typed_number
from tui_tree.reading.options import Roles


def add_data(parser: ArgumentParser) -> None:
    parser.add_argument(
        "data",
        metavar="DATA",
        help="a file, a database, - for standard input, a set such as golf, or a table's text",
    )


def add_learning(parser: ArgumentParser, has_filter: bool = True) -> None:
    """A command with a `--where` of its own has no filter."""
    add = parser.add_argument_group("the question").add_argument
    add("--target", metavar="COL", help="the column to explain; default: the last")
    add("--count", metavar="COL", help="how many separate cases each row stands for, or none")
    add("--weight", metavar="COL", help="how much each row matters, as one case")
    add("--task", choices=("classify", "regress"), help="default: from the target's values")
    add(
        "--ignore",
        metavar="COL",
        action="append",
        default=[],
        help="leave a column out; repeat it for more",
    )
    add("--use", metavar="COL", action="append", default=[], help="don't set an identifier aside")
    add(
        "--derive",
        metavar="'NAME = FORMULA'",
        action="append",
        default=[],
        help="add a column, such as 'late = delay > 15'",
    )
    if has_filter:
        add("--where", metavar="COND", dest="filter", action="append", help="use only these rows")
    add("--criterion", choices=list(map(str, Criterion)), help="default: entropy, or variance")
    add(
        "--splits",
        choices=list(map(str, SplitStyle)),
        help="for categories; default: multiway, or as auto chooses",
    )
    add(
        "--algorithm",
        choices=list(map(str, Algorithm)),
        help="default: auto, but id3 for quiz and mark",
    )
    add(
        "--gaps",
        choices=list(map(str, Gaps)),
        help="missing values go down one branch, or down all in part, as under c45",
    )
    add(
        "--chance",
        choices=list(map(str, Chance)),
        help="whether a gain marked ? may be chosen; default: allow, or as auto chooses",
    )
    add("--min-leaf", type=float, metavar="N", help="the fewest rows in a branch")
    add(
        "--in-database",
        action="store_const",
        const=True,
        help="for a table that doesn't fit: leave the rows where they are, and count there",
    )
    add_reading_options(parser)


def add_growing(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("growing and testing").add_argument
    add("--max-depth", type=int, metavar="N", help="the most splits on the way to a leaf")
    add("--max-leaves", type=int, metavar="N", help="the most leaves, grown best first")
    add("--min-gain", type=float, metavar="X", help="the least score worth a split")
    add("--prune", choices=list(map(str, Pruning)), help="default: the algorithm's own")
    add("--test", type=share, metavar="SHARE", help="hold out a share, such as 0.3 or 30%%")
    add("--test-where", metavar="COND", help="hold out by a condition, such as 'year = 2024'")
    add("--test-file", metavar="DATA", help="test on another file instead")
    add("--test-table", metavar="NAME", help="test on a table of --test-file, or else of DATA")
    add("--test-query", metavar="SQL", help="the same, on a query's rows")
    add("--seed", type=int, metavar="N", help="for held-out rows and folds; default: 0")
    add("--laplace", action="store_const", const=True, help="smooth the leaves' probabilities")
    add("--shrinkage", type=float, metavar="N", help="pull a small node towards its parent")
    add_stakes(parser)


def has_test_data(options: Namespace) -> bool:
    return bool(options.test_file or options.test_table or options.test_query is not None)


def add_stakes(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the class of interest").add_argument
    add("--focus", metavar="CLASS", help="default: the rarer of two")
    add("--cutoff", type=share, metavar="P", help="predict that class from this probability up")
    add(
        "--payoff",
        metavar="ACTUAL:PREDICTED=VALUE",
        action="append",
        help="what an outcome earns, such as yes:yes=55; repeat it. One not given is 0",
    )


def share(text: str) -> float:
    if (number := typed_number(text)) is None:
        raise ValueError(text)
    return number / 100 if text.endswith("%") else number


def roles_from(options: Namespace) -> Roles:
    from tui_tree.language.shape import named_formula  # It loads numpy, which --help doesn't need.

    ignore, use = tuple(options.ignore), tuple(options.use)
    roles = Roles(options.target, options.weight, options.task, ignore, use, options.count)
    where = tuple(getattr(options, "filter", None) or ())
    return replace(roles, derive=tuple(map(named_formula, options.derive)), where=where)


def choices_from(options: Namespace) -> dict[str, Any]:
    return {field.name: getattr(options, field.name, None) for field in fields(Settings)}
