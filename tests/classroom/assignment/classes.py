"""Class folders with an assignment, and seats in them."""

import csv
import io

from tests.cli.running import run
from tests.ui.screen import running
from tui_tree.classroom.assignment.app import assignment_app
from tui_tree.classroom.assignment.file import load_assignment
from tui_tree.classroom.server.confinement import SeatAccess

GOLF = '[[step]]\nname = "Golf"\ntable = "golf"\ntarget = "Play"\npoints = 9\n'
HIDDEN = GOLF + "hide_scores = true\n"
QUIZ = '[[step]]\nname = "Quiz"\ntable = "writeoff"\ntarget = "WriteOff"\nquiz = 2\npoints = 4\n'
WHOLE_TREE = ("split Outlook", "next", "split Wind", "next", "split Humidity")
"""Quinlan's tree for golf, line by line."""


def assigned(folder, toml):
    (folder / "tables").mkdir(parents=True, exist_ok=True)
    (folder / "assignment.toml").write_text(toml, encoding="utf-8")
    return load_assignment(folder)


def seated(folder, user="seat01", size=(80, 24), more_actions=()):
    own = folder / "work" / user
    own.mkdir(parents=True, exist_ok=True)
    access = SeatAccess(folder, own)
    return running(assignment_app(load_assignment(folder), access, user, own, more_actions), size)


def marked(folder, *options):
    result = run("mark", folder, *options)
    assert result.status == 0, result.err
    return list(csv.DictReader(io.StringIO(result.out)))


def scores(folder):
    return [(row["score"], row["out_of"]) for row in marked(folder)]
