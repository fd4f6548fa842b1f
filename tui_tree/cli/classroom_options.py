"""The arguments of the classroom's commands."""

from argparse import ArgumentParser

from tui_tree.cli.learning_options import add_data, add_learning


def quiz_options(parser: ArgumentParser) -> None:
    add_data(parser)
    add_learning(parser)


def mark_options(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER")


def serve_options(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER", help="holds the class's data and its work")
    parser.add_argument("--seats", type=int, default=30, metavar="N", help="default: 30")
    parser.add_argument("--host", default="127.0.0.1", help="default: this machine alone")
    parser.add_argument("--port", type=int, default=2222, help="default: 2222")
    parser.add_argument("--light", action="store_true", help="seats start in the light theme")


def seat_options(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER", help="holds the class's data")
