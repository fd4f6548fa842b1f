"""tui-tree rank DATA"""

from argparse import Namespace
from typing import Any

from tui_tree.cli.console import watching, workspace_from, write, write_json
from tui_tree.describing.ranking import entry_record, ranking_lines
from tui_tree.drawing.lines import plain
from tui_tree.engine.ranking import Entry, branch_summaries
from tui_tree.export.spreadsheet import csv_table
from tui_tree.language.labels import label, rule
from tui_tree.text import plain_count
from tui_tree.workspace.node import NodeView, view_where


def run(options: Namespace) -> None:
    workspace = workspace_from(options)
    if options.pairs:
        from tui_tree.cli.pairs import print_pairs

        print_pairs(workspace, options.where, options.format)
        return
    with watching("Ranking") as progress:
        view = view_where(workspace.train, options.where, workspace.settings.scoring, progress)
    ranking, target = view.ranking, workspace.tree.target
    if options.format == "json":
        write_json(
            {
                "target": target,
                "rows": plain_count(ranking.summary.size),
                "criterion": str(ranking.scoring.criterion),
                "impurity": ranking.impurity,
                "notes": [note.text for note in workspace.notes],
                "attributes": [
                    entry_record(entry) | {"branches": _branches(view, entry)}
                    for entry in ranking.entries
                ],
            }
        )
    elif options.format == "csv":
        records = [entry_record(entry) for entry in ranking.entries]
        write(csv_table(records))
    else:
        about = [workspace.reading.name, f"target {target}"]
        if view.path:
            about.append(rule(view.path))
        write(plain(ranking_lines(ranking, " · ".join(about), workspace.settings)))


def _branches(view: NodeView, entry: Entry) -> list[dict[str, Any]]:
    if not entry.split:
        return []
    parts = branch_summaries(view.dataset, view.cases, entry.split)
    return [
        {"label": label(condition), "rows": plain_count(part.size)}
        for condition, part in zip(entry.split.branches, parts, strict=True)
    ]
