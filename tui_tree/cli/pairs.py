"""tui-tree rank DATA --pairs"""

from tui_tree.cli.console import tell, watching, write, write_json
from tui_tree.describing.reasons import SCORE_NAMES
from tui_tree.drawing.lines import plain, wrapped
from tui_tree.errors import UserError
from tui_tree.export.spreadsheet import csv_table
from tui_tree.language.labels import rule
from tui_tree.text import plain_count
from tui_tree.views.pairs.arithmetic import rank_pairs
from tui_tree.views.pairs.text import NO_PAIRS, method_text, pair_lines, pair_notes, pair_records
from tui_tree.workspace.node import view_in_sample
from tui_tree.workspace.state import Workspace

WIDTH = 120


def print_pairs(workspace: Workspace, where: list[str], format: str) -> None:
    tell(workspace.sample_note("Ranking pairs"))
    with watching("Ranking") as progress:
        view = view_in_sample(workspace.train, where, workspace.settings.scoring, progress)
    with watching("Ranking pairs") as progress:
        pairs = rank_pairs(view.dataset, view.cases, workspace.settings.criterion, progress)
    if not pairs.ranked:
        raise UserError(" ".join([NO_PAIRS, *pair_notes(pairs)]))
    tell(pair_notes(pairs))
    target, records = workspace.tree.target, pair_records(pairs)
    if format == "json":
        write_json(
            {
                "target": target,
                "rows": plain_count(view.ranking.summary.size),
                "criterion": str(pairs.criterion),
                "impurity": pairs.impurity,
                "notes": [note.text for note in workspace.notes] + pair_notes(pairs),
                "method": method_text(pairs),
                "pairs": records,
            }
        )
    elif format == "csv":
        write(csv_table(records))
    else:
        about = [workspace.reading.name, f"target {target}"]
        if view.path:
            about.append(rule(view.path))
        title = " · ".join([*about, f"{SCORE_NAMES[pairs.criterion]} of pairs"])
        table = pair_lines(pairs, pairs.ranked, WIDTH, decimals=6)
        write(plain([[(title, "")], [], *table, [], *wrapped(method_text(pairs), 80)]))
