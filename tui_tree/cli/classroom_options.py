"""The arguments of the commands that set and mark exercises."""

from argparse import ArgumentParser

from tui_tree.cli.learning_options import add_data, add_growing, add_learning


def add_plain(parser: ArgumentParser) -> None:
    parser.add_argument("--plain", action="store_true", help="line by line, for a screen reader")


def assignment_options(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER", help="the class's folder")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--new", action="store_true", help="write a commented starting point")
    add("--example", choices=("id3", "cuts"), help="write one of the examples")
    add("--take", action="store_true", help="work on it here, as a student would")
    add("--close", action="store_true", help="close the hand-in: no work changes after this")
    add("--reopen", action="store_true", help="open the hand-in again")
    taking = parser.add_argument_group("with --take")
    taking.add_argument("--student", metavar="NAME", help="default: your login name")
    taking.add_argument("--light", action="store_true", help="use the light theme")
    add_plain(parser)
    parser.epilog = "With no option, it checks FOLDER/assignment.toml and lists the steps."


def quiz_options(parser: ArgumentParser) -> None:
    add_data(parser)
    add = parser.add_argument
    add("--seed", type=int, metavar="N", help="picks the questions; default: 0")
    add("--questions", type=int, metavar="N", help="default: 8, or 5 on a worksheet")
    add("--student", metavar="NAME", help="for the gradebook; default: your login name")
    add("--results", metavar="FOLDER", help="where to save the answers")
    add("--light", action="store_true", help="use the light theme")
    add_plain(parser)
    teaching = parser.add_argument_group("for a lecturer, instead of taking the quiz")
    add = teaching.add_mutually_exclusive_group().add_argument
    add("--set", metavar="FOLDER", help="make it the quiz that Q starts in a served class")
    add("--worksheets", metavar="FOLDER", help="write worksheets and answer keys, as Markdown")
    teaching.add_argument("--students", type=int, metavar="N", help="worksheets; default: 1")
    teaching.add_argument("--rows", type=int, metavar="N", help="on each; default: up to 12")
    add_learning(parser)


def mark_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="FOLDER", help="a served class's folder, or files that were handed in")
    add("-o", "--output", metavar="FILE", help="instead of standard output")
    add(
        "--format",
        choices=("work", "gradebook"),
        default="work",
        help="a row for each piece of work, or for each student on the roster",
    )
    add("--assignment", metavar="FILE", help="or none; default: FOLDER/assignment.toml")
    add("--data", metavar="DATA", help="default: the bundled set or FOLDER's table that was used")
    add("--quiz-seed", type=int, metavar="N", help="count only the quiz with this seed")
    add_learning(parser)
    add_growing(parser)
    parser.epilog = (
        "With no assignment, each tree is marked on its own target and settings, unless you give "
        "some: then yours, with the defaults above, hold for every tree."
    )
