"""tui-tree forest DATA"""

from argparse import Namespace
from typing import Any

from tui_tree.cli.console import tell, text_width, watching, workspace_from, write, write_json
from tui_tree.describing.chosen import method_text
from tui_tree.describing.outline import outline_text
from tui_tree.drawing.lines import Line, plain, wrapped
from tui_tree.engine.forest.forest import Forest, grow_forest
from tui_tree.text import and_more, counted
from tui_tree.views.forest.arithmetic import (
    attribute_named,
    case_in,
    method_alone,
    recipe_for,
    single_tree_error,
    tree_count,
    tree_number,
)
from tui_tree.views.forest.record import forest_record, shuffle_records, vote_record
from tui_tree.views.forest.text import (
    attribute_table,
    error_text,
    growth_table,
    importance_meaning,
    measure,
    reading,
    recipe_text,
    sample_text,
)
from tui_tree.views.forest.working import Vote, importance_lines, vote_lines
from tui_tree.workspace.state import Workspace

MOST_PRINTED = 30


def run(options: Namespace) -> None:
    workspace = workspace_from(options).sampled
    tell(workspace.sample_note("A forest"))
    recipe = recipe_for(workspace.train, workspace.settings, options.attributes)
    count, width = tree_count(recipe, options.trees), min(text_width(), 100)
    # A slip in any of these is refused before the slow work.
    number = None if options.show_tree is None else tree_number(count, options.show_tree)
    case = None if options.show_vote is None else case_in(recipe, options.show_vote)
    name = options.show_importance and attribute_named(recipe, options.show_importance)
    with watching("Growing the forest") as progress:
        forest = grow_forest(recipe, count, progress)
    with watching("Cross-validating one tree") as progress:
        single = single_tree_error(workspace.train, workspace.settings, progress)
    record: dict[str, Any] = forest_record(forest, single)
    text = plain(_overview(workspace, forest, single, width))
    if number is not None:
        record["tree"] = outline_text(forest.tree(number))
        text += plain([[], *wrapped(sample_text(forest, number), width)]) + record["tree"]
    if case is not None:
        record["vote"] = vote_record(vote := Vote(forest, count, case))
        text += plain([[], *vote_lines(vote, width)])
    if name:
        record["shuffles"] = shuffle_records(forest, name)
        text += plain([[], *importance_lines(forest, count, name, width)])
    if options.format == "json":
        write_json(record | {"notes": [note.text for note in workspace.notes]})
    else:
        write(text)


def _overview(workspace: Workspace, forest: Forest, single: float, width: int) -> list[Line]:
    recipe, count = forest.recipe, len(forest)
    rows = counted(recipe.dataset.size, "training row" if workspace.test else "row")
    about = [workspace.reading.name, f"target {workspace.tree.target}", rows]
    names = list(forest.importance(count))
    rest = and_more(len(names) - MOST_PRINTED).strip()
    remarks = (
        "Out of bag, a row is predicted only by the trees that never saw it. Each tree is "
        f"{method_text(recipe.settings)}, and alone its {measure(recipe)} is "
        f"{error_text(recipe, forest.error_alone(count))} on average. The one tree is "
        f"{method_text(method_alone(workspace.settings))}. Root is how many trees start with the "
        f"attribute. Importance is {importance_meaning(recipe)}."
    )
    return [
        [(" · ".join(about), "")],
        [(recipe_text(recipe), "")],
        reading(forest, count, single, width),
        [],
        *growth_table(forest),
        [],
        *attribute_table(forest, count, names[:MOST_PRINTED], width),
        *([[(rest, "")]] if rest else []),
        [],
        *wrapped(remarks, width),
    ]
