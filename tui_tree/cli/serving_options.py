"""The arguments of the commands that serve a class."""

from argparse import ArgumentParser


def serve_options(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER", help="holds the work; FOLDER/tables/ is shared")
    parser.add_argument("--seats", type=int, default=30, metavar="N", help="default: 30")
    parser.add_argument("--host", default="127.0.0.1", help="default: this machine alone")
    parser.add_argument("--port", type=int, default=2222, help="default: 2222")
    parser.add_argument("--light", action="store_true", help="seats start in the light theme")


def seat_options(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER", help="holds the work; FOLDER/tables/ is shared")
