"""`tui-tree explain`: the working behind one split."""

from __future__ import annotations

from argparse import Namespace

from tui_tree.cli.console import watching, workspace_from, write, write_json
from tui_tree.drawing.lines import plain, wrapped
from tui_tree.views.impurity_curves.arithmetic import Points
from tui_tree.views.impurity_curves.chart import ImpurityChart, key
from tui_tree.views.working.markdown import markdown_text, working_markdown, working_title
from tui_tree.views.working.record import working_record
from tui_tree.views.working.text import working_lines
from tui_tree.workspace.node import view_where

WIDTH = 80


def run(options: Namespace) -> None:
    workspace = workspace_from(options)
    tree, settings = workspace.tree, workspace.settings
    with watching("Ranking") as progress:
        view = view_where(workspace.train, options.where, settings.scoring, progress)
    trial, criterion = view.typed(options.split), settings.criterion
    title = working_title(options.split, view.path, criterion)
    if options.format == "json":
        notes = [note.text for note in workspace.notes]
        write_json({**working_record(tree, trial, criterion), "notes": notes})
    elif options.format == "curves":
        chart = ImpurityChart(Points.of(tree, trial.parent, trial), criterion)
        write(plain([*wrapped(title, WIDTH), [], *chart.lines(WIDTH, 18), key()]))
    elif options.format == "markdown":
        write(f"## {markdown_text(title)}\n\n{working_markdown(tree, trial, criterion)}")
    else:
        write(plain([*wrapped(title, WIDTH), [], *working_lines(tree, trial, criterion, WIDTH)]))
